/* Bessel functions of `order` 0 or 1. Include bessel.h. */

#ifndef OT_BY_ORDER
#define OT_BY_ORDER(fit0, fit1, x) (order ? OT_F(fit_##fit1)(x) : OT_F(fit_##fit0)(x))
#endif

/* I, times exp(-|x|) if it is `scaled`. */
OT_INLINE OT_REAL OT_F(bessel_i)(int order, bool scaled, OT_REAL x) {
  OT_REAL size = OT_ABS(x);
  if (size <= 8)
    return OT_BY_ORDER(i0, i1, x * x) * (order ? x : 1) * (scaled ? OT_F(exp)(-size) : 1);
  OT_REAL root = OT_F(rsqrt)(size), result = OT_BY_ORDER(i0_far, i1_far, root * root) * root;
  /* exp(x) overflows a little before I does. */
  if (!scaled)
    result = result * 256 * OT_F(join_exp)(OT_F(split_exp)(size, -OT_K(0)), -8);
  return order ? OT_COPYSIGN(result, x) : result;
}

/* K, times exp(x) if it is `scaled`. */
OT_INLINE OT_REAL OT_F(bessel_k)(int order, bool scaled, OT_REAL x) {
  OT_REAL result;
  if (x <= 1) {
    OT_REAL singular = OT_F(log_positive)(x) * OT_BY_ORDER(i0_small, i1_small, x * x);
    OT_REAL regular = OT_BY_ORDER(k0, k1, x * x);
    result = order ? OT_FMA(singular, x, regular / x) : regular - singular;
  } else {
    OT_REAL root = OT_F(rsqrt)(x);
    result = OT_BY_ORDER(k0_far, k1_far, root) * root;
  }
  if (scaled == (x <= 1))
    result *= OT_F(exp)(scaled ? x : -x);
  return x > 0 ? result : x == 0 ? OT_K(OT_INFINITY) : OT_K(OT_NAN);
}

/* J, or Y if `second_kind`. */
OT_INLINE OT_REAL OT_F(bessel_jy)(int order, bool second_kind, OT_REAL x) {
  if (second_kind && !(x > 0))
    return x == 0 ? -OT_K(OT_INFINITY) : OT_K(OT_NAN);
  OT_REAL size = OT_ABS(x);
  if (size <= 4) {
    OT_REAL j = OT_BY_ORDER(j0, j1, x * x) * (order ? x : 1);
    if (!second_kind)
      return j;
    OT_REAL at_zero = order ? OT_K(-2 / OT_PI) / x : OT_K(-0.07380429510868722527);
    OT_REAL regular = OT_FMA(OT_BY_ORDER(y0, y1, x * x), order ? x : x * x, at_zero);
    return OT_FMA(OT_K(2 / OT_PI) * OT_F(log_positive)(x), j, regular);
  }
  /* The phase is x less an odd multiple of pi / 4. Subtracting that would lose the digits of x. */
  OT_F(phase) phase = OT_F(sincos)(size);
  OT_REAL sum = phase.sine + phase.cosine, difference = phase.sine - phase.cosine;
  int quarters = order + second_kind;
  OT_REAL along = quarters == 0 ? sum : quarters == 1 ? difference : -sum;
  OT_REAL across = quarters == 0 ? difference : quarters == 1 ? -sum : -difference;
  OT_REAL root = OT_F(rsqrt)(size), inverse = root * root, square = inverse * inverse;
  OT_REAL p = OT_BY_ORDER(p0, p1, square), q = OT_BY_ORDER(q0, q1, square) * inverse;
  OT_REAL result = OT_FMA(p, along, -q * across) * root;
  return order && x < 0 ? -result : result;
}
