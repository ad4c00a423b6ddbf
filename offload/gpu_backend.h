/* Queues launches and copies on a stream of either vendor's driver. */
#pragma once

#include "backend.h"
#include "card.h"

#include <pthread.h>

/* Makes the stream on a card that has been claimed. Returns a result of the driver's. */
int open_gpu_backend(stream *s, card *c);
/* The same, but libomptarget launches the kernels, and each launch waits. */
extern const backend stock_backend;

static inline const driver_functions *driver_calls(const stream *s) {
  return &s->card->driver->call;
}

/* Loses the stream unless the driver's result is a success. */
bool check_driver(stream *s, int result, const char *action);

/* Guards what opening a stream sets in its card. */
extern pthread_mutex_t opening_lock;
/* Claims and probes the card if this is its first stream. A failure leaves it untouched. */
bool open_on_card(stream *s, card *c, failure *error);
