#include "api/checks.h"
#include "schedule/step.h"

#include <stdio.h>
#include <string.h>

bool begin_call(ot_scope *s, const char *name) {
  if (!s || s->error.status != OT_OK)
    return false;
  if (!s->holds_parts)
    s->error.context = name;
  return true;
}

bool check_operand(ot_scope *s, const ot_tensor *x, const char *name) {
  if (!x)
    return refuse(s, "%s is NULL", name);
  if (x->storage->queue != s->queue)
    return refuse(s, "%s belongs to another queue; to share it, wrap its ot_data in this one",
                  name);
  const storage *st = x->storage;
  if (st->stale_by)
    return fail(&s->error, OT_STALE,
                "%s is stale: %s made it from memory that %s has written since. Pass it to "
                "ot_eval, or retain it, before the write",
                name, st->made_by, st->stale_by);
  return !is_outside_step(st) || hold_for_step(x, &s->error);
}

bool check_not_recording(ot_scope *s) {
  ot_recording *r = s->queue->recording;
  if (!r)
    return true;
  refuse(s, "a recorded step cannot do this, since a replay would not: it may not read a value to "
            "the host, load a file, wrap or export memory, or draw random numbers at an offset "
            "that is not a tensor");
  if (r->refusal.status == OT_OK)
    r->refusal = s->error;
  return false;
}

bool begin_call_on(ot_scope *s, const char *name, const ot_tensor *x) {
  return begin_call(s, name) && check_operand(s, x, "x");
}

bool check_operands(ot_scope *s, ot_tensor *const *tensors, int64_t count) {
  if (!check_list(s, (const void *)tensors, count, "tensors"))
    return false;
  for (int64_t i = 0; i < count; i++) {
    const ot_tensor *x = tensors[i];
    if (x && x->storage->queue == s->queue && !x->storage->stale_by && !is_outside_step(x->storage))
      continue;
    char name[32];
    snprintf(name, sizeof name, "tensor %lld", (long long)i);
    if (!check_operand(s, x, name))
      return false;
  }
  return true;
}

bool check_dtype(ot_scope *s, ot_dtype dtype) {
  return is_dtype(dtype) || refuse(s, "%d is not a dtype", dtype);
}

bool check_integers(ot_scope *s, const ot_tensor *x, const char *name) {
  return is_integer(x->dtype) ||
         refuse(s, "%s are %s, but must be integers", name, dtype_name(x->dtype));
}

bool check_writable(ot_scope *s, const ot_tensor *x, const char *name) {
  if (x->read_only)
    return refuse(
        s, "%s is read-only: it is a scalar, a reshape that had to copy, or was imported so", name);
  if (may_repeat_elements(&x->layout))
    return refuse(s, "%s, of shape %s, is broadcast or overlaps itself", name,
                  format_dims(&x->layout).text);
  return true;
}

bool check_flags(ot_scope *s, uint32_t flags, uint32_t allowed) {
  return !(flags & ~allowed) || refuse(s, "flags 0x%x do not apply to it", flags & ~allowed);
}

bool check_rank(ot_scope *s, int64_t rank) {
  return rank <= OT_MAX_RANK ||
         refuse(s, "rank %lld is above the limit of %d", (long long)rank, OT_MAX_RANK);
}

bool check_shape(ot_scope *s, const layout *shape) {
  for (int axis = 0; axis < shape->rank; axis++)
    if (shape->dims[axis] < 0)
      return refuse(s, "shape %s has a negative dim", format_dims(shape).text);
  return !is_too_large(shape) ||
         refuse(s, "shape %s is beyond the limit of 2^56 elements", format_dims(shape).text);
}

bool read_shape(ot_scope *s, const int64_t *dims, int64_t rank, layout *shape) {
  if (!check_list(s, dims, rank, "dims") || !check_rank(s, rank))
    return false;
  shape->rank = (int)rank;
  for (int axis = 0; axis < rank; axis++)
    shape->dims[axis] = dims[axis];
  if (!check_shape(s, shape))
    return false;
  make_dense(shape);
  return true;
}

bool read_axis(ot_scope *s, int64_t axis, int rank, int *result) {
  if (axis < -rank || axis >= rank)
    return refuse(s, "axis %lld is outside [%d, %d)", (long long)axis, -rank, rank);
  *result = (int)(axis < 0 ? axis + rank : axis);
  return true;
}

bool read_axes(ot_scope *s, const int64_t *axes, int64_t count, int rank, uint32_t *mask) {
  *mask = 0;
  if (!axes && count == -1) {
    *mask = (1U << rank) - 1;
    return true;
  }
  if (!check_list(s, axes, count, "axes"))
    return false;
  for (int64_t i = 0; i < count; i++) {
    int axis = 0;
    if (!read_axis(s, axes[i], rank, &axis))
      return false;
    if (*mask >> axis & 1)
      return refuse(s, "axis %d is named twice", axis);
    *mask |= 1U << axis;
  }
  return true;
}

bool read_options(ot_scope *s, const void *given, void *options, size_t size) {
  memset(options, 0, size);
  if (!given)
    return true;
  int64_t stated = *(const int64_t *)given;
  if (stated != (int64_t)size)
    return refuse(s, "the options' size is %lld; set it to that of the struct, %zu",
                  (long long)stated, size);
  memcpy(options, given, size);
  return true;
}

bool check_path(ot_scope *s, const char *path) { return path || refuse(s, "the path is NULL"); }

bool broadcast_with(ot_scope *s, layout *shape, const layout *other) {
  layout before;
  copy_layout(&before, shape);
  raise_rank(shape, other->rank);
  for (int axis = 0; axis < other->rank; axis++) {
    int64_t *dim = &shape->dims[shape->rank - other->rank + axis];
    if (*dim == 1)
      *dim = other->dims[axis];
    else if (other->dims[axis] != 1 && other->dims[axis] != *dim)
      return refuse(s, "shapes %s and %s do not broadcast", format_dims(&before).text,
                    format_dims(other).text);
  }
  return check_shape(s, shape);
}
