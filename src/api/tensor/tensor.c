/* A tensor's life and its shape. */
#include "graph/tensor.h"

static bool is_wanted(const ot_tensor *x) { return x->retains || !x->taken; }

ot_tensor *ot_retain(ot_tensor *x) {
  if (!x)
    return NULL;
  x->storage->wanted_by += !is_wanted(x);
  x->storage->handles += !x->retains && !x->is_owned;
  x->retains++;
  x->references++;
  return x;
}

void ot_release(ot_tensor *x) {
  if (!x || !x->retains)
    return;
  x->retains--;
  x->storage->wanted_by -= !is_wanted(x);
  if (!x->retains && !x->is_owned)
    drop_handle(x);
  ot_queue *q = defer_callbacks(x->storage->queue);
  release_tensor(x);
  resume_callbacks(q);
}

static int64_t of_axis(const ot_tensor *x, const int64_t *values, int64_t axis) {
  int rank = x->layout.rank;
  return axis < -rank || axis >= rank ? -1 : values[axis < 0 ? axis + rank : axis];
}

int64_t ot_rank(const ot_tensor *x) { return x ? x->layout.rank : -1; }

int64_t ot_dim(const ot_tensor *x, int64_t axis) {
  return x ? of_axis(x, x->layout.dims, axis) : -1;
}

int64_t ot_stride(const ot_tensor *x, int64_t axis) {
  return x ? of_axis(x, x->layout.strides, axis) : -1;
}

int64_t ot_size(const ot_tensor *x) { return x ? element_count(&x->layout) : -1; }

int32_t ot_same_storage(const ot_tensor *a, const ot_tensor *b) {
  return a && b && a->storage == b->storage;
}

ot_dtype ot_dtype_of(const ot_tensor *x) { return x ? x->dtype : 0; }
