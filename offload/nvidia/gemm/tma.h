/* Describes an operand to the Tensor Memory Accelerator (TMA), which fetches it in square tiles. */
#pragma once

#include "kernels/gemm/work.h"
#include "nvidia/gemm/plan.h"

/* A TMA tile of the left operand may take its rows from several axes, such as those of a
 * convolution's windows. */
void arrange_for_tma(product *p);
bool fits_tma(const product *p, int side);
/* Fills the plan's maps and coordinates. Both operands fit. */
bool make_tensor_maps(const product_work *w, sm90_plan *plan);
