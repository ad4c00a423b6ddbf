/* Runs pending nodes, each after what it needs. All of this is inside run_on_queue. */
#pragma once

#include "schedule/fuse.h"

typedef struct {
  ot_queue *queue;
  failure *error;
  bool is_waiting; /* for the sake of a partner, or in the middle of a join */
  int last_depth;  /* if not 0, it stops with no error once a result this deep has run */
} evaluation;

/* The notes of any earlier one lapse. */
evaluation begin_evaluation(ot_queue *q, failure *error);
/* Notes all the pending work that `st` depends on, which may then share launches. */
void demand(storage *st);
/* The results have been demanded and marked as needed. */
bool run_result(evaluation *ev, storage *st, upcoming next);
bool run_results(evaluation *ev, upcoming results);
/* Writes the request's goals, once what they need has been evaluated. It gives FUSED, FUSE_FAILED,
   FUSE_TOO_LARGE or FUSE_OVERLAPS. */
fuse_outcome run_goals(evaluation *ev, fuse_request request);
/* Writes goals of any shapes to memory that overlaps nothing. */
bool fill_goals(evaluation *ev, goal *goals, int64_t count);
/* The same in one launch, or in halves if that is too large. The goals have one shape, or fit
   `padded` if that is not NULL. */
bool fill_together(evaluation *ev, goal *const *goals, int count, const layout *padded);
