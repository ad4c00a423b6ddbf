/* f16 and bf16 conversions for host and device code. Narrowing rounds once, to nearest even. The
   vendors' instructions and the portable code give the same bits, except that a NaN may be any. */
#ifndef OMPTENSOR_DEVICE_HALF_H
#define OMPTENSOR_DEVICE_HALF_H

#include <omptensor/offload/primitives.h>
#include <omptensor/types.h>

#pragma omp begin declare target

OT_INLINE float ot_widen_f16_portable(ot_f16 x) {
  uint32_t sign = (uint32_t)(x.bits & 0x8000) << 16, magnitude = x.bits & 0x7fffU;
  uint32_t bits = (magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000U : 0x38000000U);
  if (magnitude < 0x400)
    bits = OT_BITCAST(uint32_t, (float)magnitude * 0x1p-24F);
  return OT_BITCAST(float, sign | bits);
}

OT_INLINE ot_f16 ot_round_f16_portable(float x) {
  uint32_t bits = OT_BITCAST(uint32_t, x), magnitude = bits & 0x7fffffff, rounded;
  if (magnitude > 0x7f800000)
    rounded = 0x7e00;
  else if (magnitude >= 0x477ff000) /* 65,520 and up */
    rounded = 0x7c00;
  else if (magnitude < 0x38800000) /* adding 0.5 rounds to a multiple of 2^-24 */
    rounded = OT_BITCAST(uint32_t, OT_BITCAST(float, magnitude) + 0.5F) - 0x3f000000;
  else
    rounded = (magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13;
  return (ot_f16){(uint16_t)((bits >> 16 & 0x8000) | rounded)};
}

OT_INLINE ot_bf16 ot_round_bf16_portable(float x) {
  uint32_t bits = OT_BITCAST(uint32_t, x);
  uint32_t rounded = x != x ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1);
  return (ot_bf16){(uint16_t)(rounded >> 16)};
}

OT_INLINE float ot_widen_f16(ot_f16 x) {
#ifdef OT_NATIVE_F16
  return ot_opaque((float)OT_BITCAST(_Float16, x.bits));
#else
  return ot_widen_f16_portable(x);
#endif
}

OT_INLINE ot_f16 ot_round_f16(float x) {
#ifdef OT_NATIVE_F16
  return (ot_f16){OT_BITCAST(uint16_t, (_Float16)ot_opaque(x))};
#else
  return ot_round_f16_portable(x);
#endif
}

OT_INLINE float ot_widen_bf16(ot_bf16 x) { return OT_BITCAST(float, (uint32_t)x.bits << 16); }

OT_INLINE ot_bf16 ot_round_bf16(float x) {
#ifdef OT_NATIVE_BF16
  return (ot_bf16){ot_native_bf16(x)};
#else
  return ot_round_bf16_portable(x);
#endif
}

/* Truncates, and sets the last bit if anything was lost. Rounding that to f16 or bf16 gives what
   rounding `x` itself would. */
OT_INLINE float ot_round_to_odd(double x) {
  float nearest = (float)x;
  double back = nearest;
  uint32_t bits = OT_BITCAST(uint32_t, nearest);
  if (back < x || back > x)
    bits = (bits - (__builtin_fabs(back) > __builtin_fabs(x))) | 1;
  return OT_BITCAST(float, bits);
}

#pragma omp end declare target

#endif
