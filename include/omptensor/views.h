/* Views share their operand's storage, and can be written through unless they repeat elements. */
#ifndef OMPTENSOR_VIEWS_H
#define OMPTENSOR_VIEWS_H

#include <omptensor/types.h>

OT_BEGIN_C

/* One dim may be -1. A view where the strides allow, else a read-only copy. */
ot_tensor *ot_reshape(ot_scope *s, ot_tensor *x, const int64_t *dims, int64_t rank);
/* Axis i of the result is axis axes[i] of `x`. */
ot_tensor *ot_permute_dims(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count);
/* Takes OT_ALL_AXES. */
ot_tensor *ot_flip(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count);

/* x[start:stop:step] along `axis`, by Python's rules. */
#define OT_END INT64_MAX
#define OT_BEFORE_START INT64_MIN
ot_tensor *ot_slice(ot_scope *s, ot_tensor *x, int64_t axis, int64_t start, int64_t stop,
                    int64_t step);
/* x[starts[0]:stops[0], starts[1]:stops[1], ...] on the first `count` axes. Unlike a slice, one
   that is not within 0 <= start <= stop <= dim is an error. A stop may be OT_END. */
ot_tensor *ot_section(ot_scope *s, ot_tensor *x, const int64_t *starts, const int64_t *stops,
                      int64_t count);
/* x[index] along `axis`, which is dropped. A negative index counts from the end. */
ot_tensor *ot_chip(ot_scope *s, ot_tensor *x, int64_t axis, int64_t index);

ot_tensor *ot_broadcast_to(ot_scope *s, ot_tensor *x, const int64_t *dims, int64_t rank);
/* As numpy.diagonal: drops both axes, and appends one that holds x[i][i + offset]. */
ot_tensor *ot_diagonal(ot_scope *s, ot_tensor *x, int64_t offset, int64_t axis1, int64_t axis2);
/* Drops the given axes, which must have size 1; OT_ALL_AXES drops every such axis. */
ot_tensor *ot_squeeze(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count);
/* Inserts an axis of size 1; `axis` is its place in the result. */
ot_tensor *ot_expand_dims(ot_scope *s, ot_tensor *x, int64_t axis);

OT_END_C

#endif
