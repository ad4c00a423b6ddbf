/* The error function and its relatives. Include erf.h. */

OT_INLINE OT_REAL OT_F(erf)(OT_REAL x) {
  OT_REAL size = OT_F(at_most)(OT_ABS(x), OT_PICK(4, 6));
  return OT_COPYSIGN(OT_F(rough_expm1)(OT_FMA(-size, OT_F(fit_erf)(size), -size)), x);
}

/* The rounding error of x^2 would be magnified by exp, so it is put back. */
OT_INLINE OT_REAL OT_F(erfc)(OT_REAL x) {
  OT_REAL size = OT_F(at_most)(OT_ABS(x), OT_PICK(12, 28)), square = size * size;
  OT_REAL inverse = OT_RECIPROCAL(size + 4), scaled = OT_F(fit_erfc)(size * inverse) * inverse;
  OT_REAL tail = scaled * OT_F(exp_of_sum)(-square, OT_FMA(-size, size, square));
  return x == 0 ? 1 : x < 0 ? 2 - tail : tail;
}

/* -log(1 - x^2), from a normal 1 - |x|. Only its absolute error counts. */
OT_INLINE OT_REAL OT_F(erfinv_variable)(OT_REAL complement) {
  OT_REAL product = OT_FMA(complement, 1 - complement, complement);
  return OT_PICK((float)-OT_LN2 * ot_fast_log2(product),
                 -ot_join_log_f64(ot_split_normal_f64(product)));
}

/* erfinv(x) / x, where 1 - |x| is at least 1e-10. */
OT_INLINE OT_REAL OT_F(erfinv_quotient)(OT_REAL complement) {
  OT_REAL w = OT_F(erfinv_variable)(complement);
  return __builtin_expect(w > OT_K(6.25), 0) ? OT_F(fit_erfinv_tail)(OT_SQRT(w))
                                             : OT_F(fit_erfinv)(w);
}

/* erfinv(x), given also 1 - |x|, which the caller may know to more digits. */
OT_INLINE OT_REAL OT_F(erfinv_with_complement)(OT_REAL x, OT_REAL complement) {
  if (__builtin_expect(complement > OT_K(1e-10), 1))
    return x * OT_F(erfinv_quotient)(complement);
  OT_REAL w = -OT_F(log_positive)(complement * (2 - complement));
  OT_REAL far = OT_SQRT(w) * OT_F(fit_erfinv_far)(OT_F(join_log)(OT_F(split_normal)(w)));
  return x * (complement > 0 ? far : complement == 0 ? OT_K(OT_INFINITY) : OT_K(OT_NAN));
}

OT_INLINE OT_REAL OT_F(erfinv)(OT_REAL x) { return OT_F(erfinv_with_complement)(x, 1 - OT_ABS(x)); }

/* The inverse of the standard normal distribution function. */
OT_INLINE OT_REAL OT_F(ndtri)(OT_REAL p) {
  return OT_K(OT_SQRT2) * OT_F(erfinv_with_complement)(2 * p - 1, 2 * (p < OT_K(0.5) ? p : 1 - p));
}
