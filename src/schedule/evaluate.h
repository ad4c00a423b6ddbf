/* Runs pending nodes. */
#pragma once

#include "graph/node.h"

/* Launches whatever the targets still need; elementwise ones of one shape share launches. After a
   failure, those that did not run are still pending. */
bool evaluate(storage *const *targets, int64_t count, failure *error);
bool evaluate_tensors(ot_tensor *const *tensors, int64_t count, failure *error);
/* Evaluates `x` for the caller to see, so that no later write makes it stale. */
bool evaluate_and_keep(ot_tensor *x, failure *error);

/* The same, for a call that reads it: this fails on an error that the device found in it. */
bool evaluate_to_read(ot_tensor *x, failure *error);

/* Writes `source`, broadcast, into `destination`, which has its dtype. They may overlap. Call it
   between begin_write and end_write. */
bool evaluate_into(ot_tensor *source, const view *destination, failure *error);
