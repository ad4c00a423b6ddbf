/* Short forms for f16 and bf16, whose formulas wait on arithmetic rather than on memory. Operands
   are widened halves, and results are yet to be rounded to one. */
#pragma once

#include "base/dtype.h"

#include <omptensor/device/math.h>

#pragma omp begin declare target

/* It rounds as a / b does. A quotient of f16 values is normal in f32, and either exact there or far
   from a tie. The residual is NaN where an operand is 0 or infinite. */
OT_INLINE float divide_f16(float a, float b) {
  float inverse = ot_fast_reciprocal(b), quotient = a * inverse;
  float residual = __builtin_fmaf(-quotient, b, a);
  return residual < 0 || residual > 0 ? __builtin_fmaf(residual, inverse, quotient) : quotient;
}

/* It rounds as the true root does. */
OT_INLINE float sqrt_of_half(float x) {
#ifdef OT_NATIVE_SQRT_ESTIMATE
  return ot_native_sqrt_estimate(x);
#else
  return __builtin_sqrtf(x);
#endif
}

/* The rest are good to about 2^-15. */

/* Squaring reaches bf16's subnormals. */
OT_INLINE float exp_of_half(float x) {
  float root = ot_fast_exp2(x * (float)(0.5 / OT_LN2));
  return root * root;
}

OT_INLINE float expm1_of_half(float x) {
  float series = x * __builtin_fmaf(__builtin_fmaf(x, 1 / 6.0F, 0.5F), x, 1);
  return __builtin_fabsf(x) < 0x1p-5F ? series : ot_fast_exp2(x * (float)(1 / OT_LN2)) - 1;
}

/* The scale reaches bf16's subnormals. */
OT_INLINE float sigmoid_of_half(float x) {
  float scaled = ot_fast_exp2(__builtin_fmaf(x, (float)(-1 / OT_LN2), -16));
  return 0x1p-16F * ot_fast_reciprocal(scaled + 0x1p-16F);
}

OT_INLINE float tanh_of_half(float x) {
  float inverse = ot_fast_reciprocal(ot_fast_exp2(x * (float)(2 / OT_LN2)) + 1);
  return __builtin_fabsf(x) < 0x1p-7F ? x : __builtin_fmaf(-2, inverse, 1);
}

/* log(1 + excess), given its log2 with an absolute error, which would be too much near 0. */
OT_INLINE float refine_log(float rough_log2, float excess) {
  float series = excess * __builtin_fmaf(__builtin_fmaf(excess, 1 / 3.0F, -0.5F), excess, 1);
  return __builtin_fabsf(excess) < 0x1p-5F ? series : rough_log2 * (float)OT_LN2;
}

OT_INLINE float log1p_of_half(float x) { return refine_log(ot_fast_log2(1 + x), x); }

OT_INLINE float log_of_half(ot_dtype t, float x) {
  bool is_tiny = t == OT_BF16 && x < 0x1p-126F;
  float rough = ot_fast_log2(is_tiny ? x * 0x1p16F : x);
  return refine_log(is_tiny ? rough - 16 : rough, x - 1);
}

#pragma omp end declare target
