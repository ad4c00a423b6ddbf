/* Bessel functions of `order` 0 or 1. A `scaled` I is times exp(-|x|), and a scaled K times exp(x).
 */
#ifndef OMPTENSOR_DEVICE_BESSEL_H
#define OMPTENSOR_DEVICE_BESSEL_H

#include <omptensor/device/math.h>
#include <omptensor/device/polynomial.h>

#pragma omp begin declare target

#define OT_BY_ORDER(order, fit0, fit1, x) ((order) ? OT_FIT_F64(fit1, x) : OT_FIT_F64(fit0, x))

/* For |x| <= 8. */
OT_INLINE double ot_bessel_i_series(int order, double x) {
  return order ? x * ot_horner_f64(ot_i1_series, OT_LENGTH(ot_i1_series), x * x)
               : ot_horner_f64(ot_i0_series, OT_LENGTH(ot_i0_series), x * x);
}

OT_INLINE double ot_bessel_i_f64(int order, bool scaled, double x) {
  double size = __builtin_fabs(x);
  if (size <= 8)
    return ot_bessel_i_series(order, x) * (scaled ? exp(-size) : 1);
  double result = OT_BY_ORDER(order, ot_fit_i0_far, ot_fit_i1_far, 1 / size) / __builtin_sqrt(size);
  if (!scaled) {
    /* exp(x) overflows a little before I does. */
    double root = exp(size / 2);
    result = result * root * root;
  }
  return order ? __builtin_copysign(result, x) : result;
}

OT_INLINE double ot_bessel_k_f64(int order, bool scaled, double x) {
  if (!(x > 0))
    return x == 0 ? OT_INFINITY : OT_NAN;
  double result, inverse = 1 / x;
  if (x <= 1) {
    double singular = log(x) * ot_bessel_i_series(order, x);
    double regular = OT_BY_ORDER(order, ot_fit_k0, ot_fit_k1, x * x);
    result = order ? regular / x + singular : regular - singular;
  } else {
    result = (inverse > 0.375 ? OT_BY_ORDER(order, ot_fit_k0_near, ot_fit_k1_near, inverse)
                              : OT_BY_ORDER(order, ot_fit_k0_far, ot_fit_k1_far, inverse)) /
             __builtin_sqrt(x);
  }
  return scaled == (x > 1) ? result : result * exp(scaled ? x : -x);
}

/* J, or Y if `second_kind`. */
OT_INLINE double ot_bessel_jy_f64(int order, bool second_kind, double x) {
  if (second_kind && !(x > 0))
    return x == 0 ? -OT_INFINITY : OT_NAN;
  double size = __builtin_fabs(x);
  if (size <= 3) {
    double j = OT_BY_ORDER(order, ot_fit_j0, ot_fit_j1, x * x) * (order ? x : 1);
    if (!second_kind)
      return j;
    return __builtin_fma(2 / OT_PI * log(x), j,
                         OT_BY_ORDER(order, ot_fit_y0, ot_fit_y1, x * x) / (order ? x : 1));
  }
  /* The phase is x less an odd multiple of pi / 4. Subtracting that would lose the digits of x. */
  double sine = sin(size), cosine = cos(size), along = cosine + sine, across = sine - cosine;
  for (int quarter = 0; quarter < order + second_kind; quarter++) {
    double old = along;
    along = across;
    across = -old;
  }
  double p = OT_BY_ORDER(order, ot_fit_p0, ot_fit_p1, 1 / size);
  double q = OT_BY_ORDER(order, ot_fit_q0, ot_fit_q1, 1 / size);
  double result =
      __builtin_fma(p, along, -q * across) * 0.56418958354775628695 / __builtin_sqrt(size);
  return order && x < 0 ? -result : result;
}

#pragma omp end declare target

#endif
