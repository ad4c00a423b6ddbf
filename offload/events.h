/* The order between a stream and the rest of the process's work on its card. On the CPU all work
   has ended when its call returns, and these do nothing. */
#pragma once

#include "stream.h"

/* Neither blocks the host. `other` is a stream of the driver's, or NULL for its default one. */
bool stream_hand_to(stream *s, void *other, failure *error);
bool stream_take_from(stream *s, void *other, failure *error);
/* Puts the stream's later work behind all that the process has given the card, on any stream. It
   blocks the host where the driver has no other way. */
void stream_follow_card(stream *s);
/* Waits for all that. */
void await_card(const struct card *c);

/* Whether launched work has yet to end. */
bool stream_is_busy(stream *s);
/* An event that follows the stream's work so far, or NULL if that has ended. */
void *mark_stream(stream *s);
/* Whether the work before the event has ended; if so the event is destroyed. Takes NULL. */
bool finish_mark(stream *s, void *event, bool should_wait);
