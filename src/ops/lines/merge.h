#pragma once

#include "ops/lines/line_work.h"
#include "ops/lines/merge_kernel.h"

/* Start with a zeroed plan. Adds an axis of lines, outside those before it. */
void add_merge_axis(merge_plan *plan, int64_t dim, int64_t target_stride);
/* Merges `parts` accumulators for each line into the work's targets. */
bool launch_merge(const line_work *w, merge_plan *plan, const block *accumulators, int64_t parts);
