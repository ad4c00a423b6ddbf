/* Errors that only the device can find: an index out of range, or bad offsets. A launch that may
   find one gets a word of device memory to report it in. Until that has been read, the launch's
   results, and all that is made from them, have a deferred error; afterwards each is either clear
   or faulty. */
#pragma once

#include "pool.h"

#include <stdint.h>

typedef struct {
  const char *op; /* NULL for no fault */
  int64_t serial, dim;
  uint64_t index;
  int axis;
  bool is_signed;
  bool is_segment; /* `index` is 1 more than the number of one with bad offsets into `dim` rows */
} index_fault;

/* A storage's, or those on their way to one. Unless they are zero, clear them before they go. */
typedef struct deferred_errors {
  uint64_t slots;
  index_fault fault;
  struct deferred_errors *next, **link;
} deferred_errors;

enum { ERROR_SLOTS = 64 };

/* The masks have a bit for each slot. */
typedef struct {
  block *words;
  uint64_t unread, unreported;
  int64_t serial;
  index_fault slots[ERROR_SLOTS];
  deferred_errors *marked; /* all that are not zero */
} error_slots;

/* Makes room for `count` calls of defer_error, fewer than ERROR_SLOTS. It may wait. */
bool reserve_error_words(ot_queue *q, int count, failure *error);
/* Gives `heir` a deferred error. Returns the device address of a zero, which a kernel overwrites
   with a bad index. In a step that is being recorded, the recording has the word and the error. */
uint64_t defer_error(ot_queue *q, const index_fault *kind, deferred_errors *heir);
void inherit_deferred_errors(ot_queue *q, deferred_errors *heir, const deferred_errors *source);
void clear_deferred_errors(deferred_errors *d);
bool is_same_check(const index_fault *a, const index_fault *b);

/* Fails if `d` has a fault. It waits if that is not known yet. */
bool check_faults(ot_queue *q, const deferred_errors *d, failure *error);
/* Fails if there are faults that no call has reported. */
bool report_faults(ot_queue *q, failure *error);
