/* Describes an operand to the Tensor Memory Accelerator (TMA), which fetches it in square tiles. */
#pragma once

#include "kernels/gemm/work.h"
#include "nvidia/gemm/plan.h"

bool fits_tma(const product *p, int side);
/* Fills the plan's maps and coordinates. Both operands fit. */
bool make_tensor_maps(const product_work *w, sm90_plan *plan);
