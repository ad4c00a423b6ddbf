/* Real functions that <math.h> lacks, with the results that the tensor ops give. */
#ifndef OMPTENSOR_DEVICE_MATH_H
#define OMPTENSOR_DEVICE_MATH_H

#include <math.h>
#include <omptensor/offload/primitives.h>

#pragma omp begin declare target

#define OT_PI 3.14159265358979323846
#define OT_LN2 0.69314718055994530942
#define OT_INFINITY __builtin_inf()
#define OT_NAN __builtin_nan("")

/* NaN wins, and -0 is below +0. */
OT_INLINE float ot_maximum_f32(float a, float b) {
#ifdef OT_NATIVE_MAXIMUM
  return ot_native_maximum(a, b);
#else
  float if_equal = OT_BITCAST(float, OT_BITCAST(uint32_t, a) & OT_BITCAST(uint32_t, b));
  return a == b ? if_equal : a > b || a != a ? a : b;
#endif
}

OT_INLINE double ot_maximum_f64(double a, double b) {
  double if_equal = OT_BITCAST(double, OT_BITCAST(uint64_t, a) & OT_BITCAST(uint64_t, b));
  return a == b ? if_equal : a > b || a != a ? a : b;
}

/* Spelled out, since negated copies would take registers. */
OT_INLINE float ot_minimum_f32(float a, float b) {
#ifdef OT_NATIVE_MAXIMUM
  return -ot_native_maximum(-a, -b);
#else
  float if_equal = OT_BITCAST(float, OT_BITCAST(uint32_t, a) | OT_BITCAST(uint32_t, b));
  return a == b ? if_equal : a < b || a != a ? a : b;
#endif
}

OT_INLINE double ot_minimum_f64(double a, double b) {
  double if_equal = OT_BITCAST(double, OT_BITCAST(uint64_t, a) | OT_BITCAST(uint64_t, b));
  return a == b ? if_equal : a < b || a != a ? a : b;
}

/* sqrtf is approximate on NVIDIA; the builtin is not. */
OT_INLINE float ot_rsqrt_f32(float x) { return 1 / __builtin_sqrtf(x); }
OT_INLINE double ot_rsqrt_f64(double x) { return 1 / __builtin_sqrt(x); }

/* On the CPU, loops over these three are vectorised, unlike those over <math.h>'s. */
#ifdef OT_NATIVE_ELEMENTARY
OT_INLINE float ot_exp_f32(float x) { return ot_native_exp(x); }
OT_INLINE float ot_log_f32(float x) { return ot_native_log(x); }
OT_INLINE float ot_tanh_f32(float x) { return ot_native_tanh(x); }
#else
OT_INLINE float ot_exp_f32(float x) { return expf(x); }
OT_INLINE float ot_log_f32(float x) { return logf(x); }
OT_INLINE float ot_tanh_f32(float x) { return tanhf(x); }
#endif

OT_INLINE float ot_sigmoid_f32(float x) {
  float small = ot_exp_f32(-__builtin_fabsf(x));
  return (x < 0 ? small : 1) * ot_fast_reciprocal(1 + small);
}

OT_INLINE double ot_sigmoid_f64(double x) {
  double small = exp(-__builtin_fabs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

/* To about 2^-15, which is ample for a result in f16 or bf16. */
OT_INLINE float ot_tanh_for_half(float x) {
  float inverse = ot_fast_reciprocal(ot_fast_exp2(x * (float)(2 / OT_LN2)) + 1);
  return __builtin_fabsf(x) < 0x1p-7F ? x : __builtin_fmaf(-2, inverse, 1);
}

OT_INLINE double ot_logaddexp_f64(double a, double b) {
  return a == b ? a + OT_LN2 : ot_maximum_f64(a, b) + log1p(exp(-__builtin_fabs(a - b)));
}

typedef struct {
  double quotient, remainder;
} ot_division;

/* As numpy.divmod if it `floors`; else the quotient is truncated, and the remainder is fmod's. */
OT_INLINE ot_division ot_divide_whole_f64(double a, double b, bool floors) {
  double remainder = fmod(a, b), ratio = a / b;
  if (b == 0)
    return (ot_division){ratio, remainder};
  double quotient = __builtin_rint((a - remainder) / b);
  if (floors && remainder == 0) {
    remainder = __builtin_copysign(0, b);
  } else if (floors && (remainder < 0) != (b < 0)) {
    remainder += b;
    quotient -= 1;
  }
  return (ot_division){quotient == 0 ? __builtin_copysign(0, ratio) : quotient, remainder};
}

/* The distance to the nearest integer, signed; it is exact. */
OT_INLINE double ot_fraction_f64(double x) { return x - __builtin_rint(x); }

#pragma omp end declare target

#endif
