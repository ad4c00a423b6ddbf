#include "events.h"
#include "schedule/write.h"

#include <stdlib.h>

enum { SPARE_OBJECTS = 8192 };

static bool is_open(const ot_queue *q) { return q && q->opened; }

static ot_status refusal(const ot_queue *q) { return q ? q->error.status : OT_BAD_ARGUMENT; }

ot_queue *ot_queue_open(const char *device) {
  ot_queue *q = calloc(1, sizeof *q);
  if (!q)
    return NULL;
  q->references = 1;
  q->error.context = __func__;
  q->opened = stream_open(&q->stream, device, &q->error);
  /* A memory checker must see every object freed. */
  if (q->stream.pool.mode != POOL_EXACT)
    q->tensors.room = q->storages.room = q->dependencies.room = SPARE_OBJECTS;
  return q;
}

void ot_queue_close(ot_queue *q) {
  if (!q)
    return;
  q->is_closed = true;
  defer_callbacks(q)->references--;
  resume_callbacks(q);
}

static void begin_queue_call(ot_queue *q, const char *name) {
  q->error = (failure){.context = name};
  defer_callbacks(q);
}

static ot_status end_queue_call(ot_queue *q) {
  ot_status status = q->error.status;
  resume_callbacks(q);
  return status;
}

ot_status ot_queue_wait(ot_queue *q) {
  if (!is_open(q))
    return refusal(q);
  begin_queue_call(q, __func__);
  if (poll_queue(q, &q->error)) {
    surrender_borrowed(q, NULL, &q->error);
    report_faults(q, &q->error);
  }
  return end_queue_call(q);
}

ot_status ot_queue_hand_to(ot_queue *q, void *stream) {
  if (!is_open(q))
    return refusal(q);
  begin_queue_call(q, __func__);
  treat_borrowed_as_written(q, NULL, &q->error);
  stream_hand_to(&q->stream, stream, &q->error);
  return end_queue_call(q);
}

ot_status ot_queue_take_from(ot_queue *q, void *stream) {
  if (!is_open(q))
    return refusal(q);
  begin_queue_call(q, __func__);
  stream_take_from(&q->stream, stream, &q->error);
  return end_queue_call(q);
}

const char *ot_queue_message(const ot_queue *q) {
  return q ? q->error.message : "the queue is NULL";
}

int ot_queue_omp_device(const ot_queue *q) {
  return is_open(q) ? stream_omp_device(&q->stream, &(failure){0}) : -1;
}

const char *ot_queue_device_name(const ot_queue *q) { return is_open(q) ? q->stream.name : ""; }

ot_status ot_queue_limit_memory(ot_queue *q, size_t bytes) {
  if (!is_open(q))
    return refusal(q);
  q->stream.pool.limit = bytes;
  return ot_queue_trim(q);
}

ot_status ot_queue_trim(ot_queue *q) {
  if (!is_open(q))
    return refusal(q);
  pool_trim(&q->stream);
  q->stream.pool.peak = q->stream.pool.in_use;
  return q->stream.lost.status;
}

int64_t ot_queue_counter(const ot_queue *q, ot_counter counter) {
  if (!is_open(q))
    return -1;
  switch (counter) {
  case OT_LAUNCHES: return q->stream.counts.all;
  case OT_BYTES_IN_USE: return (int64_t)q->stream.pool.in_use;
  case OT_BYTES_IDLE: return (int64_t)q->stream.pool.idle;
  case OT_PEAK_BYTES_IN_USE: return (int64_t)q->stream.pool.peak;
  case OT_SPECIALISED_LAUNCHES: return q->stream.counts.specialised;
  case OT_INTERPRETED_LAUNCHES: return q->stream.counts.interpreted;
  case OT_BYTES_MOVED: return q->stream.counts.bytes;
  default: return -1;
  }
}

ot_status ot_queue_trace(ot_queue *q, ot_trace_function *trace, void *context) {
  if (!is_open(q))
    return refusal(q);
  set_trace(q, trace, context);
  return OT_OK;
}

ot_status ot_queue_interrupt_when(ot_queue *q, ot_interrupt_function *should_stop, void *context) {
  if (!is_open(q))
    return refusal(q);
  q->should_stop = should_stop;
  q->stop_context = context;
  return OT_OK;
}

int64_t ot_gpu_count(void) { return gpu_count(); }

int64_t ot_device_report(char *text, size_t size) {
  return (int64_t)device_report(text, text ? size : 0);
}
