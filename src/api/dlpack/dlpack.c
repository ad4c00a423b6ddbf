#include "api/checks.h"
#include "api/create/buffer.h"
#include "api/dlpack/dlpack_layout.h"
#include "api/tensor/access.h"
#include "foreign.h"

#include <omptensor/dlpack.h>
#include <stdlib.h>
#include <string.h>

static uint8_t code_of(ot_dtype dtype) {
  return dtype == OT_BOOL    ? DL_BOOL
         : is_signed(dtype)  ? DL_INT
         : is_integer(dtype) ? DL_UINT
         : dtype == OT_BF16  ? DL_BFLOAT
         : is_complex(dtype) ? DL_COMPLEX
                             : DL_FLOAT;
}

static ot_dtype dtype_in(const dl_tensor *t) {
  for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128 && t->lanes == 1; dtype++)
    if (code_of(dtype) == t->code && 8 * dtype_size(dtype) == t->bits)
      return dtype;
  return 0;
}

ot_status ot_queue_dlpack_device(const ot_queue *q, int32_t *type, int32_t *id) {
  if (!q || !type || !id)
    return OT_BAD_ARGUMENT;
  if (!q->opened)
    return q->error.status;
  dlpack_device device = dlpack_device_of(&q->stream);
  *type = device.type;
  *id = device.id;
  return OT_OK;
}

int64_t ot_dlpack_gpu(int32_t type, int32_t id) {
  return gpu_that_addresses((dlpack_device){type, id});
}

void *ot_queue_stream(const ot_queue *q) { return q && q->opened ? q->stream.native : NULL; }

static void delete_imported(void *context) {
  dl_tensor *t = context;
  if (t && t->deleter)
    t->deleter(t);
}

static bool check_import(ot_scope *s, const dl_tensor *t) {
  if (t->major != DL_MAJOR)
    return refuse(s, "the tensor is of DLPack %u.%u, not of version 1", t->major, t->minor);
  dlpack_device own = dlpack_device_of(&s->queue->stream);
  if (!can_address(own, (dlpack_device){t->device_type, t->device_id}))
    return refuse(s, "the tensor is on DLPack device (%d, %d), but the queue is on (%d, %d)",
                  t->device_type, t->device_id, own.type, own.id);
  return dtype_in(t) || refuse(s, "no dtype has DLPack's code %u, %u bits and %u lanes", t->code,
                               t->bits, t->lanes);
}

/* CuPy divides a negative stride in bytes as if it were unsigned. */
static int64_t mend_stride(int64_t stride, int64_t size) {
  uint64_t bytes;
  bool wraps = !__builtin_mul_overflow(stride, size, &bytes) && bytes > INT64_MAX;
  return wraps ? (int64_t)bytes / size : stride;
}

static ot_tensor *borrow_imported(ot_scope *s, const dl_tensor *t) {
  ot_dtype dtype = dtype_in(t);
  int64_t strides[OT_MAX_RANK];
  for (int axis = 0; t->strides && axis < t->rank && axis < OT_MAX_RANK; axis++)
    strides[axis] = mend_stride(t->strides[axis], dtype_size(dtype));
  return borrow(s, t->data ? (char *)t->data + t->byte_offset : NULL, dtype, t->dims, t->rank,
                t->strides ? strides : NULL);
}

ot_tensor *ot_from_dlpack(ot_scope *s, dl_tensor *managed) {
  ot_tensor *x = NULL;
  if (begin_call(s, __func__) && !managed)
    refuse(s, "the DLPack tensor is NULL");
  if (managed && begin_call(s, __func__) && check_import(s, managed))
    x = borrow_imported(s, managed);
  extent held = x ? x->storage->exposed_extent : (extent){0};
  if (!x || !(x->storage->lent =
                  new_lent_memory(delete_imported, managed, held.end - held.begin, &s->error))) {
    delete_imported(managed);
    return NULL;
  }
  x->read_only = managed->flags & DL_READ_ONLY;
  await_producer(&s->queue->stream);
  return x;
}

typedef struct {
  dl_tensor tensor;
  int64_t dims[OT_MAX_RANK], strides[OT_MAX_RANK];
} exported;

static void delete_exported(dl_tensor *t) {
  release_lent_memory(t->context);
  free(t);
}

/* The consumer may write it, or still be reading it when it lets go, so it leaves the pool. */
static bool lend_storage(storage *st, failure *error) {
  if (!st->block)
    return true;
  if (!(st->lent = lend_block(&st->queue->stream, st->block, error)))
    return false;
  st->block = NULL;
  st->borrowed = true;
  update_watch(st);
  return true;
}

dl_tensor *ot_to_dlpack(ot_scope *s, ot_tensor *x, uint32_t flags) {
  void *data = begin_call_on(s, __func__, x) ? expose_tensor(s, x, flags) : NULL;
  if (!data || !check_faults(x->storage->queue, &x->storage->deferred, &s->error) ||
      !lend_storage(x->storage, &s->error))
    return NULL;
  exported *e = malloc(sizeof *e);
  if (!e) {
    fail_host_memory(&s->error);
    return NULL;
  }
  const layout *l = &x->layout;
  memcpy(e->dims, l->dims, (size_t)l->rank * sizeof *e->dims);
  memcpy(e->strides, l->strides, (size_t)l->rank * sizeof *e->strides);
  dlpack_device device = dlpack_device_of(&s->queue->stream);
  e->tensor = (dl_tensor){.major = DL_MAJOR,
                          .context = hold_lent_memory(x->storage->lent),
                          .deleter = delete_exported,
                          .flags = flags & OT_WRITE ? 0 : DL_READ_ONLY,
                          .data = element_count(l) ? data : NULL,
                          .device_type = device.type,
                          .device_id = device.id,
                          .rank = l->rank,
                          .code = code_of(x->dtype),
                          .bits = (uint8_t)(8 * dtype_size(x->dtype)),
                          .lanes = 1,
                          .dims = e->dims,
                          .strides = e->strides};
  return &e->tensor;
}

int32_t ot_is_shared(const ot_tensor *x) { return x && x->storage->lent; }
