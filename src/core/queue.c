#include "core/queue.h"
#include "cpu/float_mode.h"
#include "events.h"
#include "plan/write.h"

#include <stdlib.h>
#include <string.h>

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

void release_queue(ot_queue *q) {
  if (--q->references)
    return;
  pool_release(&q->stream, q->ledger.words);
  if (q->opened)
    stream_close(&q->stream);
  recycler_empty(&q->tensors);
  recycler_empty(&q->storages);
  recycler_empty(&q->dependencies);
  free(q->builder);
  buffer_free(&q->trace_lines);
  free_deep_stack(&q->stack);
  free(q);
}

ot_queue *defer_callbacks(ot_queue *q) {
  q->references++;
  q->callback_deferrals++;
  return q;
}

/* The callback's own launches are not traced, or it would never end. */
static void keep_trace_line(void *context, const char *line) {
  ot_queue *q = context;
  if (!q->is_tracing)
    buffer_append(&q->trace_lines, line, strlen(line) + 1);
}

static void deliver_trace(ot_queue *q) {
  buffer *lines = &q->trace_lines;
  q->is_tracing = true;
  for (size_t at = 0; at < lines->size && q->trace; at += strlen(lines->data + at) + 1)
    q->trace(q->trace_context, lines->data + at);
  if (lines->failed && q->trace)
    q->trace(q->trace_context, "some lines are missing: the host is out of memory");
  buffer_free(lines);
  q->is_tracing = false;
}

/* What a deleter frees joins the list, so a chain of them takes no stack. A closed queue may get no
   further call, and so waits. */
static bool run_a_callback(ot_queue *q) {
  shared_memory *retired = NULL;
  bool has_lines = q->trace_lines.size || q->trace_lines.failed;
  if (!has_lines && !(retired = next_retired(&q->stream, q->is_closed)))
    return false;
  int floats = enter_callers_floats();
  if (has_lines)
    deliver_trace(q);
  release_shared_memory(retired);
  leave_callers_floats(floats);
  return true;
}

void resume_callbacks(ot_queue *q) {
  while (q->callback_deferrals == 1 && run_a_callback(q)) {
  }
  q->callback_deferrals--;
  release_queue(q);
}

bool run_on_queue(ot_queue *q, bool (*work)(void *context), void *context, failure *error) {
  defer_callbacks(q);
  int floats = enter_default_floats();
  bool done = run_on_deep_stack(&q->stack, work, context, error);
  leave_default_floats(&floats);
  resume_callbacks(q);
  return done;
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
  surrender_borrowed(q, NULL, &q->error);
  report_faults(q, &q->error);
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
  default: return -1;
  }
}

ot_status ot_queue_trace(ot_queue *q, ot_trace_function *trace, void *context) {
  if (!is_open(q))
    return refusal(q);
  q->trace = trace;
  q->trace_context = context;
  q->stream.trace = trace ? keep_trace_line : NULL;
  q->stream.trace_context = q;
  return OT_OK;
}

int64_t ot_gpu_count(void) { return gpu_count(); }

int64_t ot_device_report(char *text, size_t size) {
  return (int64_t)device_report(text, text ? size : 0);
}

const char *ot_version(void) { return OT_VERSION; }

const char *ot_status_name(ot_status status) {
  static const char *const names[] = {"ok",        "bad argument", "stale",      "out of memory",
                                      "I/O error", "no device",    "device lost"};
  return status >= OT_OK && status <= OT_DEVICE_LOST ? names[status] : "unknown";
}
