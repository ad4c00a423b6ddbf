#include "graph/tensor.h"
#include "graph/node.h"

/* Takes over a reference to `st`. */
static ot_tensor *tensor_on(ot_scope *s, storage *st, ot_dtype dtype, const layout *l) {
  ot_tensor *x = recycler_take(&s->queue->tensors, sizeof *x);
  if (!x) {
    release_storage(st);
    fail_host_memory(&s->error);
    return NULL;
  }
  x->references = 1;
  x->retains = 0;
  x->storage = st;
  x->next_in_scope = s->newest;
  x->dtype = dtype;
  x->taken = x->read_only = x->adaptable = false;
  copy_layout(&x->layout, l);
  x->is_owned = true;
  st->wanted_by++;
  st->handles++;
  return s->newest = x;
}

ot_tensor *new_tensor(ot_scope *s, ot_dtype dtype, const layout *shape) {
  size_t bytes = (size_t)bytes_in(shape, dtype);
  storage *st = new_storage(s->queue, bytes, &s->error);
  ot_tensor *x = st ? tensor_on(s, st, dtype, shape) : NULL;
  if (!x)
    return NULL;
  make_dense(&x->layout);
  st->made_by = s->error.context;
  return x;
}

ot_tensor *new_allocated_tensor(ot_scope *s, ot_dtype dtype, const layout *shape) {
  ot_tensor *x = new_tensor(s, dtype, shape);
  return x && allocate_storage(x->storage, &s->error) ? x : NULL;
}

ot_tensor *new_view(ot_scope *s, ot_tensor *x, const layout *l) {
  x->storage->references++;
  ot_tensor *result = tensor_on(s, x->storage, x->dtype, l);
  if (!result)
    return NULL;
  if (!element_count(l))
    result->layout.offset = 0;
  result->read_only = x->read_only;
  mark_taken(x);
  return result;
}

void release_tensor(ot_tensor *x) {
  if (--x->references)
    return;
  storage *st = x->storage;
  recycler_give(&st->queue->tensors, x);
  release_storage(st);
}

void drop_handle(ot_tensor *x) {
  storage *st = x->storage;
  if (--st->handles || !st->uses)
    return;
  note_if_pinned(st);
  for (int64_t i = 0; st->producer && i < st->producer->input_count; i++)
    note_if_pinned(st->producer->inputs[i]->storage);
}

void disown_tensor(ot_tensor *x) {
  mark_taken(x);
  x->is_owned = false;
  if (!x->retains)
    drop_handle(x);
  release_tensor(x);
}

void mark_taken(ot_tensor *x) {
  x->storage->wanted_by -= !x->retains && !x->taken;
  x->taken = true;
}

view view_of(const ot_tensor *x) { return (view){x->storage->data, x->dtype, x->layout}; }
