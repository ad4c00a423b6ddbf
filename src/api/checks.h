/* Argument checks that the ops share. Each records its error in the scope, and returns false. */
#pragma once

#include "graph/tensor.h"

/* Starts a public call. False if the scope is NULL or has failed. */
bool begin_call(ot_scope *s, const char *name);
/* Records a bad argument, and returns false. */
#define refuse(s, ...) fail(&(s)->error, OT_BAD_ARGUMENT, __VA_ARGS__)

/* `x` is not NULL, belongs to the scope's queue and is not stale. A step that is being recorded
 * holds it. */
bool check_operand(ot_scope *s, const ot_tensor *x, const char *name);
/* begin_call, then check_operand on the call's operand `x`. */
bool begin_call_on(ot_scope *s, const char *name, const ot_tensor *x);
bool check_operands(ot_scope *s, ot_tensor *const *tensors, int64_t count);
/* For a call that a replay could not repeat. */
bool check_not_recording(ot_scope *s);
bool check_dtype(ot_scope *s, ot_dtype dtype);
bool check_integers(ot_scope *s, const ot_tensor *x, const char *name);
bool check_writable(ot_scope *s, const ot_tensor *x, const char *name);
bool check_path(ot_scope *s, const char *path);
bool check_flags(ot_scope *s, uint32_t flags, uint32_t allowed);
bool check_rank(ot_scope *s, int64_t rank);
/* No dim is negative, and neither a stride nor the size in bytes can overflow in any dtype. */
bool check_shape(ot_scope *s, const layout *shape);
/* Checks a caller's dims, and makes a dense layout of them. */
bool read_shape(ot_scope *s, const int64_t *dims, int64_t rank, layout *shape);
/* Grows `shape`, which may start at rank 0, to the dims that it and `other` broadcast to. */
bool broadcast_with(ot_scope *s, layout *shape, const layout *other);
/* Accepts [-rank, rank). */
bool read_axis(ot_scope *s, int64_t axis, int rank, int *result);
/* A bit for each axis; none may repeat. Takes OT_ALL_AXES. */
bool read_axes(ot_scope *s, const int64_t *axes, int64_t count, int rank, uint32_t *mask);

/* Copies an options struct, which must start with `size`. NULL gives zeros. */
bool read_options(ot_scope *s, const void *given, void *options, size_t size);

static inline bool check_list(ot_scope *s, const void *list, int64_t count, const char *name) {
  if (count < 0)
    return refuse(s, "the count of %s is %lld", name, (long long)count);
  return list || !count || refuse(s, "%s is NULL, with a count of %lld", name, (long long)count);
}
