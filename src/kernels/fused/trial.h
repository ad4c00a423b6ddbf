/* The first kernel that is compiled for a card: a small map, which is run in both forms. See
   trust.h. */
#pragma once

#include "stream.h"

/* Starts its compile, so that it is ready about when the first real kernel is. */
void start_trial(stream *s);
/* Concludes the trial, unless its kernel or memory cannot be had now. False only on an error. */
bool run_trial(stream *s, failure *error);
