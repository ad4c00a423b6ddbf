/* The error function and its relatives. */
#ifndef OMPTENSOR_DEVICE_ERF_H
#define OMPTENSOR_DEVICE_ERF_H

#include <omptensor/device/math.h>
#include <omptensor/device/polynomial.h>

#pragma omp begin declare target

/* For x >= 0.5. The rounding error of x^2 would be magnified by exp, so it is put back. */
OT_INLINE double ot_erfc_tail(double x) {
  if (x > 27.4)
    return 0;
  double square = x * x, lost = __builtin_fma(x, x, -square);
  double scaled =
      x < 2.5 ? OT_FIT_F64(ot_fit_erfc_near, x) : OT_FIT_F64(ot_fit_erfc_far, 1 / x) / x;
  return __builtin_fma(-lost, scaled, scaled) * exp(-square);
}

OT_INLINE double ot_erf_f64(double x) {
  if (__builtin_fabs(x) < 1)
    return x * OT_FIT_F64(ot_fit_erf, x * x);
  return __builtin_copysign(1 - ot_erfc_tail(__builtin_fabs(x)), x);
}

OT_INLINE double ot_erfc_f64(double x) {
  if (__builtin_fabs(x) < 0.5)
    return __builtin_fma(-x, OT_FIT_F64(ot_fit_erf, x * x), 1);
  double tail = ot_erfc_tail(__builtin_fabs(x));
  return x < 0 ? 2 - tail : tail;
}

OT_INLINE float ot_erf_f32(float x) {
  float size = __builtin_fabsf(x), clamped = size > 4 ? 4 : size;
  float tail = ot_fast_exp2(OT_FIT_F32(ot_fit_log_erfc_f32, clamped));
  return size < 1 ? x * OT_FIT_F32(ot_fit_erf_f32, x * x) : __builtin_copysignf(1 - tail, x);
}

/* erfinv(x), given also 1 - |x|, which the caller may know to more digits. */
OT_INLINE double ot_erfinv_with_complement(double x, double complement) {
  if (!(complement > 0))
    return complement == 0 ? __builtin_copysign(OT_INFINITY, x) : OT_NAN;
  double w = -log(complement * (2 - complement));
  if (w < 4)
    return x * OT_FIT_F64(ot_fit_erfinv, w);
  double root = __builtin_sqrt(w);
  if (root < 4)
    return x * OT_FIT_F64(ot_fit_erfinv_near, root);
  return x *
         (root < 10 ? OT_FIT_F64(ot_fit_erfinv_middle, root) : OT_FIT_F64(ot_fit_erfinv_far, root));
}

OT_INLINE double ot_erfinv_f64(double x) {
  return ot_erfinv_with_complement(x, 1 - __builtin_fabs(x));
}

/* The inverse of the standard normal distribution function. */
OT_INLINE double ot_ndtri_f64(double p) {
  return 1.41421356237309504880 * ot_erfinv_with_complement(2 * p - 1, 2 * (p < 0.5 ? p : 1 - p));
}

#pragma omp end declare target

#endif
