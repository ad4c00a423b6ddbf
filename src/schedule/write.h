/* Keeps earlier results true across a write: see ot_assign. */
#pragma once

#include "graph/tensor.h"

/* The results that depend on memory that is about to be written. */
typedef struct {
  ot_queue *queue; /* its callbacks are deferred until end_write */
  const char *call;
  storage **storages;
  int64_t count, kept_count; /* those that must be evaluated before the write come first */
} dependents;

/* Finds the dependents of targets that have been through evaluate_and_keep. Unless it fails,
 * end_write must follow. */
bool begin_write(ot_queue *q, storage *const *targets, int64_t count, dependents *affected,
                 failure *error);
/* The writer may leave this to the launch that writes. */
bool evaluate_kept(const dependents *affected, failure *error);
/* If the write took place, the other dependents go stale. */
void end_write(dependents *affected, bool written);

/* Both take the memory that `wrapper` wrapped (NULL: any scope). The second also waits. */
void treat_borrowed_as_written(ot_queue *q, const ot_scope *wrapper, failure *error);
void surrender_borrowed(ot_queue *q, const ot_scope *wrapper, failure *error);

extern const char BEFORE_A_WRITE[];
