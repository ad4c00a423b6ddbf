/* Finds where a line kernel gets its elements, and the order of their axes in memory. */
#pragma once

#include "kernels/reduce/tiling.h"
#include "kernels/reduce/work.h"

typedef struct {
  const kernel *kernel;
  reduce_plan plan;
} reduce_launch;

/* False if the expression is a tensor that the kernel can copy as it is. */
bool needs_formula(const reduce_work *w);
/* Starts the plan, lays any formula out, and fills the tiling in for choose_tile. */
void start_reduce_launch(const reduce_work *w, reduce_launch *launch, reduce_tiling *t);
