/* Arithmetic on the fields of accumulators. Each is the bits of an element's real or imaginary
   part, or of an integer, of the constant dtype `t`: so one reducer serves every dtype. */
#pragma once

#include "base/element.h"

#include <omptensor/device/math.h>

#define F32(bits) OT_BITCAST(float, (uint32_t)(bits))
#define F64(bits) OT_BITCAST(double, (uint64_t)(bits))

/* What a reducer finishes with: the value times 2^exponent. */
typedef struct {
  element value;
  int64_t exponent;
} finished_value;

#pragma omp begin declare target

OT_INLINE uint64_t f32_bits(float x) { return OT_BITCAST(uint32_t, x); }
OT_INLINE uint64_t f64_bits(double x) { return OT_BITCAST(uint64_t, x); }

OT_INLINE uint64_t real_of(ot_dtype t, double x) {
  return t == OT_F32 ? f32_bits((float)x) : f64_bits(x);
}

#define DEFINE_OPERATOR(name, op)                                                                  \
  OT_INLINE uint64_t name(ot_dtype t, uint64_t a, uint64_t b) {                                    \
    return t == OT_F32   ? f32_bits(F32(a) op F32(b))                                              \
           : t == OT_F64 ? f64_bits(F64(a) op F64(b))                                              \
                         : a op b;                                                                 \
  }
DEFINE_OPERATOR(plus, +)
DEFINE_OPERATOR(minus, -)
DEFINE_OPERATOR(times, *)
#undef DEFINE_OPERATOR

OT_INLINE uint64_t over(ot_dtype t, uint64_t a, uint64_t b) {
  return t == OT_F32 ? f32_bits(F32(a) / F32(b)) : f64_bits(F64(a) / F64(b));
}

/* To an ulp, for a count or a sum of exponentials. A division would be a call, which spills
   registers. */
OT_INLINE uint64_t reciprocal(ot_dtype t, uint64_t a) {
  float estimate = ot_fast_reciprocal(t == OT_F32 ? F32(a) : (float)F64(a));
  if (t == OT_F32)
    return f32_bits(__builtin_fmaf(estimate, __builtin_fmaf(-F32(a), estimate, 1), estimate));
  double error = __builtin_fma(-F64(a), estimate, 1);
  return f64_bits(__builtin_fma(estimate, __builtin_fma(error, error, error), estimate));
}

OT_INLINE uint64_t square_root(ot_dtype t, uint64_t a) {
  return t == OT_F32 ? f32_bits(__builtin_sqrtf(F32(a))) : f64_bits(__builtin_sqrt(F64(a)));
}

/* Keeps what is computed from it inside its branch. LLVM thinks that a division is cheap. */
OT_INLINE uint64_t pinned_scalar(ot_dtype t, uint64_t a) {
  return (t == OT_F32 ? 0 : a >> 32 << 32) | ot_pin((uint32_t)a);
}

OT_INLINE bool equals(ot_dtype t, uint64_t a, uint64_t b) {
  return t == OT_F32 ? F32(a) == F32(b) : F64(a) == F64(b);
}

OT_INLINE bool is_finite(ot_dtype t, uint64_t a) {
  return t == OT_F32 ? __builtin_isfinite(F32(a)) : __builtin_isfinite(F64(a));
}

OT_INLINE uint64_t logarithm(ot_dtype t, uint64_t a) {
  return t == OT_F32 ? f32_bits(logf(F32(a))) : f64_bits(log(F64(a)));
}

/* It has no branch, so that a thread can have several under way. In f32 the relative error grows
   with |a|, where a term is too small to matter to a sum. */
OT_INLINE uint64_t quick_exponential(ot_dtype t, uint64_t a) {
  return t == OT_F32 ? f32_bits(ot_fast_exp2(F32(a) * (float)(1 / OT_LN2)))
                     : f64_bits(ot_portable_exp_f64(F64(a)));
}

/* A NaN beats every number. */
OT_INLINE bool beats(ot_dtype t, uint64_t a, uint64_t b) {
  switch (t) {
  case OT_F32: return !(F32(a) <= F32(b)) & (F32(b) == F32(b));
  case OT_F64: return !(F64(a) <= F64(b)) & (F64(b) == F64(b));
  case OT_I32: return (int32_t)a > (int32_t)b;
  default: return (int64_t)a > (int64_t)b;
  }
}

OT_INLINE uint64_t larger(ot_dtype t, uint64_t a, uint64_t b) {
  switch (t) {
  case OT_F32: return f32_bits(ot_maximum_f32(F32(a), F32(b)));
  case OT_F64: return f64_bits(ot_maximum_f64(F64(a), F64(b)));
  case OT_I32: return (uint32_t)((int32_t)a > (int32_t)b ? (int32_t)a : (int32_t)b);
  default: return beats(t, a, b) ? a : b;
  }
}

#pragma omp end declare target
