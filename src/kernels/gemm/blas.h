/* Products of floats on the CPU, by the CBLAS that the build found. It is loaded when first needed,
   so that programs need not link it, and run without it. */
#pragma once

#include "kernels/gemm/work.h"

bool has_blas(const stream *s);
/* The groups are ordered, and the operands are f32, f64, c64 or c128. */
/* Whether it takes this product now. */
bool can_use_blas(const stream *s, const product *p);
/* A matrix that needs no copy, times a vector. */
bool suits_gemv(const product *p);
bool launch_blas(product_work *w);
