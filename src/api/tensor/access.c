/* The calls that evaluate a tensor, read it, or give out its address. */
#include "api/tensor/access.h"
#include "api/checks.h"
#include "base/element.h"
#include "cpu/float_mode.h"
#include "graph/lineage.h"
#include "kernels/copy/copy.h"
#include "schedule/evaluate.h"
#include "schedule/write.h"

#include <math.h>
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
  size_t bytes = (size_t)bytes_in(&dense.layout, dense.dtype);
  if (is_dense(&dense.layout))
    return stream_download(d->device, d->data, first_element(&dense), bytes, d->error);
  block *packed = pool_acquire(d->device, bytes, d->error);
  if (!packed)
    return false;
  dense.base = packed->data;
  make_dense(&dense.layout);
  begin_traffic(d->device, (int64_t)bytes, (int64_t)bytes);
  bool done = copy_view(d->device, d->source, &dense, d->error) &&
              stream_download(d->device, d->data, packed->data, bytes, d->error);
  end_traffic(d->device);
  pool_release(d->device, packed);
  return done;
}

bool download_view(ot_queue *q, const view *source, void *data, failure *error) {
  return run_on_queue(q, pack_and_download, &(download){&q->stream, source, data, error}, error);
}

/* A few values are sent for before the wait, so that they arrive right behind their kernel. */
static bool read_tensor(ot_tensor *x, void *data, size_t bytes, failure *error) {
  storage *st = x->storage;
  ot_queue *q = defer_callbacks(st->queue);
  q->may_stop = true;
  bool done = evaluate_and_keep(st, error);
  q->may_stop = false;
  view source = view_of(x);
  const void *arrival = done && is_dense(&x->layout)
                            ? stream_start_download(&q->stream, first_element(&source), bytes)
                            : NULL;
  done = done && poll_queue(q, error) && check_faults(q, &st->deferred, error) &&
         (arrival ? stream_wait(&q->stream, error) : download_view(q, &source, data, error));
  if (done && arrival && bytes)
    memcpy(data, arrival, bytes);
  resume_callbacks(q);
  return done;
}

ot_status ot_to_host(ot_scope *s, ot_tensor *x, void *data, size_t bytes) {
  if (!begin_call_on(s, __func__, x) || !check_not_recording(s))
    return ot_scope_status(s);
  size_t needed = (size_t)bytes_in(&x->layout, x->dtype);
  if (bytes != needed)
    refuse(s, "x is %s %s, of %zu bytes, but the buffer has %zu", dtype_name(x->dtype),
           format_dims(&x->layout).text, needed, bytes);
  else if (!data && bytes)
    refuse(s, "data is NULL");
  else if (read_tensor(x, data, bytes, &s->error) && !bytes)
    stream_wait(&s->queue->stream, &s->error);
  return s->error.status;
}

/* Leaves `value` as it is on an error. */
static element read_item(ot_scope *s, const char *call, ot_tensor *x, ot_dtype as, element value) {
  if (!begin_call_on(s, call, x) || !check_not_recording(s))
    return value;
  element found = {0, 0};
  if (element_count(&x->layout) != 1)
    refuse(s, "x has shape %s, and not one element", format_dims(&x->layout).text);
  else if (is_complex(x->dtype))
    refuse(s, "x is %s; take its ot_real, ot_imag or ot_abs", dtype_name(x->dtype));
  else if (read_tensor(x, &found, dtype_size(x->dtype), &s->error)) {
    USE_DEFAULT_FLOATS;
    return cast_element(x->dtype, as, found);
  }
  return value;
}

double ot_item(ot_scope *s, ot_tensor *x) {
  return as_f64(read_item(s, __func__, x, OT_F64, from_f64(NAN)));
}

int64_t ot_item_int(ot_scope *s, ot_tensor *x) {
  return (int64_t)read_item(s, __func__, x, OT_I64, from_bits(0)).low;
}

void *expose_tensor(ot_scope *s, ot_tensor *x, uint32_t flags) {
  if (!check_flags(s, flags, OT_WRITE | OT_NO_WAIT) || !check_not_recording(s))
    return NULL;
  dependents affected;
  if (flags & OT_WRITE) {
    if (!check_writable(s, x, "x") || !evaluate_and_keep(x->storage, &s->error) ||
        !begin_write(s->queue, &x->storage, 1, &affected, &s->error))
      return NULL;
    end_write(&affected, evaluate_kept(&affected, &s->error));
    if (s->error.status != OT_OK)
      return NULL;
  }
  ot_queue *q = defer_callbacks(s->queue);
  /* A bad index is known only once the kernel has run. */
  bool is_ready = flags & OT_NO_WAIT
                      ? evaluate_and_keep(x->storage, &s->error)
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
