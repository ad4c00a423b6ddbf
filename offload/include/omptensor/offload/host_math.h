/* Elementary functions with no branch and no call, so that a loop over them is vectorised. They
   need a fused multiply-add. Include primitives.h. */
#ifndef OMPTENSOR_OFFLOAD_HOST_MATH_H
#define OMPTENSOR_OFFLOAD_HOST_MATH_H

#define OT_NATIVE_ELEMENTARY 1

#define OT_HOST_LOG2_E 0x1.715476p0F
#define OT_HOST_LN2_HIGH 0x1.62e43p-1F
#define OT_HOST_LN2_LOW (-0x1.05c61p-29F)
/* Adding it rounds to an integer, which lands in the sum's low bits. */
#define OT_HOST_ROUNDER 0x1.8p23F

/* Both keep a NaN. */
OT_INLINE float ot_host_at_most(float x, float limit) { return limit < x ? limit : x; }
OT_INLINE float ot_host_at_least(float x, float limit) { return limit > x ? limit : x; }

/* exp(x) - 1 by its series, for |x| up to log(2) / 2. */
OT_INLINE float ot_host_small_expm1(float x) {
  float square = x * x, low = __builtin_fmaf(x, 1 / 6.0F, 0.5F),
        middle = __builtin_fmaf(x, 1 / 120.0F, 1 / 24.0F),
        high = __builtin_fmaf(x, 1 / 5040.0F, 1 / 720.0F);
  return __builtin_fmaf(__builtin_fmaf(__builtin_fmaf(high, square, middle), square, low), square,
                        x);
}

/* 2^n * exp(rest), where `rounded` is n plus the rounder. Two factors reach the subnormals. */
OT_INLINE float ot_host_scaled_exp(float rounded, float rest) {
  uint32_t twice_biased = OT_BITCAST(uint32_t, rounded) + 2 * 127, half = twice_biased / 2;
  float first = OT_BITCAST(float, half << 23);
  return __builtin_fmaf(ot_host_small_expm1(rest), first, first) *
         OT_BITCAST(float, (twice_biased - half) << 23);
}

OT_INLINE float ot_native_exp(float x) {
  x = ot_host_at_least(ot_host_at_most(x, 100), -110);
  float rounded = __builtin_fmaf(x, OT_HOST_LOG2_E, OT_HOST_ROUNDER), n = rounded - OT_HOST_ROUNDER;
  return ot_host_scaled_exp(
      rounded, __builtin_fmaf(n, -OT_HOST_LN2_LOW, __builtin_fmaf(n, -OT_HOST_LN2_HIGH, x)));
}

OT_INLINE float ot_fast_exp2(float x) {
  x = ot_host_at_least(ot_host_at_most(x, 130), -160);
  float rounded = x + OT_HOST_ROUNDER;
  return ot_host_scaled_exp(rounded, (x - (rounded - OT_HOST_ROUNDER)) * OT_HOST_LN2_HIGH);
}

/* From expm1(2|x|). Where the low part of log(2) would count, the quotient hides it. */
OT_INLINE float ot_native_tanh(float x) {
  const float biased_rounder = OT_HOST_ROUNDER + 127;
  float twice = ot_host_at_most(__builtin_fabsf(x + x), 20);
  float rounded = __builtin_fmaf(twice, OT_HOST_LOG2_E, biased_rounder);
  float power = OT_BITCAST(float, OT_BITCAST(uint32_t, rounded) << 23);
  float rest = __builtin_fmaf(rounded - biased_rounder, -OT_HOST_LN2_HIGH, twice);
  float excess = __builtin_fmaf(ot_host_small_expm1(rest), power, power - 1);
  return __builtin_copysignf(excess / (excess + 2), x);
}

/* x is 2^n * (1 + f) with 1 + f within a factor of sqrt(2) of 1, and log(1 + f) is 2 atanh(s). */
OT_INLINE float ot_native_log(float x) {
  bool is_tiny = x < 0x1p-126F;
  uint32_t bits = OT_BITCAST(uint32_t, x *(is_tiny ? 0x1p24F : 1));
  int32_t exponent = (int32_t)(bits - OT_BITCAST(uint32_t, 0x1.6a09e6p-1F)) >> 23;
  float n = (float)(exponent - (is_tiny ? 24 : 0));
  float f = OT_BITCAST(float, bits - ((uint32_t)exponent << 23)) - 1, s = f / (2 + f), z = s * s;
  float series = __builtin_fmaf(__builtin_fmaf(__builtin_fmaf(z, 2 / 9.0F, 2 / 7.0F), z, 2 / 5.0F),
                                z, 2 / 3.0F);
  float near_one = __builtin_fmaf(s, __builtin_fmaf(series, z, -f), f);
  float result = __builtin_fmaf(n, OT_HOST_LN2_HIGH, __builtin_fmaf(n, OT_HOST_LN2_LOW, near_one));
  float at_edge = x == 0 ? -__builtin_inff() : x < 0 ? __builtin_nanf("") : x;
  return x > 0 && x < __builtin_inff() ? result : at_edge;
}

#endif
