#include "api/checks.h"
#include "schedule/step.h"

#include <omptensor/record.h>

static bool check_idle(ot_scope *s) {
  return !s->queue->recording || refuse(s, "a step is being recorded on this queue");
}

ot_recording *ot_record(ot_scope *s, ot_step_function *step, void *context) {
  if (!begin_call(s, __func__) || !(step || refuse(s, "the step is NULL")) || !check_idle(s))
    return NULL;
  ot_scope *inner = ot_scope_open(s->queue);
  ot_recording *r = inner || fail_host_memory(&s->error) ? begin_step(s->queue, &s->error) : NULL;
  if (!r) {
    ot_scope_close(inner);
    return NULL;
  }
  ot_status status = step(inner, context);
  if (inner->error.status != OT_OK && s->error.status == OT_OK)
    s->error = inner->error;
  ot_scope_close(inner);
  s->error.context = __func__;
  if (status != OT_OK && r->refusal.status == OT_OK)
    fail(&s->error, status > OT_OK && status <= OT_INTERRUPTED ? status : OT_BAD_ARGUMENT,
         "the step returned status %d", status);
  return end_step(r, status == OT_OK, &s->error) ? r : NULL;
}

ot_status ot_replay(ot_scope *s, ot_recording *recording, int64_t count) {
  if (!begin_call(s, __func__) || !check_idle(s))
    return ot_scope_status(s);
  if (!recording)
    refuse(s, "the recording is NULL");
  else if (recording->queue != s->queue)
    refuse(s, "the recording belongs to another queue");
  else if (count < 0)
    refuse(s, "the count is %lld", (long long)count);
  else if (count)
    replay_step(recording, count, &s->error);
  return s->error.status;
}

void ot_recording_release(ot_recording *recording) {
  if (recording)
    free_recording(recording);
}
