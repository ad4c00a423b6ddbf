/* Keeps earlier results true across a write: see ot_assign. */
#pragma once

#include "graph/tensor.h"

/* The results that depend on memory that is about to be written. */
typedef struct {
  ot_queue *queue; /* its callbacks are deferred until end_write */
  storage **storages;
  int64_t count, wanted_count; /* the wanted ones come first */
} dependents;

/* Evaluates `target` and the wanted dependents. Unless it fails, end_write must follow. */
bool begin_write(ot_tensor *target, dependents *affected, failure *error);
/* If the write took place, the other dependents go stale. */
void end_write(dependents *affected, bool written);

/* Both take the memory that `wrapper` wrapped (NULL: any scope). The second also waits. */
void treat_borrowed_as_written(ot_queue *q, const ot_scope *wrapper, failure *error);
void surrender_borrowed(ot_queue *q, const ot_scope *wrapper, failure *error);
