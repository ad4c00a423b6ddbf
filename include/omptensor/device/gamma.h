/* The logarithm of the gamma function, and its derivatives. */
#ifndef OMPTENSOR_DEVICE_GAMMA_H
#define OMPTENSOR_DEVICE_GAMMA_H

#include <omptensor/device/math.h>
#include <omptensor/device/polynomial.h>

#pragma omp begin declare target

#define OT_HALF_LOG_2PI 0.91893853320467274178
/* From here up, the asymptotic series reach full precision. */
#define OT_STIRLING_FROM 10

/* lgamma(x) - ((x - 1/2) log(x) - x + log(2 pi) / 2), for x >= OT_STIRLING_FROM. */
OT_INLINE double ot_stirling_series(double x) {
  double inverse = 1 / x, sum = 0;
  OT_ALWAYS_UNROLL
  for (int k = 8; k; k--)
    sum = __builtin_fma(sum, inverse * inverse, ot_bernoulli[k - 1] / (2 * k * (2 * k - 1)));
  return sum * inverse;
}

/* log(x) - digamma(x) - 1 / (2 x), for x >= OT_STIRLING_FROM. */
OT_INLINE double ot_digamma_series(double x) {
  double inverse_square = 1 / (x * x), sum = 0;
  OT_ALWAYS_UNROLL
  for (int k = 8; k; k--)
    sum = __builtin_fma(sum, inverse_square, ot_bernoulli[k - 1] / (2 * k));
  return sum * inverse_square;
}

/* lgamma(1 + x), for x in [0, 2]. */
OT_INLINE double ot_lgamma1p(double x) { return x * (x - 1) * OT_FIT_F64(ot_fit_lgamma, x + 1); }

/* For x > 0. */
OT_INLINE double ot_lgamma_positive(double x) {
  double product = x < 1 || x >= OT_STIRLING_FROM ? x : 1, reduced = x < 1 ? x : x - 1;
  for (; reduced > 2 && x < OT_STIRLING_FROM; reduced--)
    product *= reduced;
  double logarithm = log(product);
  if (x >= OT_STIRLING_FROM)
    return __builtin_fma(x - 0.5, logarithm - 1, OT_HALF_LOG_2PI - 0.5 + ot_stirling_series(x));
  return ot_lgamma1p(reduced) + (x < 1 ? -logarithm : logarithm);
}

/* log |gamma(x)|. */
OT_INLINE double ot_lgamma_f64(double x) {
  if (__builtin_isinf(x))
    return x;
  double fraction = __builtin_fabs(ot_fraction_f64(x));
  if (x <= 0 && fraction == 0)
    return OT_INFINITY;
  double positive = ot_lgamma_positive(__builtin_fabs(x));
  return x < -0x1p-60 ? log(OT_PI / (-x * sin(OT_PI * fraction))) - positive : positive;
}

/* For a finite x > 0, subnormals included. */
OT_INLINE float ot_log_positive_f32(float x) {
  bool tiny = x < 0x1p-126F;
  uint32_t bits = OT_BITCAST(uint32_t, tiny ? x * 0x1p23F : x);
  uint32_t exponent = (bits - 0x3f2aaaabU) & 0xff800000U; /* leaves [2/3, 4/3) */
  float f = OT_BITCAST(float, bits - exponent) - 1;
  float doublings = __builtin_fmaf((float)(int32_t)exponent, 0x1p-23F, tiny ? -23 : 0);
  return __builtin_fmaf(doublings, (float)OT_LN2,
                        __builtin_fmaf(OT_FIT_F32(ot_fit_log_f32, f) * f, f, f));
}

OT_INLINE float ot_lgamma_f32(float x) {
  static const float stirling[] = {1 / 12.0F, -1 / 360.0F, 1 / 1260.0F};
  float size = __builtin_fabsf(x), logarithm = ot_log_positive_f32(size);
  float reduced = size < 1 ? size : size - 1, inverse = ot_fast_reciprocal(size);
  float near = __builtin_fmaf(reduced * (reduced - 1), OT_FIT_F32(ot_fit_lgamma_f32, reduced + 1),
                              size < 1 ? -logarithm : 0);
  float series = ot_horner_f32(stirling, 3, inverse * inverse);
  float far = __builtin_fmaf(size - 0.5F, logarithm - 1,
                             __builtin_fmaf(series, inverse, (float)(OT_HALF_LOG_2PI - 0.5)));
  float result = size < 4 ? near : far;
  if (x > 0)
    return result;
  float fraction = __builtin_fabsf(x - __builtin_rintf(x));
  if (!(fraction > 0))
    return __builtin_isfinite(x) ? (float)OT_INFINITY : x;
  float sine = fraction * OT_FIT_F32(ot_fit_sin_pi_f32, fraction * fraction);
  return size < 0x1p-30F ? result : -ot_log_positive_f32(size * sine * (float)(1 / OT_PI)) - result;
}

/* For x > 0. */
OT_INLINE double ot_digamma_positive(double x) {
  if (x >= OT_STIRLING_FROM)
    return log(x) - (0.5 / x + ot_digamma_series(x));
  double sum = x < 1 ? -1 / x : 0;
  for (x += x < 1; x > 2; sum += 1 / x)
    x -= 1;
  return __builtin_fma(x - ot_digamma_root[0] - ot_digamma_root[1], OT_FIT_F64(ot_fit_digamma, x),
                       sum);
}

OT_INLINE double ot_digamma_f64(double x) {
  double fraction = ot_fraction_f64(x);
  if (x <= 0 && !(__builtin_fabs(fraction) > 0))
    return x == 0 ? -1 / x : OT_NAN;
  double positive = ot_digamma_positive(x < 0 ? 1 - x : x);
  return x < 0 ? positive - OT_PI / tan(OT_PI * fraction) : positive;
}

/* The sum of (q + k)^-x, for x > 1 and q > 0: directly, until Euler-Maclaurin can finish it. */
OT_INLINE double ot_zeta_positive(double x, double q) {
  double sum = 0, term;
  for (int k = 0;; k++) {
    term = pow(q + k, -x);
    if (q + k >= 9 + 0.7 * x) {
      q += k;
      break;
    }
    sum += term;
    if (!(term > sum * 0x1p-60))
      return sum;
  }
  double factor = x / (2 * q), series = 0.5;
  OT_ALWAYS_UNROLL
  for (int k = 1; k <= OT_LENGTH(ot_bernoulli); k++) {
    series += ot_bernoulli[k - 1] * factor;
    factor *=
        (x + 2 * k - 1) * (x + 2 * k) * (1 / q) * (1 / q) * (1.0 / ((2 * k + 1) * (2 * k + 2)));
  }
  return sum + pow(q, 1 - x) / (x - 1) + (term != 0 ? term * series : 0);
}

/* Hurwitz's zeta function. */
OT_INLINE double ot_zeta_f64(double x, double q) {
  if (!(x > 1) || q != q)
    return x == 1 || (x != x && q <= 0 && q == __builtin_floor(q)) ? OT_INFINITY : OT_NAN;
  if (x == OT_INFINITY) /* as SciPy has it */
    return q < 1 ? OT_INFINITY : q == 1 ? 1 : q == OT_INFINITY ? 0 : OT_NAN;
  double above = q - __builtin_floor(q), below = __builtin_ceil(q) - q;
  if (q <= 0 && (!(above > 0) || x != __builtin_floor(x)))
    return above > 0 ? OT_NAN : OT_INFINITY;
  /* For q < 0, the terms before zero are the difference of two sums, so a huge q costs no more. */
  double sign = ot_fraction_f64(x / 2) == 0 ? 1 : -1, sum = 0;
  OT_NO_UNROLL
  for (int part = q < 0 && sign < 0 && above == 0.5 ? 2 : 0; part < (q < 0 ? 3 : 1); part++) {
    double start = q > 0 ? q : part == 0 ? above : part == 1 ? below : 1 - q;
    sum += (part == 0 ? 1 : part == 1 ? sign : -sign) * ot_zeta_positive(x, start);
  }
  return sum;
}

/* The nth derivative of digamma. Beyond n = 170, n! overflows. */
OT_INLINE double ot_polygamma_f64(double n, double x) {
  if (n == 0)
    return ot_digamma_f64(x);
  if (!(n > 0) || n != __builtin_floor(n))
    return OT_NAN;
  double factor = 1;
  for (int k = 2; k <= n && k <= 171; k++)
    factor *= k;
  return (ot_fraction_f64(n / 2) == 0 ? -factor : factor) * ot_zeta_f64(n + 1, x);
}

#pragma omp end declare target

#endif
