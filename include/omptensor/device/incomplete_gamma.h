/* The regularised incomplete gamma functions P and Q, and their derivatives in a. A `tolerance` is
   the relative error at which a series stops: OT_F32_TOLERANCE or OT_F64_TOLERANCE. */
#ifndef OMPTENSOR_DEVICE_INCOMPLETE_GAMMA_H
#define OMPTENSOR_DEVICE_INCOMPLETE_GAMMA_H

#include <omptensor/device/erf.h>
#include <omptensor/device/gamma.h>

#pragma omp begin declare target

#define OT_F32_TOLERANCE 0x1p-26
#define OT_F64_TOLERANCE 0x1p-53

/* ratio - 1 - log(ratio), given also `excess` = ratio - 1 to full precision. */
OT_INLINE double ot_log_deficit(double excess, double ratio) {
  if (!(__builtin_fabs(excess) < 0.5))
    return excess - log(ratio);
  /* log(ratio) is 2 atanh(t). */
  double t = excess / (2 + excess), sum = 0;
  OT_ALWAYS_UNROLL
  for (int k = 35; k > 1; k -= 2)
    sum = __builtin_fma(sum, t * t, 2.0 / k);
  return t * (excess - sum * t * t);
}

/* x^a exp(-x) / gamma(a + 1). For a large a the three factors would cancel, so they are regrouped.
 */
OT_INLINE double ot_gamma_weight(double a, double x) {
  double exponent, divisor = 1;
  if (a < OT_STIRLING_FROM) {
    double reduced = a;
    while (reduced > 2)
      divisor *= reduced--;
    exponent = __builtin_fma(a, log(x), -x) - ot_lgamma1p(reduced);
  } else {
    exponent = -a * ot_log_deficit((x - a) / a, x / a) - ot_stirling_series(a);
    divisor = __builtin_sqrt(a) * 2.50662827463100050242;
  }
  return exp(exponent) / divisor;
}

/* P / weight, as a fraction, which needs no division for each term. */
OT_INLINE double ot_gamma_series(double a, double x, double tolerance) {
  double inverse = 1 / (a + 1), ratio = x * inverse, step = 1;
  double power = 1, numerator = 1, denominator = 1;
  do {
    OT_ALWAYS_UNROLL
    for (int k = 0; k < 4; k++, step += inverse) {
      power *= ratio;
      numerator = __builtin_fma(numerator, step, power);
      denominator *= step;
    }
  } while (power > numerator * tolerance);
  return numerator / denominator;
}

/* Q / (a weight), by Legendre's continued fraction, for x > 1 and x > a. */
OT_INLINE double ot_gamma_fraction(double a, double x, double tolerance) {
  double b = x - a + 1, ratio = 1 / b, change = ratio, sum = ratio;
  for (int n = 1; __builtin_fabs(change) > sum * tolerance; n++) {
    double partial = n * (a - n) * ratio;
    ratio = 1 / ((b += 2) + partial);
    sum += change *= -partial * ratio;
  }
  return sum;
}

/* Q for a < 1 and x <= 1, where 1 - P would cancel. */
OT_INLINE double ot_igammac_small(double a, double x) {
  double term = 1, sum = 0;
  OT_NO_UNROLL
  for (int n = 1; n < 20; n++)
    sum += (term *= x / -n) / (a + n);
  double power_less_one = expm1(a * log(x) - ot_lgamma1p(a));
  return -power_less_one - (1 + power_less_one) * a * sum;
}

/* Near x = a the sums take about sqrt(a) terms, so a large a goes to Temme's uniform expansion. */
OT_INLINE bool ot_is_transitional(double a, double x) {
  return a >= 100 && __builtin_fabs(x - a) < 0.4 * a;
}

typedef struct {
  double eta, sum, sum_der_a;
} ot_temme_terms;

OT_INLINE ot_temme_terms ot_temme_expansion(double a, double x) {
  double deficit = ot_log_deficit((x - a) / a, x / a), inverse = 1 / a;
  ot_temme_terms t = {__builtin_copysign(__builtin_sqrt(2 * deficit), x - a), 0, 0};
  OT_ALWAYS_UNROLL
  for (int k = OT_LENGTH(ot_temme) - 1; k >= 0; k--) {
    double c = ot_horner_f64(ot_temme[k], OT_LENGTH(ot_temme[0]), t.eta);
    t.sum = __builtin_fma(t.sum, inverse, c);
    t.sum_der_a = __builtin_fma(t.sum_der_a, inverse, -k * inverse * c);
  }
  return t;
}

/* Q if `upper`, else P. */
OT_INLINE double ot_incomplete_gamma(double a, double x, bool upper, double tolerance) {
  if (!(a > 0 && x > 0 && a < OT_INFINITY && x < OT_INFINITY))
    return a >= 0 && x >= 0 && a != x ? (x > a) != upper : OT_NAN;
  if (ot_is_transitional(a, x)) {
    ot_temme_terms t = ot_temme_expansion(a, x);
    double sign = upper ? 1 : -1, z = sign * t.eta * __builtin_sqrt(a / 2);
    return ot_erfc_f64(z) / 2 +
           sign * t.sum * exp(-z * z) / (__builtin_sqrt(a) * 2.50662827463100050242);
  }
  if (upper && a < 1 && x <= 1)
    return ot_igammac_small(a, x);
  double weight = ot_gamma_weight(a, x);
  /* The series is the quicker, and P has no cancellation to avoid. */
  bool by_series = x <= 1 || x <= a + (upper ? 0 : 16);
  double direct = weight * (by_series ? ot_gamma_series(a, x, tolerance)
                                      : a * ot_gamma_fraction(a, x, tolerance));
  return by_series == upper ? 1 - direct : direct < 1 ? direct : 1;
}

OT_INLINE double ot_igamma_f64(double a, double x) {
  return ot_incomplete_gamma(a, x, false, OT_F64_TOLERANCE);
}

OT_INLINE double ot_igammac_f64(double a, double x) {
  return ot_incomplete_gamma(a, x, true, OT_F64_TOLERANCE);
}

/* How a gamma(a) sample x moves with a, at a fixed quantile: -(dP/da) / (dP/dx). Each branch is the
   derivative of the matching one above. */
OT_INLINE double ot_gamma_sample_der_alpha_f64(double a, double x) {
  if (!(a > 0 && x > 0 && a < OT_INFINITY && x < OT_INFINITY))
    return a > 0 && x == 0 ? 0 : OT_NAN;
  if (ot_is_transitional(a, x)) {
    ot_temme_terms t = ot_temme_expansion(a, x);
    double change = t.sum_der_a - (t.eta + (t.eta * t.eta + 1 / a) * t.sum) / 2;
    return x / a * (1 + exp(ot_stirling_series(a)) * change);
  }
  bool by_series = x <= 1 || x <= a;
  double slope = log(x) - ot_digamma_positive(a + by_series);
  double b = x - a + 1, ratio = 1 / b, ratio_der = ratio * ratio;
  double term = by_series ? 1 : ratio, term_der = by_series ? 0 : ratio_der;
  double sum = term, sum_der = term_der;
  for (int n = 1; __builtin_fabs(term) > sum * 0x1p-56 ||
                  __builtin_fabs(term_der) > __builtin_fabs(sum_der) * 0x1p-56;
       n++) {
    double factor = x / (a + n), factor_der = factor / (-n - a);
    if (!by_series) {
      double partial = n * (a - n) * ratio, partial_der = n * (ratio + (a - n) * ratio_der);
      ratio = 1 / ((b += 2) + partial);
      ratio_der = (1 - partial_der) * ratio * ratio;
      factor = -partial * ratio;
      factor_der = -partial_der * ratio - partial * ratio_der;
    }
    sum_der += term_der = term_der * factor + term * factor_der;
    sum += term *= factor;
  }
  return x / (by_series ? -a : 1) * (slope * sum + sum_der);
}

/* dP/da. */
OT_INLINE double ot_igamma_der_a_f64(double a, double x) {
  if (a > 0 && a < OT_INFINITY && (x == 0 || x == OT_INFINITY))
    return 0;
  return ot_gamma_sample_der_alpha_f64(a, x) / x * -a * ot_gamma_weight(a, x);
}

#pragma omp end declare target

#endif
