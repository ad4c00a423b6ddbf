#include "api/composite.h"

ot_scope *begin_parts(ot_scope *s) {
  ot_scope *parts = ot_scope_open_in(s);
  if (parts) {
    parts->holds_parts = true;
    parts->error.context = s->error.context;
    parts->last_outside = s->queue->serial;
  }
  return parts;
}

static ot_tensor *keep_result(ot_scope *parts, ot_tensor *x) {
  if (!x || !parts || parts->error.status != OT_OK)
    return NULL;
  const storage *st = x->storage;
  if (!is_dense(&x->layout) || st->serial <= parts->last_outside ||
      (size_t)bytes_in(&x->layout, x->dtype) != st->bytes)
    x = new_cast(parts, x, x->dtype);
  if (!x)
    return NULL;
  layout l = x->layout;
  make_dense(&l);
  ot_tensor *result = new_view(parts->parent, x, &l);
  if (result)
    result->read_only = false;
  return result;
}

ot_tensor *end_parts(ot_scope *parts, ot_tensor *x) {
  ot_tensor *result = keep_result(parts, x);
  ot_scope_close(parts);
  return result;
}

void clear_places(ot_tensor **const *places, int count) {
  for (int i = 0; i < count; i++)
    if (places[i])
      *places[i] = NULL;
}

ot_status end_parts_with(ot_scope *s, ot_scope *parts, ot_tensor *const *results,
                         ot_tensor **const *places, int count) {
  for (int i = 0; i < count; i++)
    if (places[i])
      *places[i] = keep_result(parts, results[i]);
  ot_scope_close(parts);
  if (s->error.status != OT_OK)
    clear_places(places, count);
  return s->error.status;
}

ot_tensor *move_axis(ot_scope *s, ot_tensor *x, int from, int to) {
  if (!x || from == to)
    return x;
  layout l = x->layout;
  reposition_axis(&l, from, to);
  return new_view(s, x, &l);
}

ot_tensor *stretch_to(ot_scope *s, ot_tensor *x, const layout *shape) {
  return ot_broadcast_to(s, x, shape->dims, shape->rank);
}

ot_tensor *first_along(ot_scope *s, ot_tensor *x, int axis, int64_t count) {
  return x ? ot_slice(s, x, axis, 0, count, 1) : NULL;
}

ot_tensor *with_dims(ot_scope *s, ot_tensor *x, const layout *shape) {
  return x ? ot_reshape(s, x, shape->dims, shape->rank) : NULL;
}

ot_tensor *flatten(ot_scope *s, ot_tensor *x) { return ot_reshape(s, x, OT_LIST(ot_size(x))); }
