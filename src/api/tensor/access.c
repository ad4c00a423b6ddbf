/* The calls that evaluate, read and write a tensor. */
#include "api/tensor/access.h"
#include "api/checks.h"
#include "api/create/scalar.h"
#include "graph/lineage.h"
#include "kernels/copy/copy.h"
#include "schedule/evaluate.h"
#include "schedule/write.h"

#include <omptensor/extend.h>
#include <string.h>

ot_status ot_eval(ot_scope *s, ot_tensor *const *tensors, int64_t count) {
  if (!begin_call(s, __func__) || !check_operands(s, tensors, count))
    return ot_scope_status(s);
  ot_queue *q = defer_callbacks(s->queue);
  q->may_stop = true;
  if (evaluate_tensors(tensors, count, &s->error))
    for (int64_t i = 0; i < count; i++)
      forget_sources(tensors[i]->storage);
  q->may_stop = false;
  resume_callbacks(q);
  return s->error.status;
}

typedef struct {
  stream *device;
  const view *source;
  void *data;
  failure *error;
} download;

static bool pack_and_download(void *context) {
  const download *d = context;
  view dense = *d->source;
  size_t bytes = (size_t)element_count(&dense.layout) * dtype_size(dense.dtype);
  if (is_dense(&dense.layout))
    return stream_download(d->device, d->data, first_element(&dense), bytes, d->error);
  block *packed = pool_acquire(d->device, bytes, d->error);
  if (!packed)
    return false;
  dense.base = packed->data;
  make_dense(&dense.layout);
  bool done = copy_view(d->device, d->source, &dense, d->error) &&
              stream_download(d->device, d->data, packed->data, bytes, d->error);
  pool_release(d->device, packed);
  return done;
}

bool download_view(ot_queue *q, const view *source, void *data, failure *error) {
  return run_on_queue(q, pack_and_download, &(download){&q->stream, source, data, error}, error);
}

static bool read_tensor(ot_tensor *x, void *data, failure *error) {
  ot_queue *q = defer_callbacks(x->storage->queue);
  q->may_stop = true;
  bool done = evaluate_and_keep(x, error) && poll_queue(q, error);
  q->may_stop = false;
  done = done && check_faults(x->storage, error);
  view source = view_of(x);
  done = done && download_view(q, &source, data, error);
  resume_callbacks(q);
  return done;
}

ot_status ot_to_host(ot_scope *s, ot_tensor *x, void *data, size_t bytes) {
  if (!begin_call_on(s, __func__, x))
    return ot_scope_status(s);
  size_t needed = (size_t)element_count(&x->layout) * dtype_size(x->dtype);
  if (bytes != needed)
    refuse(s, "x is %s %s, of %zu bytes, but the buffer has %zu", dtype_name(x->dtype),
           format_dims(&x->layout).text, needed, bytes);
  else if (!data && bytes)
    refuse(s, "data is NULL");
  else if (read_tensor(x, data, &s->error) && !bytes)
    stream_wait(&s->queue->stream, &s->error);
  return s->error.status;
}

static bool check_writable(ot_scope *s, const ot_tensor *x, const char *name) {
  if (x->read_only)
    return refuse(
        s, "%s is read-only: it is a scalar, a reshape that had to copy, or was imported so", name);
  if (may_repeat_elements(&x->layout))
    return refuse(s, "%s, of shape %s, is broadcast or overlaps itself", name,
                  format_dims(&x->layout).text);
  return true;
}

void *expose_tensor(ot_scope *s, ot_tensor *x, uint32_t flags) {
  if (!check_flags(s, flags, OT_WRITE | OT_NO_WAIT))
    return NULL;
  dependents affected;
  if (flags & OT_WRITE) {
    if (!check_writable(s, x, "x") || !begin_write(x, &affected, &s->error))
      return NULL;
    end_write(&affected, true);
  }
  ot_queue *q = defer_callbacks(s->queue);
  /* A bad index is known only once the kernel has run. */
  bool is_ready = flags & OT_NO_WAIT
                      ? evaluate_and_keep(x, &s->error)
                      : evaluate_to_read(x, &s->error) && stream_wait(&s->queue->stream, &s->error);
  resume_callbacks(q);
  if (!is_ready)
    return NULL;
  storage *st = x->storage;
  if (!st->data) {
    /* NULL would read as an error. */
    static _Alignas(16) char no_elements;
    return &no_elements;
  }
  expose_storage(st, (extent){(uintptr_t)st->data, (uintptr_t)st->data + st->bytes});
  view v = view_of(x);
  return first_element(&v);
}

void *ot_data(ot_scope *s, ot_tensor *x, uint32_t flags) {
  return s && begin_call_on(s, __func__, x) ? expose_tensor(s, x, flags) : NULL;
}

ot_status ot_access(ot_scope *s, ot_tensor *x, ot_dtype dtype, int64_t rank, uint32_t flags,
                    ot_accessor *accessor) {
  if (accessor)
    *accessor = (ot_accessor){.device = s ? ot_queue_omp_device(s->queue) : -1};
  if (!s || !begin_call_on(s, __func__, x))
    return ot_scope_status(s);
  const layout *l = &x->layout;
  if (!accessor) {
    refuse(s, "accessor is NULL");
  } else if (dtype != OT_ANY_DTYPE && dtype != x->dtype) {
    refuse(s, "x is %s, but %s was expected", dtype_name(x->dtype), dtype_name(dtype));
  } else if (rank != OT_ANY_RANK && rank != l->rank) {
    refuse(s, "x has shape %s, but rank %lld was expected", format_dims(l).text, (long long)rank);
  } else if (accessor->device < 0) {
    stream_omp_device(&s->queue->stream, &s->error);
  } else if (check_flags(s, flags, OT_WRITE) && (accessor->data = expose_tensor(s, x, flags))) {
    accessor->rank = l->rank;
    accessor->size = element_count(l);
    accessor->dtype = x->dtype;
    memcpy(accessor->dims, l->dims, (size_t)l->rank * sizeof *l->dims);
    memcpy(accessor->strides, l->strides, (size_t)l->rank * sizeof *l->strides);
  }
  return s->error.status;
}

static bool check_assignment(ot_scope *s, const ot_tensor *destination, const ot_tensor *source) {
  layout stretched;
  if (source->dtype != destination->dtype)
    return refuse(s, "the destination is %s and the source is %s; use ot_cast",
                  dtype_name(destination->dtype), dtype_name(source->dtype));
  if (!broadcast_layout(&source->layout, &destination->layout, &stretched))
    return refuse(s, "the source's shape %s does not broadcast to the destination's %s",
                  format_dims(&source->layout).text, format_dims(&destination->layout).text);
  return check_writable(s, destination, "the destination");
}

/* A fault ends when all that it touched is overwritten. */
static void pass_on_deferred_errors(ot_tensor *destination, ot_tensor *source) {
  storage *st = destination->storage, inherited = {.queue = st->queue};
  view v = view_of(destination);
  extent written = extent_of(&v), whole = {(uintptr_t)st->data, (uintptr_t)st->data + st->bytes};
  if (st->borrowed)
    whole = st->exposed_extent;
  inherit_deferred_errors(&inherited, source->storage);
  if (written.begin == whole.begin &&
      (size_t)element_count(&v.layout) * dtype_size(v.dtype) == whole.end - whole.begin)
    clear_deferred_errors(st);
  inherit_deferred_errors(st, &inherited);
  clear_deferred_errors(&inherited);
}

ot_status ot_assign(ot_scope *s, ot_tensor *destination, ot_tensor *source) {
  if (!begin_call(s, __func__) || !check_operand(s, destination, "the destination") ||
      !check_operand(s, source, "the source") ||
      !(source = adapt_scalar(s, source, destination->dtype)) ||
      !check_assignment(s, destination, source))
    return ot_scope_status(s);
  mark_taken(source);
  dependents affected;
  if (begin_write(destination, &affected, &s->error)) {
    view target = view_of(destination);
    bool written = evaluate_into(source, &target, &s->error);
    if (written)
      pass_on_deferred_errors(destination, source);
    end_write(&affected, written);
  }
  return s->error.status;
}
