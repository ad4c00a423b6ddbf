/* igamma, igammac and their derivatives in a, as ot_igamma_f32, ot_igamma_f64 and so on. */
#ifndef OMPTENSOR_DEVICE_INCOMPLETE_GAMMA_H
#define OMPTENSOR_DEVICE_INCOMPLETE_GAMMA_H

#include <omptensor/device/erf.h>
#include <omptensor/device/gamma.h>

#define OT_SQRT_2PI 2.50662827463100050242

#pragma omp begin declare target

/* ratio - 1 - log(ratio), given also `excess` = ratio - 1 to full precision. */
OT_INLINE double ot_log_deficit(double excess, double ratio) {
  if (!(__builtin_fabs(excess) < 0.5))
    return excess - ot_portable_log_f64(ratio);
  /* log(ratio) is 2 atanh(t). */
  double t = excess / (2 + excess);
  return t * __builtin_fma(-2 * t * t, ot_fit_atanh_wide_f64(t * t), excess);
}

typedef struct {
  double eta, sum, sum_der_a;
} ot_temme_terms;

OT_INLINE ot_temme_terms ot_temme_expansion(double a, double x) {
  double deficit = ot_log_deficit((x - a) / a, x / a), inverse = 1 / a;
  ot_temme_terms t = {__builtin_copysign(__builtin_sqrt(2 * deficit), x - a), 0, 0};
  OT_ALWAYS_UNROLL
  for (uint32_t k = OT_TEMME_ROWS; k--;) {
    double c = ot_temme(k, OT_TEMME_COLUMNS - 1);
    OT_ALWAYS_UNROLL
    for (int power = OT_TEMME_COLUMNS - 1; power--;)
      c = __builtin_fma(c, t.eta, ot_temme(k, power));
    t.sum = __builtin_fma(t.sum, inverse, c);
    t.sum_der_a = __builtin_fma(t.sum_der_a, inverse, -inverse * k * c);
  }
  return t;
}

/* Q if `upper`, else P, for a large a and x near it. */
OT_INLINE double ot_temme_tail(double a, double x, bool upper) {
  ot_temme_terms t = ot_temme_expansion(a, x);
  double sign = upper ? 1 : -1, z = sign * t.eta * __builtin_sqrt(a / 2);
  return ot_erfc_f64(z) / 2 +
         sign * t.sum * ot_portable_exp_f64(-z * z) / (__builtin_sqrt(a) * OT_SQRT_2PI);
}

/* -a (dP/da) / (x dP/dx), likewise. */
OT_INLINE double ot_temme_drift(double a, double x) {
  ot_temme_terms t = ot_temme_expansion(a, x);
  double change = t.sum_der_a - (t.eta + (t.eta * t.eta + 1 / a) * t.sum) / 2;
  return 1 + ot_portable_exp_f64(ot_stirling_series_f64(a)) * change;
}

#pragma omp end declare target

#define OT_GENERIC "omptensor/device/generic/incomplete_gamma.h"
#include <omptensor/device/generic/instantiate.h>

#endif
