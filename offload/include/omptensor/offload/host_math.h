/* The quick functions with no branch and no call, so that a loop over them is vectorised. They need
   a fused multiply-add. Include primitives.h. */
#ifndef OMPTENSOR_OFFLOAD_HOST_MATH_H
#define OMPTENSOR_OFFLOAD_HOST_MATH_H

/* Loops are vectorised here, unless they call <math.h>. */
#define OT_VECTOR_MATH 1

/* 2^n exp(rest), by exp's series. Two factors reach the subnormals. */
OT_INLINE float ot_fast_exp2(float x) {
  x = 130 < x ? 130 : x;
  x = -160 > x ? -160 : x;
  float rounded = x + 0x1.8p23F, rest = (x - (rounded - 0x1.8p23F)) * 0x1.62e43p-1F;
  float square = rest * rest, low = __builtin_fmaf(rest, 1 / 6.0F, 0.5F),
        middle = __builtin_fmaf(rest, 1 / 120.0F, 1 / 24.0F),
        high = __builtin_fmaf(rest, 1 / 5040.0F, 1 / 720.0F);
  float series = __builtin_fmaf(__builtin_fmaf(high, square, middle), square, low);
  uint32_t both = OT_BITCAST(uint32_t, rounded) + 2 * 127, half = both / 2;
  float first = OT_BITCAST(float, half << 23);
  return __builtin_fmaf(__builtin_fmaf(series, square, rest), first, first) *
         OT_BITCAST(float, (both - half) << 23);
}

/* x is 2^n (1 + f) with 1 + f within a factor of sqrt(2) of 1, and log(1 + f) is 2 atanh(s). */
OT_INLINE float ot_fast_log2(float x) {
  uint32_t bits = OT_BITCAST(uint32_t, x);
  int32_t n = (int32_t)(bits - OT_BITCAST(uint32_t, 0x1.6a09e6p-1F)) >> 23;
  float f = OT_BITCAST(float, bits - ((uint32_t)n << 23)) - 1, s = f / (2 + f), z = s * s;
  float series = __builtin_fmaf(__builtin_fmaf(__builtin_fmaf(z, 2 / 9.0F, 2 / 7.0F), z, 2 / 5.0F),
                                z, 2 / 3.0F);
  float near_one = __builtin_fmaf(s, __builtin_fmaf(series, z, -f), f);
  float at_edge = x == 0 ? -__builtin_inff() : x < 0 ? __builtin_nanf("") : x;
  return x > 0 && x < __builtin_inff() ? __builtin_fmaf(near_one, 0x1.715476p0F, (float)n)
                                       : at_edge;
}

#endif
