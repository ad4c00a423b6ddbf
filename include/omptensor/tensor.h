/* Lifetimes, queries, evaluation, and reading and writing a tensor. */
#ifndef OMPTENSOR_TENSOR_H
#define OMPTENSOR_TENSOR_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Keeps `x` past its scope, until a matching ot_release. Returns `x`. */
ot_tensor *ot_retain(ot_tensor *x);
/* Drops a reference that ot_retain added; does nothing if there is none. */
void ot_release(ot_tensor *x);

/* -1 (dtype 0) for NULL or an axis out of range. Negative axes count from the end. */
int64_t ot_rank(const ot_tensor *x);
int64_t ot_dim(const ot_tensor *x, int64_t axis);
int64_t ot_size(const ot_tensor *x);
ot_dtype ot_dtype_of(const ot_tensor *x);
/* In elements, and signed. */
int64_t ot_stride(const ot_tensor *x, int64_t axis);
/* 1 if one is a view of the other, or both are of a third; else 0. */
int32_t ot_same_storage(const ot_tensor *a, const ot_tensor *b);

/* Launches the work that the tensors still need, without waiting for it. They never go stale. */
ot_status ot_eval(ot_scope *s, ot_tensor *const *tensors, int64_t count);

/* Evaluates `x`, waits, and copies it out in row-major order. `bytes` must be its exact size. */
ot_status ot_to_host(ot_scope *s, ot_tensor *x, void *data, size_t bytes);

/* Each waits for the one element of `x`, which is not complex, and converts it as ot_cast does. On
   an error they give NaN and 0. */
double ot_item(ot_scope *s, ot_tensor *x);
int64_t ot_item_int(ot_scope *s, ot_tensor *x);

/* Evaluates `x`, waits, and returns the device address of its element zero, never a copy. Pass
   OT_WRITE to write through it. Finish your own kernels before the next library call. With
   OT_NO_WAIT the work is only queued: order your stream with ot_queue_hand_to and
   ot_queue_take_from. */
void *ot_data(ot_scope *s, ot_tensor *x, uint32_t flags);

/* Writes `source`, broadcast, into `destination`; the two may overlap. A write never changes a
   result made before it. Those that are retained, or that no call has taken as an operand, are
   evaluated first, and so are copies and the results of reductions. Any other that depends on the
   written storage, but for through one of the last two, goes stale, unless it was passed to ot_eval
   or read by a call that copies it out, such as ot_to_host, ot_save or ot_print, or by ot_data. */
ot_status ot_assign(ot_scope *s, ot_tensor *destination, ot_tensor *source);
/* Reads all the sources, and then writes each to its destination, in order. It is one write, so a
   source may depend on any destination. Pointwise updates of one shape take one launch, and the
   boundaries of several fields two. */
ot_status ot_assign_all(ot_scope *s, ot_tensor *const *destinations, ot_tensor *const *sources,
                        int64_t count);

OT_END_C

#endif
