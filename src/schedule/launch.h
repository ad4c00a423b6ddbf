/* Runs the launch that a builder has collected, and does the bookkeeping around it. */
#pragma once

#include "schedule/builder.h"

/* Adds an output for the bad indices of each take. */
void add_reports(builder *b);
/* Whether a destination that is not a result's own overlaps an input, in a way that one launch
   cannot get right. If it is exactly an input, this makes the expression one that is in place.
   `reduced` is the destination of the first IN_TILE output, or NULL. */
bool reads_what_it_writes(builder *b, const view *reduced);
/* The formula has its program. On success the results are evaluated. */
bool launch_built(builder *b, const view *reduced, failure *error);
