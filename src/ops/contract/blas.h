/* Products of floats on the CPU, by the CBLAS that the build found. It is loaded when first needed,
   so that programs need not link it, and run without it. */
#pragma once

#include "ops/contract/work.h"

bool has_blas(const stream *s);
/* The groups are ordered, and the operands are f32, f64, c64 or c128. */
bool launch_blas(product_work *w);
