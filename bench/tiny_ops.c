/* Microseconds for a whole tiny op: open a scope, make the op, launch it and close the scope. Then
   for each launch of a recorded step. */
#include <omptensor/omptensor.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LENGTH = 32, CALLS = 2000, SAMPLES = 9, VIEWS = CALLS * SAMPLES, STEP_LAUNCHES = 20 };

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec * 1e6 + (double)t.tv_nsec / 1e3;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The ops read `distinct` different inputs in turn. */
static ot_status report(ot_queue *q, ot_tensor *const *inputs, int distinct, const char *name) {
  double samples[SAMPLES];
  ot_status status = OT_OK;
  for (int sample = 0; sample < SAMPLES && status == OT_OK; sample++) {
    double start = now();
    for (int call = 0; call < CALLS && status == OT_OK; call++) {
      ot_scope *s = ot_scope_open(q);
      ot_eval(s, OT_TENSORS(ot_cast(s, inputs[(sample * CALLS + call) % distinct], OT_F16)));
      status = ot_scope_close(s);
    }
    status = status == OT_OK ? ot_queue_wait(q) : status;
    samples[sample] = (now() - start) / (double)CALLS;
  }
  if (status != OT_OK)
    return status;
  qsort(samples, SAMPLES, sizeof *samples, compare);
  printf("%.1f %s\n", samples[SAMPLES / 2], name);
  return OT_OK;
}

/* Each launch needs the one before. */
static ot_status step(ot_scope *s, void *x) {
  for (int i = 0; i < STEP_LAUNCHES; i++)
    ot_assign(s, x, ot_multiply(s, ot_add(s, x, ot_scalar(s, 1)), ot_scalar(s, 0.5)));
  return ot_scope_status(s);
}

static ot_status report_replays(ot_queue *q, ot_scope *s) {
  ot_recording *recording = ot_record(s, step, ot_full(s, 1, OT_F32, OT_LIST(LENGTH)));
  double samples[SAMPLES];
  ot_replay(s, recording, 10 * (int64_t)CALLS / STEP_LAUNCHES);
  for (int sample = 0; sample < SAMPLES && ot_queue_wait(q) == OT_OK; sample++) {
    double start = now();
    ot_replay(s, recording, 10 * (int64_t)CALLS / STEP_LAUNCHES);
    ot_queue_wait(q);
    samples[sample] = (now() - start) / (10.0 * (double)CALLS);
  }
  ot_recording_release(recording);
  if (ot_scope_status(s) != OT_OK || ot_queue_wait(q) != OT_OK)
    return OT_DEVICE_LOST;
  qsort(samples, SAMPLES, sizeof *samples, compare);
  printf("%.1f replayed\n", samples[SAMPLES / 2]);
  return OT_OK;
}

int main(void) {
  static ot_tensor *inputs[VIEWS];
  ot_queue *q = ot_queue_open("gpu");
  ot_scope *s = ot_scope_open(q);
  ot_tensor *all = ot_full(s, 1, OT_F32, OT_LIST(VIEWS, LENGTH));
  ot_eval(s, &all, 1);
  int failed = ot_unpack(s, all, 0, VIEWS, 0, inputs) || report(q, inputs, 16, "repeated") ||
               report(q, inputs, VIEWS, "on addresses not seen before") || report_replays(q, s);
  if (failed)
    fprintf(stderr, "the ops failed. %s\n", ot_scope_message(s));
  ot_scope_close(s);
  ot_queue_close(q);
  return failed;
}
