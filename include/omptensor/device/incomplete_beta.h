/* The regularised incomplete beta function. It is computed in f64, since 1 - I cancels; a result in
   f32 only takes fewer terms. */
#ifndef OMPTENSOR_DEVICE_INCOMPLETE_BETA_H
#define OMPTENSOR_DEVICE_INCOMPLETE_BETA_H

#include <omptensor/device/incomplete_gamma.h>

#pragma omp begin declare target

/* Arguments with y = 1 - x, and with a - (a + b) x, which says how far x is below the mean. */
typedef struct {
  double a, b, x, y, shortfall;
} ot_beta_point;

/* x (x + 1) (x + 2) (x + 3). */
OT_INLINE double ot_rising_four(double x) {
  double outer = x * (x + 3);
  return outer * (outer + 2);
}

/* x^a y^b / (a beta(a, b)), by Stirling's series at a + 4 and b + 4. Its error grows as a + b. */
OT_INLINE double ot_beta_weight_small(ot_beta_point p) {
  double a = p.a + 4, b = p.b + 4, total = a + b, unshifted = p.a + p.b;
  double over_a = total * ot_fast_reciprocal_f64(a), over_b = total * ot_fast_reciprocal_f64(b);
  double exponent =
      p.a * ot_log_positive_f64(p.x * over_a) + p.b * ot_log_positive_f64(p.y * over_b) +
      (ot_stirling_series_f64(total) - ot_stirling_series_f64(a) - ot_stirling_series_f64(b));
  double square = over_a * over_b * (over_a * over_b);
  double shifts = (p.a + 1) * (p.a + 2) * (p.a + 3) * ot_rising_four(p.b) /
                  (ot_rising_four(unshifted) * ot_rising_four(unshifted + 4));
  return shifts * square * square * b * ot_rsqrt_f64(b * over_a) * (1 / OT_SQRT_2PI) *
         ot_portable_exp_f64(exponent);
}

/* ot_stirling_series_f64, for any finite x > 0. */
OT_INLINE double ot_stirling_remainder(double x) {
  return x >= 4 ? ot_stirling_series_f64(x)
                : ot_lgamma_positive_f64(x) -
                      ((x - 0.5) * ot_log_positive_f64(x) - x + OT_HALF_LOG_2PI);
}

/* The same weight, grouped so that nothing large cancels. */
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
  return ot_portable_exp_f64(exponent - OT_HALF_LOG_2PI) * ot_rsqrt_f64(p.a) *
         __builtin_sqrt(p.b / total);
}

/* The function over its weight, by DiDonato and Morris's continued fraction, for x below the mean.
   It stops at a relative error of `tolerance`. */
OT_INLINE double ot_beta_fraction(ot_beta_point p, double tolerance) {
  double sum = (p.a + 1) / (p.shortfall + 1), change = sum, carried = sum, m = 0;
  double over_span = ot_fast_reciprocal_f64(p.a + 1);
  while (__builtin_fabs(change) > sum * tolerance && m < 1e6) {
    double of_total = (p.a + p.b + m++) * p.x, shared = m * (p.b - m) * p.x * over_span;
    double partial = carried * over_span * of_total * shared;
    over_span = ot_fast_reciprocal_f64(__builtin_fma(2, m, p.a + 1));
    double ratio = ot_fast_reciprocal_f64(__builtin_fma(
        (p.a + m) * over_span, __builtin_fma(m, 1 + p.y, p.shortfall + 1), m + shared + partial));
    carried = (p.a + m) * ratio;
    sum += change *= -partial * ratio;
  }
  return sum;
}

/* 1 - the function, for a tiny a and x below the mean, where subtracting would cancel. */
OT_INLINE double ot_beta_complement_small(ot_beta_point p) {
  /* log(gamma(b + a) / gamma(b)), to a precision relative to a. */
  double b = p.b, steps = 0;
  while (b < 10)
    steps = __builtin_fma(p.a / b++, 1 + steps, steps);
  double square = 1 / ((b + p.a / 2) * (b + p.a / 2));
  double growth = (b - 0.5) * ot_portable_log1p_f64(p.a / b) - p.a - ot_portable_log1p_f64(steps) +
                  (p.a < 1e-4 ? -p.a * square * ot_fit_digamma_far_f64(square)
                              : ot_stirling_series_f64(b + p.a) - ot_stirling_series_f64(b));
  double term = 1, sum = 0;
  for (int n = 1; n < 56 && __builtin_fabs(term) > 0x1p-56; n++) {
    sum += term *= (n - p.b) * p.x * ot_fast_reciprocal_f64(n * (p.a + n));
    term *= p.a + n;
  }
  double excess = ot_portable_expm1_f64(p.a * ot_log_positive_f64(p.x * (b + p.a)) + growth -
                                        ot_lgamma1p_f64(p.a));
  return -excess - (1 + excess) * p.a * sum;
}

/* For huge a and b, where the fraction would take too long: the first term of Temme's uniform
   expansion. */
OT_INLINE double ot_beta_near_normal(ot_beta_point p) {
  double square = 0, total = p.a + p.b;
  OT_NO_UNROLL
  for (int i = 0; i < 2; i++) {
    double excess = i ? p.shortfall / p.b : -p.shortfall / p.a;
    square += (i ? p.b : p.a) * ot_log_deficit(excess, ot_at_least_f64(1 + excess, 0));
  }
  double skew = (p.b - p.a) / total * ot_rsqrt_f64(p.a / total * p.b);
  return ot_erfc_f64(__builtin_copysign(__builtin_sqrt(square), p.shortfall)) / 2 +
         skew * ot_portable_exp_f64(-square) / (3 * OT_SQRT_2PI);
}

/* Arguments whose products stay in range, and what their result must be multiplied by. */
typedef struct {
  double a, b, x, factor;
} ot_beta_arguments;

/* Beyond these limits the function depends only on a / b, or on b x, or is proportional to b or to
   x^a. */
OT_INLINE ot_beta_arguments ot_moderate_beta_arguments(double a, double b, double x) {
  double factor = 1, larger = a > b ? a : b;
  if (larger < 0x1p-100 || (a > 1e15 && b > 1e15 && larger > 0x1p1000)) {
    double scale = larger < 1 ? ot_power_of_two_f64(-100 - ot_exponent_f64(larger)) : 0x1p-2;
    a *= scale;
    b *= scale;
  }
  if (b < 0x1p-200)
    factor = b * 0x1p200;
  a = ot_at_least_f64(a, 0x1p-200);
  b = ot_at_least_f64(b, 0x1p-200);
  if (b <= 1e15)
    a = ot_at_most_f64(a, 0x1p200);
  if (a <= 1e15 && b > 0x1p200) {
    double scale = ot_power_of_two_f64(ot_exponent_f64(b) - 200);
    b /= scale;
    x = ot_at_most_f64(x * scale, 0.5);
  }
  if (x < 0x1p-900 && a < 2) {
    x *= 0x1p256;
    factor *= ot_portable_exp_f64(-256 * OT_LN2 * a);
  }
  return (ot_beta_arguments){a, b, x, factor};
}

/* For 0 < x < 1, and parameters that are finite and positive. */
OT_INLINE double ot_beta_inside(double a, double b, double x, bool is_for_f32) {
  double total = a + b;
  ot_beta_point p = {a, b, x, 1 - x, __builtin_fma(-total, x, a) - ot_lost_in_sum_f64(a, b) * x};
  if (a > 1e15 && b > 1e15)
    return ot_beta_near_normal(p);
  bool mirrored = p.shortfall < 2 * x - 1;
  if (mirrored)
    p = (ot_beta_point){b, a, p.y, x, -p.shortfall};
  if (mirrored && b < (is_for_f32 ? 0x1p-12 : 0x1p-5))
    return ot_beta_complement_small(p);
  double tolerance = !is_for_f32 ? 0x1p-53 : 0x1p-23 * (mirrored && b < 1 ? b : 1);
  double weight = total < (is_for_f32 ? 1e4 : 24) ? ot_beta_weight_small(p) : ot_beta_weight(p);
  double direct = weight * ot_beta_fraction(p, tolerance);
  return mirrored ? 1 - direct : direct < 1 ? direct : 1;
}

OT_INLINE double ot_incomplete_beta(double a, double b, double x, bool is_for_f32) {
  if (!(a >= 0 && b >= 0 && x >= 0 && x <= 1) || (a == b && (a == 0 || a == OT_INFINITY)))
    return OT_NAN;
  if (a == 0 || b == OT_INFINITY)
    return x > 0;
  if (b == 0 || a == OT_INFINITY || x == 0 || x == 1)
    return x == 1;
  ot_beta_arguments m =
      is_for_f32 ? (ot_beta_arguments){a, b, x, 1} : ot_moderate_beta_arguments(a, b, x);
  return m.factor * ot_beta_inside(m.a, m.b, m.x, is_for_f32);
}

OT_INLINE double ot_betainc_f64(double a, double b, double x) {
  return ot_incomplete_beta(a, b, x, false);
}

OT_INLINE float ot_betainc_f32(float a, float b, float x) {
  return (float)ot_incomplete_beta(a, b, x, true);
}

#pragma omp end declare target

#endif
