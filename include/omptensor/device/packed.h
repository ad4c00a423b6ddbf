/* Arithmetic on two f16 or two bf16 values in a word, the first in its low half. `dtype` is OT_F16
   or OT_BF16, and should be a constant. Results are correctly rounded, with or without a packed
   instruction. */
#ifndef OMPTENSOR_DEVICE_PACKED_H
#define OMPTENSOR_DEVICE_PACKED_H

#include <omptensor/device/half.h>
#include <omptensor/device/math.h>

#pragma omp begin declare target

OT_INLINE float ot_widen_half(ot_dtype dtype, uint32_t bits) {
  return dtype == OT_F16 ? ot_widen_f16((ot_f16){(uint16_t)bits})
                         : ot_widen_bf16((ot_bf16){(uint16_t)bits});
}

OT_INLINE uint32_t ot_round_half(ot_dtype dtype, float x) {
  return dtype == OT_F16 ? ot_round_f16(x).bits : ot_round_bf16(x).bits;
}

OT_INLINE uint32_t ot_round_x2(ot_dtype dtype, float low, float high) {
#ifdef OT_NATIVE_ROUND_X2
  return ot_native_round_x2(dtype == OT_BF16, low, high);
#else
  return ot_round_half(dtype, low) | ot_round_half(dtype, high) << 16;
#endif
}

/* a * b + c for half values, rounded to odd, so that rounding it to a half rounds only once. */
OT_INLINE float ot_fma_to_odd(float a, float b, float c) {
  double product = (double)a * b, sum = product + c, of_c = sum - product;
  double lost = (product - (sum - of_c)) + (c - of_c);
  return ot_round_to_odd(lost < 0 || lost > 0 ? sum + __builtin_copysign(sum * 0x1p-51, lost)
                                              : sum);
}

/* `expression` may use the floats x, y and z. */
#define OT_THROUGH_F32(dtype, a, b, c, expression)                                                 \
  uint32_t result = 0;                                                                             \
  for (int shift = 0; shift < 32; shift += 16) {                                                   \
    float x = ot_widen_half(dtype, (a) >> shift), y = ot_widen_half(dtype, (b) >> shift);          \
    float z __attribute__((unused)) = ot_widen_half(dtype, (c) >> shift);                          \
    result |= ot_round_half(dtype, expression) << shift;                                           \
  }                                                                                                \
  return result

#ifdef OT_NATIVE_F16X2
typedef _Float16 ot_f16x2 __attribute__((ext_vector_type(2)));
#define OT_X2(bits) OT_BITCAST(ot_f16x2, bits)
#define OT_IF_F16X2(dtype, result)                                                                 \
  if ((dtype) == OT_F16)                                                                           \
  return OT_BITCAST(uint32_t, result)
#else
#define OT_IF_F16X2(dtype, result) (void)0
#endif

#ifdef OT_NATIVE_BF16X2
#define OT_IF_BF16X2_FMA(dtype, a, b, c)                                                           \
  if ((dtype) == OT_BF16)                                                                          \
  return ot_native_fma_bf16x2(a, b, c)
#else
#define OT_IF_BF16X2_FMA(dtype, a, b, c) (void)0
#endif

OT_INLINE uint32_t ot_negative_x2(uint32_t a) { return a ^ 0x80008000U; }
OT_INLINE uint32_t ot_abs_x2(uint32_t a) { return a & 0x7fff7fffU; }

OT_INLINE uint32_t ot_add_x2(ot_dtype dtype, uint32_t a, uint32_t b) {
  OT_IF_F16X2(dtype, OT_X2(a) + OT_X2(b));
  OT_IF_BF16X2_FMA(dtype, a, 0x3f803f80U /* 1 */, b);
  OT_THROUGH_F32(dtype, a, b, 0U, x + y);
}

OT_INLINE uint32_t ot_subtract_x2(ot_dtype dtype, uint32_t a, uint32_t b) {
  OT_IF_F16X2(dtype, OT_X2(a) - OT_X2(b));
  OT_IF_BF16X2_FMA(dtype, b, 0xbf80bf80U /* -1 */, a);
  OT_THROUGH_F32(dtype, a, b, 0U, x - y);
}

OT_INLINE uint32_t ot_multiply_x2(ot_dtype dtype, uint32_t a, uint32_t b) {
  OT_IF_F16X2(dtype, OT_X2(a) * OT_X2(b));
  OT_IF_BF16X2_FMA(dtype, a, b, 0x80008000U /* -0 */);
  OT_THROUGH_F32(dtype, a, b, 0U, x * y);
}

OT_INLINE uint32_t ot_fma_x2(ot_dtype dtype, uint32_t a, uint32_t b, uint32_t c) {
  OT_IF_F16X2(dtype, __builtin_elementwise_fma(OT_X2(a), OT_X2(b), OT_X2(c)));
  OT_IF_BF16X2_FMA(dtype, a, b, c);
  OT_THROUGH_F32(dtype, a, b, c, ot_fma_to_odd(x, y, z));
}

OT_INLINE uint32_t ot_extreme_x2(ot_dtype dtype, bool larger, uint32_t a, uint32_t b) {
#ifdef OT_NATIVE_EXTREMES_X2
  return ot_native_extreme_x2(dtype == OT_BF16, larger, a, b);
#else
  OT_THROUGH_F32(dtype, a, b, 0U, larger ? ot_maximum_f32(x, y) : ot_minimum_f32(x, y));
#endif
}

#pragma omp end declare target

#endif
