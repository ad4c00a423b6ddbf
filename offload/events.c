#include "events.h"
#include "cpu/float_mode.h"
#include "gpu_backend.h"

#include <math.h>

/* Makes `later` wait for an event that `record` puts behind `earlier`. A wait outlasts its event.
 */
static int order(const card *c, int (*record)(const card *, void *event, void *earlier),
                 void *earlier, void *later) {
  const driver_functions *call = &c->driver->call;
  void *event;
  int entered = enter_card(c), result = call->create_event(&event, EVENT_NO_TIMING);
  if (result == DRIVER_OK) {
    if (!(result = record(c, event, earlier)))
      result = call->follow_event(later, event, 0);
    call->destroy_event(event);
  }
  leave_card(c, entered);
  return handled(c->driver, result);
}

static int record_stream(const card *c, void *event, void *earlier) {
  return c->driver->call.record_event(event, earlier);
}

static int record_card(const card *c, void *event, void *unused) {
  (void)unused;
  return c->driver->record_card(c->context, event);
}

/* A stream that the driver refuses is the caller's mistake, and does not lose ours. */
static bool order_streams(stream *s, void *earlier, void *later, failure *error) {
  if (!stream_is_healthy(s, error))
    return false;
  int result = s->card ? order(s->card, record_stream, earlier, later) : DRIVER_OK;
  return result == DRIVER_OK ||
         fail(error, result == DRIVER_OUT_OF_MEMORY ? OT_OUT_OF_MEMORY : OT_BAD_ARGUMENT,
              "the driver cannot order the queue and the stream (%s), which must be one of %s",
              driver_error_text(s->card->driver, result), s->card->name);
}

bool stream_hand_to(stream *s, void *other, failure *error) {
  return order_streams(s, s->native, other, error);
}

bool stream_take_from(stream *s, void *other, failure *error) {
  s->backlog = INFINITY;
  return order_streams(s, other, s->native, error);
}

void await_card(const card *c) {
  if (!c)
    return;
  int entered = enter_card(c);
  handled(c->driver, c->driver->call.await_card());
  leave_card(c, entered);
}

void stream_follow_card(stream *s) {
  s->backlog = INFINITY;
  if (s->card && (!s->card->driver->record_card || order(s->card, record_card, NULL, s->native)))
    await_card(s->card);
}

bool stream_is_busy(stream *s) {
  if (!s->card || s->lost.status != OT_OK)
    return false;
  USE_DEFAULT_FLOATS;
  const driver *d = s->card->driver;
  int entered = enter_card(s->card), result = handled(d, d->call.query_stream(s->native));
  if (result != DRIVER_NOT_READY)
    check_driver(s, result, "finish its work");
  leave_card(s->card, entered);
  return result == DRIVER_NOT_READY;
}

void *mark_stream(stream *s) {
  if (!s->card)
    return NULL;
  const driver *d = s->card->driver;
  void *event = NULL;
  int entered = enter_card(s->card);
  if (handled(d, d->call.query_stream(s->native)) == DRIVER_NOT_READY) {
    if (handled(d, d->call.create_event(&event, EVENT_NO_TIMING))) {
      event = NULL;
      s->backend->wait(s);
    } else {
      check_driver(s, d->call.record_event(event, s->native), "record an event");
    }
  }
  leave_card(s->card, entered);
  return event;
}

bool finish_mark(stream *s, void *event, bool should_wait) {
  if (!event)
    return true;
  const driver *d = s->card->driver;
  int entered = enter_card(s->card);
  int result = handled(d, (should_wait ? d->call.await_event : d->call.query_event)(event));
  if (result != DRIVER_NOT_READY) {
    check_driver(s, result, "finish its work");
    d->call.destroy_event(event);
  }
  leave_card(s->card, entered);
  return result != DRIVER_NOT_READY;
}
