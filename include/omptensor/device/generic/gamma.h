/* The logarithm of the gamma function, and its derivatives. Include gamma.h. */

/* lgamma(x) - ((x - 1/2) log(x) - x + log(2 pi) / 2), for a finite x >= 4. */
OT_INLINE OT_REAL OT_F(stirling_series)(OT_REAL x) {
  OT_REAL inverse = OT_RECIPROCAL(x);
  return inverse * OT_F(fit_stirling)(inverse * inverse);
}

/* lgamma(1 + x), for x in [0, 2]. */
OT_INLINE OT_REAL OT_F(lgamma1p)(OT_REAL x) { return x * (x - 1) * OT_F(fit_lgamma)(x); }

/* For a finite x > 0. */
OT_INLINE OT_REAL OT_F(lgamma_positive)(OT_REAL x) {
  OT_REAL logarithm = OT_F(log_positive)(x >= 3 && x < 4 ? x - 1 : x);
  if (x >= 4)
    return OT_FMA(x - OT_K(0.5), logarithm - 1,
                  OT_K(OT_HALF_LOG_2PI - 0.5) + OT_F(stirling_series)(x));
  return OT_F(lgamma1p)(x < 1 ? x : x - (x < 3 ? OT_K(1) : 2)) + (x < 1   ? -logarithm
                                                                  : x < 3 ? 0
                                                                          : logarithm);
}

/* log |gamma(x)|. */
OT_INLINE OT_REAL OT_F(lgamma)(OT_REAL x) {
  OT_REAL positive = OT_F(lgamma_positive)(OT_ABS(x));
  if (__builtin_expect(x > 0 && x < OT_K(OT_INFINITY), 1))
    return positive;
  OT_REAL fraction = OT_ABS(OT_F(fraction)(x));
  if (!(fraction > 0))
    return fraction == 0 ? OT_K(OT_INFINITY) : x;
  OT_REAL product = x * OT_F(sin_pi)(fraction) * OT_K(-1 / OT_PI);
  return x > -OT_EPSILON ? positive : -OT_F(join_log)(OT_F(split_normal)(product)) - positive;
}

/* For a finite x > 0. The fit on [1, 2] has digamma's root, in two parts, divided out. */
OT_INLINE OT_REAL OT_F(digamma_positive)(OT_REAL x) {
  const OT_REAL root = OT_K(1.4616321449683623413),
                root_low = OT_PICK(1.243815e-8F, 9.549995429965697e-17);
  OT_REAL inverse = 1 / (x >= 2 && x < 3 ? x - 1 : x), square = inverse * inverse;
  if (x >= 3)
    return OT_F(join_log)(OT_F(split_normal)(x)) -
           OT_FMA(square, OT_F(fit_digamma_far)(square), inverse / 2);
  OT_REAL near = x < 1 ? x + 1 : x < 2 ? x : x - 1;
  return OT_FMA(near - root - root_low, OT_F(fit_digamma)(near),
                x < 1   ? -inverse
                : x < 2 ? 0
                        : inverse);
}

OT_INLINE OT_REAL OT_F(digamma)(OT_REAL x) {
  OT_REAL positive = OT_F(digamma_positive)(x < 0 ? 1 - x : x);
  if (__builtin_expect(x > 0 && x < OT_K(OT_INFINITY), 1))
    return positive;
  OT_REAL fraction = OT_F(fraction)(x);
  if (!(OT_ABS(fraction) > 0))
    return x == 0 ? OT_COPYSIGN(OT_K(OT_INFINITY), -x) : x > 0 ? x : OT_K(OT_NAN);
  OT_REAL cosine = OT_F(sin_pi)(OT_K(0.5) - OT_ABS(fraction));
  return positive - cosine / (OT_F(fit_sin_pi)(fraction * fraction) * OT_K(1 / OT_PI)) / fraction;
}

/* For x well within the range of floats, and positive. */
OT_INLINE OT_REAL OT_F(trigamma_positive)(OT_REAL x) {
  OT_REAL inverse = OT_RECIPROCAL(x + 3), square = inverse * inverse;
  OT_REAL sum = OT_FMA(square, OT_FMA(inverse, OT_F(fit_trigamma_far)(square), OT_K(0.5)), inverse);
  OT_ALWAYS_UNROLL
  for (int k = 2; k >= 0; k--) {
    inverse = OT_RECIPROCAL(x + OT_K(k));
    sum = OT_FMA(inverse, inverse, sum);
  }
  return sum;
}

/* (1 + u)^-x, for u > 0, without rounding 1 + u where a large x would magnify that. */
OT_INLINE OT_REAL OT_F(zeta_term)(OT_REAL x, OT_REAL u) {
#if OT_PICK(1, 0)
  float series = OT_FMA(OT_FMA(OT_FMA(-0.25F, u, 1 / 3.0F), u, -0.5F), u * u, u);
  return ot_fast_exp2(-x * (u < 0x1p-5F ? series * OT_K(1 / OT_LN2) : ot_fast_log2(1 + u)));
#else
  return ot_portable_exp_f64(-x * ot_join_log_f64(ot_split_one_plus_f64(OT_F(at_most)(u, 1e300))));
#endif
}

/* The sum of (q + k)^-x, over q^(1 - x), for x > 1 and q > 0: directly, until Euler-Maclaurin can
   finish it. A term's error grows only as its share shrinks. */
OT_INLINE OT_REAL OT_F(zeta_ratio)(OT_REAL x, OT_REAL q) {
  OT_REAL inverse = 1 / q, sum = 0, term = 1, k = 0, growth = 1;
  while (q + k < OT_FMA(OT_K(0.7), x, OT_PICK(3, 9))) {
    sum += term;
    growth = OT_FMA(++k, inverse, 1);
    term = OT_F(zeta_term)(x, k * inverse);
    if (!(term * (x + q + k) > sum * (x - 1) * (OT_EPSILON / 8)))
      return sum * inverse;
  }
  enum { TERMS = OT_PICK(5, 12) };
  OT_REAL step = 1 / (q + k), slope = x * step, series = OT_K(ot_bernoulli(0, TERMS - 1));
  OT_ALWAYS_UNROLL
  for (int j = TERMS - 1; j; j--)
    series = OT_FMA(series, OT_FMA(OT_K(2 * j - 1), step, slope) * OT_FMA(OT_K(2 * j), step, slope),
                    OT_K(ot_bernoulli(0, j - 1)));
  return OT_FMA(OT_FMA(term, OT_FMA(series, slope, OT_K(0.5)), sum), inverse,
                term * growth / (x - 1));
}

/* ratio n! / q^n, for q > 0. The power is taken in halves, since it may be out of range alone. */
OT_INLINE double OT_F(times_factorial_over_power)(OT_REAL ratio, OT_REAL n, OT_REAL q) {
  double factor = 1, half;
  if (n <= 170) {
    for (int k = (int)n; k > 1; k--)
      factor *= k;
    half = OT_F(wide_pow)(q, -n / 2);
  } else {
    /* By Stirling's series, the power is that of n / (e q), with 1 / e in two parts. */
    double order = (double)n, base = ot_at_most_f64((double)q, __DBL_MAX__);
    double gap = __builtin_fma(order, -1.2428753672788363e-17,
                               __builtin_fma(order, 0.36787944117144233, -base));
    half = ot_portable_exp_f64(order / 2 * ot_portable_log1p_f64(gap / base) +
                               (ot_stirling_series_f64(order) + OT_HALF_LOG_2PI) / 2);
    factor = __builtin_sqrt(order);
  }
  return factor * half * (double)ratio * half;
}

/* Hurwitz's zeta function, with the range of f64. An `order` above 0 is x - 1, and the result is
   then multiplied by its factorial. */
OT_INLINE double OT_F(wide_zeta)(OT_REAL x, OT_REAL q, OT_REAL order) {
  const OT_REAL infinity = OT_K(OT_INFINITY);
  OT_REAL above = q - OT_FLOOR(q), below = -OT_FLOOR(-q) - q;
  if (!(x > 1) || q != q)
    return x == 1 || (x != x && q <= 0 && !(above > 0)) ? OT_INFINITY : OT_NAN;
  if (x == infinity) /* as SciPy has it */
    return (q < 1           ? OT_INFINITY
            : q == 1        ? 1
            : q == infinity ? 0
                            : OT_NAN) *
           (order > 0 ? OT_INFINITY : 1);
  if (q <= 0 && (!(above > 0) || x != OT_FLOOR(x)))
    return above > 0 ? OT_NAN : OT_INFINITY;
  /* For q < 0, the terms before zero are the difference of two sums, so a huge q costs no more. */
  OT_REAL sign = OT_F(fraction)(x / 2) == 0 ? 1 : -1;
  double sum = 0;
  OT_NO_UNROLL
  for (int part = q < 0 && sign < 0 && above == OT_K(0.5) ? 2 : 0; part < (q < 0 ? 3 : 1); part++) {
    OT_REAL start = q > 0 ? q : part == 0 ? above : part == 1 ? below : 1 - q;
    OT_REAL ratio = (part == 0 ? 1 : part == 1 ? sign : -sign) * OT_F(zeta_ratio)(x, start);
    sum += order > 0 ? OT_F(times_factorial_over_power)(ratio, order, start)
                     : (double)ratio * OT_F(wide_pow)(start, 1 - x);
  }
  /* Of parts that overflow, the one that starts nearest to zero wins. */
  return sum == sum ? sum : above < below || sign > 0 ? OT_INFINITY : -OT_INFINITY;
}

OT_INLINE OT_REAL OT_F(zeta)(OT_REAL x, OT_REAL q) { return (OT_REAL)OT_F(wide_zeta)(x, q, 0); }

/* The nth derivative of digamma. */
OT_INLINE OT_REAL OT_F(polygamma)(OT_REAL n, OT_REAL x) {
  if (n == 0)
    return OT_F(digamma)(x);
  if (n == 1 && x > OT_K(0x1p-60) && x < OT_K(0x1p60))
    return OT_F(trigamma_positive)(x);
  if (!(n > 0) || n != OT_FLOOR(n))
    return OT_K(OT_NAN);
  double size = OT_F(wide_zeta)(n + 1, x, n);
  return (OT_REAL)(OT_F(fraction)(n / 2) == 0 ? -size : size);
}
