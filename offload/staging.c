#include "staging.h"

#include <string.h>

enum { STAGE_ALIGNMENT = 256 };

static size_t at_most(size_t bytes, size_t limit) { return bytes < limit ? bytes : limit; }

/* Without pinned memory the driver stages a copy itself, more slowly. */
static bool uses_stages(staging *st, size_t bytes) {
  const driver *d = st->driver;
  if (bytes <= d->inline_copy_bytes)
    return false;
  for (int i = 0; i < 2; i++)
    if (!st->stage_done[i] &&
        handled(d, d->call.create_event(&st->stage_done[i], EVENT_NO_TIMING))) {
      st->stage_done[i] = NULL;
      return false;
    }
  if (!st->pinned &&
      handled(d, d->call.allocate_pinned((void **)&st->pinned, 2 * (size_t)STAGE_BYTES)))
    st->pinned = NULL;
  return st->pinned;
}

/* The caller may have pinned `from`, and the driver would then read it after this returns. */
static int upload_unpinned(staging *st, char *to, const char *from, size_t bytes) {
  memcpy(st->unpinned, from, bytes);
  return st->driver->call.upload(to, st->unpinned, bytes, st->stream);
}

static int upload_pinned(staging *st, char *to, const char *from, size_t bytes) {
  const driver_functions *call = &st->driver->call;
  if (st->used + bytes > STAGE_BYTES) {
    int result = call->record_event(st->stage_done[st->stage], st->stream);
    st->stage ^= 1;
    st->used = 0;
    if (result || (result = call->await_event(st->stage_done[st->stage])))
      return result;
  }
  char *pinned = st->pinned + st->stage * STAGE_BYTES + st->used;
  st->used += (bytes + STAGE_ALIGNMENT - 1) / STAGE_ALIGNMENT * STAGE_ALIGNMENT;
  return call->upload(to, memcpy(pinned, from, bytes), bytes, st->stream);
}

int staged_upload(staging *st, char *to, const char *from, size_t bytes) {
  bool is_staged = uses_stages(st, bytes);
  size_t step = is_staged ? STAGE_BYTES : UNPINNED_BYTES;
  int result = DRIVER_OK;
  for (size_t at = 0; at < bytes && result == DRIVER_OK; at += step)
    result = (is_staged ? upload_pinned : upload_unpinned)(st, to + at, from + at,
                                                           at_most(bytes - at, step));
  return result;
}

/* The stream's order keeps these behind the uploads that are still in the stages. */
static int download_pinned(staging *st, char *to, const char *from, size_t bytes) {
  const driver_functions *call = &st->driver->call;
  size_t count = (bytes + STAGE_BYTES - 1) / STAGE_BYTES;
  int result = DRIVER_OK;
  for (size_t i = 0; i <= count && result == DRIVER_OK; i++) {
    size_t at = i * STAGE_BYTES;
    if (i < count && !(result = call->download(st->pinned + i % 2 * STAGE_BYTES, from + at,
                                               at_most(bytes - at, STAGE_BYTES), st->stream)))
      result = call->record_event(st->stage_done[i % 2], st->stream);
    if (i > 0 && result == DRIVER_OK) {
      at -= STAGE_BYTES;
      result = call->await_event(st->stage_done[(i - 1) % 2]);
      memcpy(to + at, st->pinned + (i - 1) % 2 * STAGE_BYTES, at_most(bytes - at, STAGE_BYTES));
    }
  }
  return result;
}

int staged_download(staging *st, char *to, const char *from, size_t bytes) {
  const driver_functions *call = &st->driver->call;
  int result = uses_stages(st, bytes) ? download_pinned(st, to, from, bytes)
                                      : call->download(to, from, bytes, st->stream);
  st->used = 0;
  return result ? result : call->await_stream(st->stream);
}

int start_small_download(staging *st, const char *from, size_t bytes, const void **arrival) {
  const driver *d = st->driver;
  if (bytes <= SMALL_DOWNLOAD_BYTES && !st->arrivals &&
      handled(d, d->call.allocate_pinned(&st->arrivals, SMALL_DOWNLOAD_BYTES)))
    st->arrivals = NULL;
  *arrival = bytes <= SMALL_DOWNLOAD_BYTES ? st->arrivals : NULL;
  return *arrival ? d->call.download(st->arrivals, from, bytes, st->stream) : DRIVER_OK;
}

void close_staging(staging *st) {
  if (st->arrivals)
    st->driver->call.release_pinned(st->arrivals);
  for (int i = 0; i < 2; i++)
    if (st->stage_done[i])
      st->driver->call.destroy_event(st->stage_done[i]);
  if (st->pinned)
    st->driver->call.release_pinned(st->pinned);
}
