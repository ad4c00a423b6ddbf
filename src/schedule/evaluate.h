/* Evaluates pending results. */
#pragma once

#include "graph/node.h"

/* Launches whatever the targets still need. `why` is for the trace. After a failure, those that did
   not run are still pending. */
bool evaluate(storage *const *targets, int64_t count, const char *why, failure *error);
/* Starts to evaluate `st`, and stops after the first stored result that is at least so deep. */
bool evaluate_to_depth(storage *st, int depth, const char *why, failure *error);
bool evaluate_tensors(ot_tensor *const *tensors, int64_t count, failure *error);
/* Evaluates `st` for the caller to see, so that no later write makes it stale. */
bool evaluate_and_keep(storage *st, failure *error);
/* The same, for a call that reads it: this fails on an error that the device found in it. */
bool evaluate_to_read(ot_tensor *x, failure *error);
