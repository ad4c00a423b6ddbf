/* A list of launches that can be played again. It owns their plans and their temporaries, since the
   plan ring wraps and the pool reuses blocks. While a stream has a tape, each launch is added to it
   as it runs, and each block that is released becomes the tape's. */
#pragma once

#include "specialise.h"

/* The compiled kernel that is to take the place of a prebuilt one. */
typedef struct {
  kernel_request request; /* its key and the plan follow this struct */
  const char *plan;
  int64_t tiles;
} faster_form;

typedef struct {
  const char *name;
  /* One of these four is set. */
  kernel prebuilt;
  specialised_kernel *specialised; /* held */
  host_function *function;
  ot_custom_op custom;
  int64_t tiles;

  char *plan;
  size_t plan_bytes;
  const void *device_plan; /* from its first replay, if it needs one */
  bool is_interpreted;
  faster_form *faster;
  bool tells_traffic;
  int64_t read, written;
} tape_entry;

/* Zeros are an empty one. */
typedef struct tape {
  tape_entry *entries;
  int64_t count, capacity, awaited; /* the last counts the faster forms */
  bool is_incomplete;               /* the host ran out of memory */
  bool is_ready;                    /* the plans are placed, and any graph is built */
  void *graph;
  block *idle, *kept; /* the first may be temporaries again */
} tape;

static inline tape *pause_tape(stream *s) {
  tape *t = s->tape;
  s->tape = NULL;
  return t;
}

static inline void resume_tape(stream *s, tape *t) { s->tape = t; }

/* The entry has its first three groups of fields. */
void add_to_tape(stream *s, tape_entry entry, const void *plan, size_t plan_bytes);
/* For the last entry, which has run in the interpreter. `request` may be NULL, and its context must
   be its key. */
void note_interpreted(tape *t, const kernel_request *request, const void *plan, int64_t tiles);
/* A block that no launch uses for anything else. */
block *acquire_for_tape(stream *s, tape *t, size_t bytes, failure *error);
void give_to_tape(tape *t, block *b);

/* The stream has no tape during these three. */
typedef bool form_finder(stream *s, const kernel_request *r, specialised_kernel **found,
                         const char **why, failure *error);
/* Takes the faster forms that have arrived. Each call counts as a use of the others. */
bool upgrade_tape(stream *s, tape *t, form_finder *find, failure *error);
bool play_tape(stream *s, tape *t, failure *error);
void free_tape(stream *s, tape *t);
