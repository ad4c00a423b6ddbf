/* A recorded step: its launches, and the tensors from outside that they use. */
#pragma once

#include "graph/storage.h"
#include "tape.h"

#include <omptensor/record.h>

enum { MAX_RECORDED_CHECKS = ERROR_SLOTS - 1 };

typedef struct {
  storage *st; /* with a reference */
  bool is_written;
} held_storage;

struct ot_recording {
  ot_queue *queue;
  tape tape;
  int64_t last_outside; /* the serial of the newest storage that was made before the step */
  buffer held;          /* of held_storage */
  failure refusal;      /* of a call in the step, in whichever scope */
  /* Each kind of index that the step checks has a word. */
  block *error_words;
  int check_count;
  index_fault checks[MAX_RECORDED_CHECKS];
};

static inline bool is_outside_step(const storage *st) {
  return st->queue->recording && st->serial <= st->queue->recording->last_outside;
}
