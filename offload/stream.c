/* An open stream's copies and waits, and its end. */
#include "backend.h"
#include "card_solver.h"
#include "omptarget.h"

void stream_close(stream *s) {
  s->backend->wait(s);
  stop_taking_back_exports(s);
  close_card_solver(s);
  plan_cache_close(s);
  pool_trim(s);
  s->backend->close(s);
}

/* With no libomptarget in the process, no clause of Clang's can take the number. */
int stream_omp_device(const stream *s, failure *error) {
  if (!s->card)
    return initial_omp_device();
  return has_omptarget() ? find_omp_device(s->card, error) : s->card->ordinal;
}

void *stream_allocate_aside(stream *s, size_t bytes) { return s->backend->allocate(s, bytes); }

void stream_free_aside(stream *s, void *data) {
  if (data)
    s->backend->release(s, data);
}

bool stream_upload(stream *s, void *to, const void *from, size_t bytes, failure *error) {
  if (bytes && stream_is_healthy(s, error))
    s->backend->upload(s, to, from, bytes);
  return stream_is_healthy(s, error);
}

bool stream_download(stream *s, void *to, const void *from, size_t bytes, failure *error) {
  if (bytes && stream_is_healthy(s, error)) {
    s->backend->download(s, to, from, bytes);
    s->busy_until = s->backlog = 0;
  }
  return stream_is_healthy(s, error);
}

const void *stream_start_download(stream *s, const void *from, size_t bytes) {
  return s->backend->start_download && bytes && s->lost.status == OT_OK
             ? s->backend->start_download(s, from, bytes)
             : NULL;
}

bool stream_wait(stream *s, failure *error) {
  if (stream_is_healthy(s, error))
    s->backend->wait(s);
  s->busy_until = s->backlog = 0;
  return stream_is_healthy(s, error);
}
