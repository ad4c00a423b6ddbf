#include "graph/queue.h"
#include "cpu/float_mode.h"
#include "events.h"

#include <stdlib.h>
#include <string.h>

void release_queue(ot_queue *q) {
  if (--q->references)
    return;
  pool_release(&q->stream, q->errors.words);
  if (q->opened)
    stream_close(&q->stream);
  recycler_empty(&q->tensors);
  recycler_empty(&q->storages);
  recycler_empty(&q->dependencies);
  free(q->builder);
  free(q->memo);
  buffer_free(&q->trace_lines);
  free_deep_stack(&q->stack);
  free(q);
}

bool carry_on(ot_queue *q, failure *error) {
  return !q->should_stop || !q->should_stop(q->stop_context) ||
         fail(error, OT_INTERRUPTED, "it was interrupted");
}

bool poll_queue(ot_queue *q, failure *error) {
  /* Asking the driver delays the end of a short wait by a quarter. */
  const double short_backlog = 1 << 20;
  while (q->should_stop && q->stream.backlog > short_backlog && stream_is_busy(&q->stream))
    if (!carry_on(q, error))
      return false;
  return true;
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

void set_trace(ot_queue *q, ot_trace_function *trace, void *context) {
  q->trace = trace;
  q->trace_context = context;
  q->stream.trace = trace ? keep_trace_line : NULL;
  q->stream.trace_context = q;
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
  lent_memory *retired = NULL;
  bool has_lines = q->trace_lines.size || q->trace_lines.failed;
  if (!has_lines && !(retired = next_retired(&q->stream, q->is_closed)))
    return false;
  int floats = enter_callers_floats();
  if (has_lines)
    deliver_trace(q);
  release_lent_memory(retired);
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
