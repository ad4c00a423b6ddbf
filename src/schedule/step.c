#include "schedule/step.h"
#include "kernels/copy/copy.h"
#include "kernels/fused/form.h"
#include "schedule/evaluate.h"
#include "schedule/explain.h"
#include "schedule/write.h"

#define EACH_HELD(h, r)                                                                            \
  for (held_storage * (h) = (held_storage *)(r)->held.data;                                        \
       (h) && (char *)(h) < (r)->held.data + (r)->held.size; (h)++)

static const uint64_t no_errors[MAX_RECORDED_CHECKS];

static void add_bytes(copy_batch *batch, const void *from, void *to, size_t bytes) {
  add_copy(batch,
           &(strided_copy){.from = (uintptr_t)from, .to = (uintptr_t)to, .run = (int64_t)bytes});
}

typedef struct {
  const storage *st;
  const void *from;
  const char *why;
  failure *error;
} refill;

static bool run_refill(void *context) {
  const refill *r = context;
  copy_batch batch = {.stream = &r->st->queue->stream, .error = r->error};
  explain_step(r->st, (int64_t)r->st->bytes, (int64_t)r->st->bytes, r->why);
  add_bytes(&batch, r->from, r->st->data, r->st->bytes);
  bool done = finish_batch(&batch);
  end_traffic(batch.stream);
  return done;
}

static bool copy_into(const storage *st, const void *from, const char *why, failure *error) {
  return run_on_queue(st->queue, run_refill, &(refill){st, from, why, error}, error);
}

bool upload_storage(storage *st, const void *data, failure *error) {
  stream *s = &st->queue->stream;
  if (!s->tape || !st->bytes)
    return stream_upload(s, st->data, data, st->bytes, error);
  block *kept = acquire_for_tape(s, s->tape, st->bytes, error);
  return kept && stream_upload(s, kept->data, data, st->bytes, error) &&
         copy_into(st, kept->data, "recorded by value", error);
}

static held_storage *find_held(const ot_recording *r, const storage *st) {
  if (!st->recordings)
    return NULL;
  EACH_HELD(h, r) {
    if (h->st == st)
      return h;
  }
  return NULL;
}

bool hold_for_step(const ot_tensor *x, failure *error) {
  storage *st = x->storage;
  ot_recording *r = st->queue->recording;
  if (find_held(r, st))
    return true;
  tape *paused = pause_tape(&st->queue->stream);
  bool done = x->adaptable || evaluate_and_keep(st, error);
  resume_tape(&st->queue->stream, paused);
  if (!done)
    return false;
  buffer_append(&r->held, &(held_storage){st, false}, sizeof(held_storage));
  if (r->held.failed)
    return fail_host_memory(error);
  st->references++;
  st->recordings++;
  return true;
}

void note_step_writes(storage *st) {
  held_storage *h = is_outside_step(st) ? find_held(st->queue->recording, st) : NULL;
  if (h)
    h->is_written = true;
}

void free_recording(ot_recording *r) {
  ot_queue *q = defer_callbacks(r->queue);
  tape *paused = pause_tape(&q->stream);
  free_tape(&q->stream, &r->tape);
  resume_tape(&q->stream, paused);
  EACH_HELD(h, r) {
    h->st->recordings--;
    release_storage(h->st);
  }
  buffer_free(&r->held);
  free(r);
  release_queue(q);
  resume_callbacks(q);
}

ot_recording *begin_step(ot_queue *q, failure *error) {
  ot_recording *r = calloc(1, sizeof *r);
  if (!r) {
    fail_host_memory(error);
    return NULL;
  }
  (r->queue = q)->references++;
  r->last_outside = q->serial;
  if (!(r->error_words = acquire_for_tape(&q->stream, &r->tape, sizeof no_errors, error)) ||
      !stream_upload(&q->stream, r->error_words->data, no_errors, sizeof no_errors, error)) {
    free_recording(r);
    return NULL;
  }
  q->recording = r;
  resume_tape(&q->stream, &r->tape);
  return r;
}

typedef struct {
  ot_recording *r;
  int64_t count;
  failure *error;
} replay;

/* Moves the recording's error words to the queue's. */
static bool collect_checks(ot_recording *r, deferred_errors *found, failure *error) {
  ot_queue *q = r->queue;
  size_t bytes = (size_t)r->check_count * sizeof *no_errors;
  if (!reserve_error_words(q, r->check_count, error))
    return false;
  copy_batch batch = {.stream = &q->stream, .error = error};
  begin_traffic(batch.stream, (int64_t)bytes, (int64_t)bytes);
  for (int i = 0; i < r->check_count; i++)
    add_bytes(&batch, (uint64_t *)r->error_words->data + i,
              (void *)(uintptr_t)defer_error(q, &r->checks[i], found), sizeof *no_errors);
  bool done = finish_batch(&batch);
  end_traffic(batch.stream);
  return done && stream_upload(batch.stream, r->error_words->data, no_errors, bytes, error);
}

/* All that the step writes gets the errors of all that it reads or finds. */
static bool pass_on_errors(void *context) {
  const replay *p = context;
  ot_queue *q = p->r->queue;
  deferred_errors found = {0};
  bool done = !p->r->check_count || collect_checks(p->r, &found, p->error);
  if (!q->errors.marked)
    return done;
  EACH_HELD(h, p->r) { inherit_deferred_errors(q, &found, &h->st->deferred); }
  EACH_HELD(h, p->r) {
    if (h->is_written)
      inherit_deferred_errors(q, &h->st->deferred, &found);
  }
  for (storage *st = q->lists[MADE_IN_STEP]; st; st = st->links[MADE_IN_STEP].next)
    if (!st->producer)
      inherit_deferred_errors(q, &st->deferred, &found);
  clear_deferred_errors(&found);
  return done;
}

/* A tensor that outlives the step gets other memory, since replays write the old. */
static bool move_out(ot_recording *r, storage *st, failure *error) {
  block *old = st->block;
  if (!old)
    return true;
  if (!allocate_storage(st, error)) {
    st->block = old;
    return false;
  }
  give_to_tape(&r->tape, old);
  return copy_into(st, old->data, "it outlives the recorded step", error);
}

bool end_step(ot_recording *r, bool has_run, failure *error) {
  ot_queue *q = defer_callbacks(r->queue);
  pause_tape(&q->stream);
  q->recording = NULL;
  if (r->refusal.status != OT_OK && error->status == OT_OK)
    *error = r->refusal;
  bool done = run_on_queue(q, pass_on_errors, &(replay){r, 1, error}, error) && has_run &&
              error->status == OT_OK && (!r->tape.is_incomplete || fail_host_memory(error));
  for (storage *st; (st = q->lists[MADE_IN_STEP]);) {
    set_listed_in(st, MADE_IN_STEP, false);
    done = done && move_out(r, st, error);
  }
  if (!done)
    free_recording(r);
  resume_callbacks(q);
  return done;
}

/* It counts down the replays that are left. */
static bool run_replays(void *context) {
  replay *p = context;
  ot_queue *q = p->r->queue;
  bool done = true;
  while (p->count && done) {
    if (!(done = upgrade_tape(&q->stream, &p->r->tape, find_form, p->error)))
      break;
    p->count--;
    done = play_tape(&q->stream, &p->r->tape, p->error);
  }
  return pass_on_errors(p) && done;
}

bool replay_step(ot_recording *r, int64_t count, failure *error) {
  buffer written = {0};
  EACH_HELD(h, r) {
    if (h->is_written)
      buffer_append(&written, (const void *)&h->st, sizeof(storage *));
  }
  dependents affected;
  replay p = {r, count, error};
  bool done = (!written.failed || fail_host_memory(error)) &&
              begin_write(r->queue, (storage *const *)written.data,
                          (int64_t)(written.size / sizeof(storage *)), &affected, error);
  if (done) {
    done = evaluate_kept(&affected, error) && run_on_queue(r->queue, run_replays, &p, error);
    end_write(&affected, p.count < count);
  }
  buffer_free(&written);
  return done;
}
