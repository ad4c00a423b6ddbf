/* The regularised incomplete beta function. */
#ifndef OMPTENSOR_DEVICE_INCOMPLETE_BETA_H
#define OMPTENSOR_DEVICE_INCOMPLETE_BETA_H

#include <omptensor/device/incomplete_gamma.h>

#pragma omp begin declare target

/* ot_stirling_series, for any x > 0. */
OT_INLINE double ot_stirling_remainder(double x) {
  return x >= OT_STIRLING_FROM ? ot_stirling_series(x)
                               : ot_lgamma_positive(x) - ((x - 0.5) * log(x) - x + OT_HALF_LOG_2PI);
}

/* Arguments with y = 1 - x, and with a - (a + b) x, which says how far x is below the mean. */
typedef struct {
  double a, b, x, y, shortfall;
} ot_beta_point;

/* x^a y^b / beta(a, b), grouped so that nothing large cancels. */
OT_INLINE double ot_beta_weight(ot_beta_point p) {
  double total = p.a + p.b, exponent = 0;
  OT_NO_UNROLL
  for (int i = 0; i < 3; i++) {
    double parameter = i == 0 ? p.a : i == 1 ? p.b : total;
    exponent += (i < 2 ? -1 : 1) * ot_stirling_remainder(parameter);
    if (i < 2)
      exponent -= parameter * ot_log_deficit((i ? p.shortfall : -p.shortfall) / parameter,
                                             (i ? p.y : p.x) * (total / parameter));
  }
  return exp(exponent - OT_HALF_LOG_2PI) * __builtin_sqrt(p.a) * __builtin_sqrt(p.b / total);
}

/* The function over its weight, by DiDonato and Morris's continued fraction, for x below the mean.
 */
OT_INLINE double ot_beta_fraction(ot_beta_point p, double tolerance) {
  double ratio = (p.a + 1) / (p.a * (p.shortfall + 1)), change = ratio, sum = ratio;
  for (int m = 1; __builtin_fabs(change) > sum * tolerance && m < 1000000; m++) {
    double span = p.a + (2 * m - 1), shared = m * (p.b - m) * p.x / span;
    double partial = (p.a + (m - 1)) / span * ((p.a + p.b + (m - 1)) * p.x) * shared * ratio;
    ratio = 1 / (m + shared + (p.a + m) / (span + 2) * (p.shortfall + 1 + m * (1 + p.y)) + partial);
    sum += change *= -partial * ratio;
  }
  return sum;
}

/* 1 - the function, for a tiny a and x below the mean, where subtracting would cancel. */
OT_INLINE double ot_beta_complement_small(ot_beta_point p) {
  /* log(gamma(b + a) / gamma(b)), to a precision relative to a. */
  double b = p.b, growth = 0;
  while (b < OT_STIRLING_FROM) {
    growth -= log1p(p.a / b);
    b++;
  }
  growth += (b - 0.5) * log1p(p.a / b) - p.a +
            (p.a < 1e-4 ? -p.a * ot_digamma_series(b + p.a / 2)
                        : ot_stirling_series(b + p.a) - ot_stirling_series(b));
  double term = 1, sum = 0;
  OT_NO_UNROLL
  for (int n = 1; n < 56; n++)
    sum += (term *= (n - p.b) * p.x / n) / (p.a + n);
  double power_less_one = expm1(p.a * log(p.x * (b + p.a)) + growth - ot_lgamma1p(p.a));
  return -power_less_one - (1 + power_less_one) * p.a * sum;
}

OT_INLINE double ot_incomplete_beta(double a, double b, double x, double tolerance) {
  if (!(a >= 0 && b >= 0 && x >= 0 && x <= 1) || (a == b && (a == 0 || a == OT_INFINITY)))
    return OT_NAN;
  if (a == 0 || b == OT_INFINITY)
    return x > 0;
  if (b == 0 || a == OT_INFINITY || x == 0 || x == 1)
    return x == 1;
  double total = a + b, of_b = total - a, lost = (a - (total - of_b)) + (b - of_b);
  ot_beta_point p = {a, b, x, 1 - x, __builtin_fma(-total, x, a) - lost * x};
  /* The fraction would take too long, and the distribution is all but normal. */
  if (a > 1e15 && b > 1e15)
    return ot_erfc_f64(p.shortfall / __builtin_sqrt(2 * (a / total) * b)) / 2;
  bool mirrored = p.shortfall < 2 * x - 1;
  if (mirrored)
    p = (ot_beta_point){b, a, p.y, x, -p.shortfall};
  if (mirrored && b < 0.03125)
    return ot_beta_complement_small(p);
  double direct = ot_beta_weight(p) * ot_beta_fraction(p, tolerance);
  return mirrored ? 1 - direct : direct < 1 ? direct : 1;
}

OT_INLINE double ot_betainc_f64(double a, double b, double x) {
  return ot_incomplete_beta(a, b, x, OT_F64_TOLERANCE);
}

#pragma omp end declare target

#endif
