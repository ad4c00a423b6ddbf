/* The first use of a card. A kernel that reports where it ran shows that the driver takes our
   images, and that they work. */
#include "gpu_backend.h"
#include "modules.h"
#include "probe_kernel.h"

pthread_mutex_t opening_lock = PTHREAD_MUTEX_INITIALIZER;

#define FAIL_CARD(c, ...) (snprintf((c)->last_failure, sizeof(c)->last_failure, __VA_ARGS__), false)

static bool fail_as_full(card *c) {
  return FAIL_CARD(c, "its memory is full; %s shows what holds it", c->driver->monitor);
}

static bool is_available(card *c, int result) {
  if (result == DRIVER_OUT_OF_MEMORY)
    return fail_as_full(c);
  return result == DRIVER_OK ||
         FAIL_CARD(c, "it does not open (%s); %s shows whether another process has it to itself",
                   driver_error_text(c->driver, result), c->driver->monitor);
}

static bool is_right(const card *c, const probe_result *result) {
  for (uint32_t thread = 0; thread < PROBE_THREADS; thread++)
    if (result->neighbours[thread] != (thread ^ 1))
      return false;
  return result->vendor == (uint32_t)c->vendor;
}

static bool probe(stream *s, card *c) {
  probe_result result = {0}, *on_card = s->backend->allocate(s, sizeof result);
  if (!on_card && s->lost.status == OT_OK)
    return fail_as_full(c);
  if (on_card) {
    s->backend->upload(s, on_card, &result, sizeof result);
    enter_region(s, &probe_kernel, on_card, 0, 1);
    s->backend->download(s, &result, on_card, sizeof result);
    c->owner = c->driver->owner_of(on_card);
    s->backend->release(s, on_card);
  }
  c->has_gemm_override = result.has_gemm_override;
  c->team_shared_bytes = (int)result.team_shared_bytes;
  if (s->lost_result == DRIVER_OUT_OF_MEMORY)
    return fail_as_full(c);
  if (s->lost.status != OT_OK)
    return FAIL_CARD(c, "%.200s; %s", s->lost.message, c->driver->cure_for_images);
  return is_right(c, &result) ||
         FAIL_CARD(c, "a test kernel gave a wrong result; %s", c->driver->cure_for_images);
}

static bool open_first(stream *s, card *c) {
  const driver *d = c->driver;
  if (d->claim && !is_available(c, d->claim(c)))
    return false;
  if (is_available(c, open_gpu_backend(s, c))) {
    if ((c->is_open = probe(s, c)))
      return true;
    s->backend->close(s);
    s->lost = (failure){0};
    s->lost_result = DRIVER_OK;
    int entered = enter_card(c);
    unload_prebuilt_modules(c);
    leave_card(c, entered);
  }
  if (d->unclaim)
    d->unclaim(c);
  return false;
}

bool open_on_card(stream *s, card *c, failure *error) {
  pthread_mutex_lock(&opening_lock);
  *c->last_failure = '\0';
  bool opened =
      (c->is_open ? is_available(c, open_gpu_backend(s, c)) : open_first(s, c)) ||
      fail(error, OT_NO_DEVICE, "%s is unusable: %s. To run on the CPU, ask for device 'cpu'",
           c->name, c->last_failure);
  pthread_mutex_unlock(&opening_lock);
  return opened;
}
