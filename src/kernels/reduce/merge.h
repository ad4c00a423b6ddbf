#pragma once

#include "kernels/reduce/merge_kernel.h"
#include "kernels/reduce/work.h"

/* Start with a zeroed plan. Adds a kept axis, outside those before it. */
void add_merge_axis(merge_plan *plan, int64_t dim, int64_t target_stride);
/* Merges `parts` accumulators for each line into the work's targets. */
bool launch_merge(const reduce_work *w, merge_plan *plan, const block *accumulators, int64_t parts);
