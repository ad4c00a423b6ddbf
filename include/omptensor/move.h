/* Ops that move elements without changing them. Results are row-major and alias nothing. */
#ifndef OMPTENSOR_MOVE_H
#define OMPTENSOR_MOVE_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Joins along an existing axis. All other dims, and the dtypes, must agree. */
ot_tensor *ot_concat(ot_scope *s, ot_tensor *const *tensors, int64_t count, int64_t axis);
/* Joins tensors of one shape along a new axis; `axis` is its place in the result. */
ot_tensor *ot_pack(ot_scope *s, ot_tensor *const *tensors, int64_t count, int64_t axis);

/* Both fill parts[0..count) with views, or with dense copies under OT_COPY. On an error no part is
   usable: those that were written are NULL. In `sizes`, one may be -1; NULL gives equal parts. */
ot_status ot_split(ot_scope *s, ot_tensor *x, int64_t axis, const int64_t *sizes, int64_t count,
                   uint32_t flags, ot_tensor **parts);
/* `count` must be the size of the axis, which is dropped. */
ot_status ot_unpack(ot_scope *s, ot_tensor *x, int64_t axis, int64_t count, uint32_t flags,
                    ot_tensor **parts);

ot_tensor *ot_copy(ot_scope *s, ot_tensor *x);
/* As numpy.tile: the shorter of the shape and `repetitions` gets leading ones. */
ot_tensor *ot_tile(ot_scope *s, ot_tensor *x, const int64_t *repetitions, int64_t count);
/* `widths` holds a pair (before, after) for each axis. `value` has rank 0; NULL is an error, so
   pass ot_scalar_int(s, 0) for zeros. */
ot_tensor *ot_pad(ot_scope *s, ot_tensor *x, const int64_t *widths, int64_t count,
                  ot_tensor *value);
/* The same with the elements of `x`, as numpy.pad's modes of these names. An axis that is padded
   may not be empty. */
typedef int32_t ot_pad_mode;
enum { OT_PAD_EDGE = 1, OT_PAD_REFLECT = 2, OT_PAD_WRAP = 3 };
ot_tensor *ot_pad_with(ot_scope *s, ot_tensor *x, const int64_t *widths, int64_t count,
                       ot_pad_mode mode);
/* As numpy.repeat: each element of the axis, so many times. `repeats` has one integer, or one for
   each element. Unless it is an ot_scalar_int, the call waits for it. */
ot_tensor *ot_repeat(ot_scope *s, ot_tensor *x, ot_tensor *repeats, int64_t axis);
/* As numpy.roll: a shift for each axis, or one for all. With OT_ALL_AXES one shift rolls the
   flattened tensor. */
ot_tensor *ot_roll(ot_scope *s, ot_tensor *x, const int64_t *shifts, int64_t shift_count,
                   const int64_t *axes, int64_t axis_count);

/* Puts strides[i] - 1 zeros between neighbours on axis i. */
ot_tensor *ot_inflate(ot_scope *s, ot_tensor *x, const int64_t *strides, int64_t count);

/* As numpy.take and numpy.take_along_axis. Indices are of any integer dtype, and negative ones
   count from the end. One out of range reads nothing. Its error comes from every call that reads
   the result or anything made from it, or else once from ot_queue_wait. */
ot_tensor *ot_take(ot_scope *s, ot_tensor *x, ot_tensor *indices, int64_t axis);
ot_tensor *ot_take_along_axis(ot_scope *s, ot_tensor *x, ot_tensor *indices, int64_t axis);

OT_END_C

#endif
