/* Launches work that one plan can index, in the way that suits its shape. */
#pragma once

#include "kernels/reduce/work.h"

bool launch_strategy(const line_work *w);
/* The same work as a reduction that leaves an accumulator for each line, in row-major order. */
line_work keeping_accumulators(const line_work *w, uint64_t address);
int64_t count_lines(const line_work *w);
