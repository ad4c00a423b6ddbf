/* Errors that only the device can find: an index out of range. A launch that may find one gets a
   word of device memory to report it in. Until that has been read, the launch's result, and all
   that is made from it, has a deferred error; afterwards it is either clear or faulty. */
#pragma once

#include "pool.h"

#include <stdint.h>

typedef struct storage storage;

typedef struct {
  const char *op; /* NULL for no fault */
  int64_t serial, dim;
  uint64_t index;
  int axis;
  bool is_signed;
} index_fault;

enum { ERROR_SLOTS = 64 };

/* A queue's. The masks have a bit for each slot. */
typedef struct {
  block *words;
  uint64_t unread, unreported;
  int64_t serial;
  index_fault slots[ERROR_SLOTS];
  storage *marked; /* all that have a deferred error or are faulty */
} error_slots;

/* A storage's. */
typedef struct {
  uint64_t slots;
  index_fault fault;
  storage *next, **link;
} deferred_errors;

/* Gives `result` a deferred error. Returns the device address of a zero, which a kernel overwrites
   with a bad index, or 0 on failure. It waits if all slots are taken. */
uint64_t defer_error(storage *result, const index_fault *kind, failure *error);
/* Gives `heir` the deferred errors of `source`, which may be pending. The two may be the same. */
void inherit_deferred_errors(storage *heir, storage *source);
void clear_deferred_errors(storage *st);

/* Fails if `st` is faulty. It waits if that is not known yet. */
bool check_faults(storage *st, failure *error);
/* Fails if there are faults that no call has reported. */
bool report_faults(ot_queue *q, failure *error);
