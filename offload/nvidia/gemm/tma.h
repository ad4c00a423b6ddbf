/* Describes an operand as the boxes that the pipeline fetches. */
#pragma once

#include "kernels/gemm/work.h"
#include "nvidia/gemm/plan.h"

bool fits_boxes(const product *p, int side);
/* Fills the plan's maps and coordinates. Both operands fit. */
bool map_boxes(const product_work *w, pipelined_plan *plan);
