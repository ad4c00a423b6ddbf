/* Launches work that one plan can index, in the way that suits its shape. */
#pragma once

#include "kernels/reduce/work.h"

bool launch_strategy(const reduce_work *w);
/* The same work as a reduction that leaves an accumulator for each line, in row-major order. */
reduce_work keeping_accumulators(const reduce_work *w, uint64_t address);
int64_t count_lines(const reduce_work *w);
