/* The regularised incomplete gamma functions P and Q, and their derivatives in a. The sums are in
   this precision; what is exponentiated, or cancels, is in f64. Include incomplete_gamma.h. */

/* x^a exp(-x) / gamma(a + 1). For a large a the three factors would cancel, so they are regrouped.
 */
OT_INLINE OT_REAL OT_F(gamma_weight)(OT_REAL a, OT_REAL x) {
  double wide_a = (double)a, wide_x = (double)x, exponent;
  OT_REAL rest, divisor = 1;
  if (a < 10) {
    OT_REAL reduced = a;
    while (reduced > 2)
      divisor *= reduced--;
    exponent = __builtin_fma(wide_a, ot_log_positive_f64(wide_x), -wide_x);
    rest = OT_F(lgamma1p)(reduced);
  } else {
    exponent = -wide_a * ot_log_deficit((wide_x - wide_a) / wide_a, wide_x / wide_a);
    rest = OT_F(stirling_series)(a);
    divisor = OT_SQRT(a) * OT_K(OT_SQRT_2PI);
  }
  return (OT_REAL)ot_portable_exp_f64(exponent - (double)rest) * OT_RECIPROCAL(divisor);
}

/* P / weight, with one division for four terms. */
OT_INLINE OT_REAL OT_F(gamma_series)(OT_REAL a, OT_REAL x) {
  OT_REAL inverse = OT_RECIPROCAL(a + 1), ratio = x * inverse, square = ratio * ratio;
  OT_REAL term = 1, sum = 1, k = 0;
  do {
    OT_REAL first = OT_FMA(k, inverse, 1), second = first + inverse;
    OT_REAL third = OT_FMA(2, inverse, first), fourth = OT_FMA(3, inverse, first);
    OT_REAL last_two = third * fourth, last_three = second * last_two;
    OT_REAL common = term * ratio * OT_RECIPROCAL(first * last_three);
    sum = OT_FMA(common, OT_FMA(square, fourth + ratio, OT_FMA(ratio, last_two, last_three)), sum);
    term = common * ratio * square;
    k += 4;
  } while (term > sum * (OT_EPSILON / 2));
  return sum;
}

/* Q / (a weight), by Legendre's continued fraction, for x > 1 and x > a. */
OT_INLINE OT_REAL OT_F(gamma_fraction)(OT_REAL a, OT_REAL x) {
  OT_REAL b = x - a + 1, ratio = OT_RECIPROCAL(b), change = ratio, sum = ratio, n = 0;
  while (OT_ABS(change) > sum * (OT_EPSILON / 2)) {
    n++;
    OT_REAL partial = n * (a - n) * ratio;
    ratio = OT_RECIPROCAL((b += 2) + partial);
    sum += change *= -partial * ratio;
  }
  return sum;
}

/* Q for a < 1 and x <= 1, where 1 - P would cancel. The series is summed as one fraction. */
OT_INLINE OT_REAL OT_F(igammac_small)(OT_REAL a, OT_REAL x) {
  OT_REAL term = 1, numerator = 0, denominator = 1;
  OT_ALWAYS_UNROLL
  for (int n = 1; n < OT_PICK(11, 19); n++) {
    term *= x * OT_K(-1.0 / n);
    numerator = OT_FMA(numerator, a + OT_K(n), term * denominator);
    denominator *= a + OT_K(n);
  }
  OT_REAL excess = OT_F(portable_expm1)(OT_FMA(a, OT_F(log_positive)(x), -OT_F(lgamma1p)(a)));
  return -excess - (1 + excess) * a * numerator * OT_RECIPROCAL(denominator);
}

/* Near x = a the sums take about sqrt(a) terms, so a large a goes to Temme's uniform expansion. */
OT_INLINE bool OT_F(is_transitional)(OT_REAL a, OT_REAL x) {
  return a >= 100 && OT_ABS(x - a) < OT_K(0.4) * a;
}

OT_INLINE bool OT_F(are_finite_and_positive)(OT_REAL a, OT_REAL x) {
  return a > 0 && x > 0 && a < OT_K(OT_INFINITY) && x < OT_K(OT_INFINITY);
}

/* Q if `upper`, else P. */
OT_INLINE OT_REAL OT_F(incomplete_gamma)(OT_REAL a, OT_REAL x, bool upper) {
  if (!OT_F(are_finite_and_positive)(a, x))
    return a >= 0 && x >= 0 && a != x ? OT_K((x > a) != upper) : OT_K(OT_NAN);
  if (OT_F(is_transitional)(a, x))
    return (OT_REAL)ot_temme_tail((double)a, (double)x, upper);
  if (upper && a < 1 && x <= 1)
    return OT_F(igammac_small)(a, x);
  OT_REAL weight = OT_F(gamma_weight)(a, x);
  /* The series is the quicker, and P has no cancellation to avoid. */
  bool by_series = x <= 1 || x <= (upper ? a : a + 16);
  OT_REAL direct = weight * (by_series ? OT_F(gamma_series)(a, x) : a * OT_F(gamma_fraction)(a, x));
  return by_series == upper ? 1 - direct : direct < 1 ? direct : 1;
}

OT_INLINE OT_REAL OT_F(igamma)(OT_REAL a, OT_REAL x) { return OT_F(incomplete_gamma)(a, x, false); }
OT_INLINE OT_REAL OT_F(igammac)(OT_REAL a, OT_REAL x) { return OT_F(incomplete_gamma)(a, x, true); }

/* -a (dP/da) / (x dP/dx). Each branch is the derivative of the matching one above. */
OT_INLINE double OT_F(relative_drift)(OT_REAL a, OT_REAL x) {
  if (OT_F(is_transitional)(a, x))
    return ot_temme_drift((double)a, (double)x);
  bool by_series = x <= 1 || x <= a;
  OT_REAL b = x - a + 1, ratio = 1 / b, ratio_der = ratio * ratio, n = 0;
  OT_REAL term = by_series ? 1 : ratio, term_der = by_series ? 0 : ratio_der;
  OT_REAL sum = term, sum_der = term_der;
  do {
    n++;
    OT_REAL pull = n * (a - n), partial = pull * ratio;
    OT_REAL partial_der = OT_FMA(pull, ratio_der, n * ratio);
    ratio = OT_RECIPROCAL((by_series ? a + n : (b += 2) + partial) / 4) / 4; /* for the largest a */
    OT_REAL factor = (by_series ? x : -partial) * ratio;
    OT_REAL slope = by_series ? -ratio : OT_FMA(-partial_der, ratio, ratio);
    ratio_der = slope * ratio;
    OT_REAL factor_der = OT_FMA(factor, slope, by_series ? 0 : -partial_der * ratio);
    sum_der += term_der = OT_FMA(term_der, factor, term * factor_der);
    sum += term *= factor;
  } while (OT_ABS(term) > sum * (OT_EPSILON / 8) ||
           OT_ABS(term_der) > OT_ABS(sum_der) * (OT_EPSILON / 8));
  double slope = ot_log_positive_f64((double)x) - ot_digamma_positive_f64((double)a + 1);
  double drift = __builtin_fma(slope, (double)sum, (double)sum_der);
  return by_series ? -drift : __builtin_fma(drift, (double)a, (double)sum);
}

/* How a gamma(a) sample x moves with a, at a fixed quantile. */
OT_INLINE OT_REAL OT_F(gamma_sample_der_alpha)(OT_REAL a, OT_REAL x) {
  if (!OT_F(are_finite_and_positive)(a, x))
    return a > 0 && x == 0 ? 0 : OT_K(OT_NAN);
  double drift = OT_F(relative_drift)(a, x);
  return (OT_REAL)((x < 1 ? (double)x : drift) / (double)a * (x < 1 ? drift : (double)x));
}

/* dP/da. */
OT_INLINE OT_REAL OT_F(igamma_der_a)(OT_REAL a, OT_REAL x) {
  if (!OT_F(are_finite_and_positive)(a, x))
    return a > 0 && a < OT_K(OT_INFINITY) && x >= 0 ? 0 : OT_K(OT_NAN);
  return (OT_REAL)-OT_F(relative_drift)(a, x) * OT_F(gamma_weight)(a, x);
}
