/* Numbers with an exponent of their own, for the reducers whose running value can leave the range
   of floats when their result does not. Scaling by a power of two is exact, so it changes no bits.
   The exponent stays 0, and costs little, while the numbers are moderate. */
#pragma once

#include "base/dtype.h"
#include "kernels/reduce/reducers/parts.h"

#pragma omp begin declare target

/* The bits of the larger magnitude of the two parts. A NaN is the largest. */
OT_INLINE uint64_t size_of(ot_dtype t, element x) {
  uint64_t mask = part_dtype(t) == OT_F32 ? INT32_MAX : INT64_MAX;
  uint64_t real = real_bits(t, x) & mask, imaginary = imaginary_bits(t, x) & mask;
  return real > imaginary ? real : imaginary;
}

/* Moderate sizes are the middle half of the exponents. No sum of them overflows, and what
   underflows beside one is too small to matter. */
OT_INLINE bool is_huge(ot_dtype t, uint64_t size) {
  return t == OT_F32 ? (uint32_t)size >= f32_bits(0x1p64F) : size >= f64_bits(0x1p512);
}

OT_INLINE bool is_moderate(ot_dtype t, uint64_t size) {
  return t == OT_F32 ? (uint32_t)(size - f32_bits(0x1p-63F)) < 126U << 23
                     : size - f64_bits(0x1p-511) < (uint64_t)1022 << 52;
}

OT_INLINE int exponent_of(ot_dtype t, uint64_t x) {
  return t == OT_F32 ? ot_exponent_f32(F32(x)) : ot_exponent_f64(F64(x));
}

OT_INLINE uint64_t power_of_two(ot_dtype t, int exponent) {
  return t == OT_F32 ? f32_bits(ot_power_of_two_f32(exponent))
                     : f64_bits(ot_power_of_two_f64(exponent));
}

/* x 2^exponent. */
OT_INLINE uint64_t unscaled(ot_dtype t, uint64_t x, int64_t exponent) {
  if (__builtin_expect(!exponent, 1))
    return x;
  int e = (int)(exponent < -4096 ? -4096 : exponent > 4096 ? 4096 : exponent);
  return t == OT_F32 ? f32_bits(ot_ldexp_f32(F32(x), e)) : f64_bits(ot_ldexp_f64(F64(x), e));
}

/* Where two numbers meet to be added: at the larger exponent, unless that is a zero's. */
OT_INLINE int common_exponent(int a, bool is_a_zero, int b, bool is_b_zero) {
  return is_a_zero || (!is_b_zero && b > a) ? b : a;
}

/* What takes a number from its own exponent to the common one. */
OT_INLINE uint64_t aligning_factor(ot_dtype t, int own, int common) {
  int gap = own < common ? common - own : 0;
  return gap < (t == OT_F32 ? 127 : 1023) ? power_of_two(t, -gap) : 0;
}

#pragma omp end declare target
