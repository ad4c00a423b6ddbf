/* Keeps the outcomes of the search for launches, so that a step which repeats skips it.

   A key is a hash of the request, of the graph that the evaluation has demanded, and of the results
   that have ceased to be pending since. That is all that the search reads, so the memo never
   changes a schedule. */
#pragma once

#include "schedule/fuse.h"

typedef struct {
  uint64_t key;
  fuse_choices choices;
  /* If there are none, the goals fit one launch with those choices. */
  int blocker_count;
  bool stops_short;
  uint16_t blockers[MAX_BLOCKERS]; /* places among the demanded results */
  const char *reasons[MAX_BLOCKERS];
} decision;

/* 0 if the graph is too small for the memo to pay, or too large for it. */
uint64_t memo_key(const fuse_request *request);
/* NULL if the key is new. */
const decision *recall(const ot_queue *q, uint64_t key);
/* Each blocker of `found` is marked as needed. */
void remember(ot_queue *q, uint64_t key, fuse_choices choices, const blockers *found);
