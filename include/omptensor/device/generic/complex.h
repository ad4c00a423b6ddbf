/* Complex functions, with the branch cuts and the special values of C. Include complex.h. */

typedef struct {
  OT_REAL re, im;
} OT_COMPLEX;

OT_INLINE OT_COMPLEX OT_C(times_i)(OT_COMPLEX z) { return (OT_COMPLEX){-z.im, z.re}; }
OT_INLINE OT_COMPLEX OT_C(over_i)(OT_COMPLEX z) { return (OT_COMPLEX){z.im, -z.re}; }

OT_INLINE OT_COMPLEX OT_C(scaled)(OT_COMPLEX z, OT_REAL scale) {
  return (OT_COMPLEX){z.re * scale, z.im * scale};
}

OT_INLINE bool OT_C(isinf)(OT_COMPLEX z) { return __builtin_isinf(z.re) || __builtin_isinf(z.im); }

/* |re| + |im|, which is quicker than |z| and near enough to choose a method by. */
OT_INLINE OT_REAL OT_C(size)(OT_COMPLEX z) { return OT_ABS(z.re) + OT_ABS(z.im); }

OT_INLINE OT_REAL OT_C(norm)(OT_COMPLEX z) { return OT_FMA(z.re, z.re, z.im * z.im); }

/* a * b + c * d, to within an ulp or so even when it cancels. */
OT_INLINE OT_REAL OT_F(sum_of_products)(OT_REAL a, OT_REAL b, OT_REAL c, OT_REAL d) {
  OT_REAL second = c * d, rounded = OT_FMA(a, b, second);
  return __builtin_isfinite(rounded) ? rounded + OT_FMA(c, d, -second) : rounded;
}

OT_INLINE OT_REAL OT_F(add_product)(OT_REAL a, OT_REAL b, OT_REAL c, bool is_fused) {
  return is_fused ? OT_FMA(a, b, c) : a * b + c;
}

/* a b + c, by the plain formula. `is_fused` is a constant. */
OT_INLINE OT_COMPLEX OT_C(add_product)(OT_COMPLEX a, OT_COMPLEX b, OT_COMPLEX c, bool is_fused) {
  return (OT_COMPLEX){
      OT_F(add_product)(-a.im, b.im, OT_F(add_product)(a.re, b.re, c.re, is_fused), is_fused),
      OT_F(add_product)(a.im, b.re, OT_F(add_product)(a.re, b.im, c.im, is_fused), is_fused)};
}

/* Adding -0 changes no number, and costs nothing. */
OT_INLINE OT_COMPLEX OT_C(multiply)(OT_COMPLEX a, OT_COMPLEX b) {
  return OT_C(add_product)(a, b, (OT_COMPLEX){OT_K(-0.0), OT_K(-0.0)}, false);
}

OT_INLINE OT_REAL OT_C(abs)(OT_COMPLEX z) { return OT_F(hypot)(z.re, z.im); }

OT_INLINE OT_COMPLEX OT_C(divide)(OT_COMPLEX a, OT_COMPLEX b) {
  OT_F(scale) of_a = OT_F(safe_scale)(a.re, a.im), of_b = OT_F(safe_scale)(b.re, b.im);
  OT_COMPLEX x = OT_C(scaled)(a, of_a.factor), y = OT_C(scaled)(b, of_b.factor);
  OT_REAL first = of_a.factor == of_b.factor ? 1 : of_b.factor;
  OT_REAL second = of_a.factor == of_b.factor ? 1 : of_a.inverse;
  if (OT_C(isinf)(b)) {
    y = (OT_COMPLEX){OT_COPYSIGN(OT_K(__builtin_isinf(b.re) != 0), b.re),
                     OT_COPYSIGN(OT_K(__builtin_isinf(b.im) != 0), b.im)};
    first = 0;
  }
  OT_REAL norm = OT_C(norm)(y);
  OT_COMPLEX quotient = {OT_F(sum_of_products)(x.re, y.re, x.im, y.im) / norm * first * second,
                         OT_F(sum_of_products)(x.im, y.re, -x.re, y.im) / norm * first * second};
  return norm == 0 ? OT_C(scaled)(a, OT_K(OT_INFINITY)) : quotient;
}

/* z / |z|, or 0. */
OT_INLINE OT_COMPLEX OT_C(sign)(OT_COMPLEX z) {
  z = OT_C(scaled)(z, OT_F(safe_scale)(z.re, z.im).factor);
  OT_REAL size = OT_SQRT(OT_C(norm)(z));
  return size == 0 ? (OT_COMPLEX){0, 0} : (OT_COMPLEX){z.re / size, z.im / size};
}

/* The root of a scale's factor. */
OT_INLINE OT_REAL OT_F(root_of_factor)(OT_REAL factor) {
  const OT_REAL step = OT_PICK(0x1p50F, 0x1p320);
  return factor > 1 ? step : factor < 1 ? 1 / step : 1;
}

OT_INLINE OT_COMPLEX OT_C(sqrt)(OT_COMPLEX z) {
  OT_F(scale) scale = OT_F(safe_scale)(z.re, z.im);
  OT_COMPLEX w = OT_C(scaled)(z, scale.factor);
  OT_REAL large = OT_SQRT((OT_SQRT(OT_C(norm)(w)) + OT_ABS(w.re)) / 2);
  large = OT_C(isinf)(z) ? OT_K(OT_INFINITY) : large * OT_F(root_of_factor)(scale.inverse);
  OT_REAL small = large == 0 || __builtin_isinf(z.im) ? large : OT_ABS(z.im) / (2 * large);
  return (OT_COMPLEX){z.re < 0 ? small : large, OT_COPYSIGN(z.re < 0 ? large : small, z.im)};
}

/* An estimate, corrected by a step of Newton's iteration: w (1 + (1 - z w^2) / 2). */
OT_INLINE OT_COMPLEX OT_C(rsqrt)(OT_COMPLEX z) {
  OT_REAL factor = OT_F(safe_scale)(z.re, z.im).factor;
  OT_REAL x = OT_ABS(z.re) * factor, y = OT_ABS(z.im) * factor, norm = OT_FMA(x, x, y * y);
  OT_REAL over_size = OT_F(rsqrt)(norm), sum = OT_FMA(norm, over_size, x);
  OT_REAL common = OT_F(rsqrt)(2 * sum) * over_size, large = sum * common, small = y * common;
  OT_COMPLEX once = {OT_FMA(x, large, y * small), OT_FMA(y, large, -x * small)};
  OT_REAL along = OT_FMA(-once.re, large, OT_FMA(-once.im, small, 1)) / 2;
  OT_REAL across = OT_FMA(once.re, small, -once.im * large) / 2;
  OT_COMPLEX w = {large + OT_FMA(large, along, small * across),
                  small + OT_FMA(small, along, -large * across)};
  w = OT_C(isinf)(z) ? (OT_COMPLEX){0, 0} : OT_C(scaled)(w, OT_F(root_of_factor)(factor));
  if (norm == 0)
    return (OT_COMPLEX){OT_K(OT_INFINITY), OT_K(OT_NAN)};
  return (OT_COMPLEX){z.re < 0 ? w.im : w.re, OT_COPYSIGN(z.re < 0 ? w.re : w.im, -z.im)};
}

/* log |z|, given |z|^2 - 1, whose digits count where it is small. */
OT_INLINE OT_REAL OT_C(log_size)(OT_COMPLEX z, OT_REAL excess) {
  OT_F(scale) scale = OT_F(safe_scale)(z.re, z.im);
  OT_REAL norm = OT_C(norm)(OT_C(scaled)(z, scale.factor));
  OT_F(logarithm) parts = OT_F(split_normal)(norm), near = OT_F(split_one_plus)(excess);
  parts.n -= 2 * scale.exponent;
  parts = excess > OT_K(-0.6) && excess < 3 ? near : parts;
  return OT_C(isinf)(z) ? OT_K(OT_INFINITY) : OT_F(with_log_edges)(norm, OT_F(join_log)(parts) / 2);
}

/* |z|^2 - 1. */
OT_INLINE OT_REAL OT_C(excess)(OT_COMPLEX z) {
  bool is_steep = OT_ABS(z.im) > OT_ABS(z.re);
  OT_REAL large = is_steep ? z.im : z.re, small = is_steep ? z.re : z.im, square = large * large;
  return OT_FMA(small, small, square - 1) + OT_FMA(large, large, -square);
}

OT_INLINE OT_REAL OT_C(log_abs)(OT_COMPLEX z) { return OT_C(log_size)(z, OT_C(excess)(z)); }

OT_INLINE OT_COMPLEX OT_C(log)(OT_COMPLEX z) {
  return (OT_COMPLEX){OT_C(log_abs)(z), OT_F(portable_atan2)(z.im, z.re)};
}

OT_INLINE OT_COMPLEX OT_C(log1p)(OT_COMPLEX z) {
  OT_COMPLEX sum = {1 + z.re, z.im};
  OT_REAL excess = OT_FMA(z.im, z.im, OT_FMA(z.re, z.re, 2 * z.re));
  return (OT_COMPLEX){OT_C(log_size)(sum, excess), OT_F(portable_atan2)(sum.im, sum.re)};
}

/* (cos(angle) of_cosine, sin(angle) of_sine) times `root` squared, which alone might overflow. An
   exact zero stays zero, and an infinity infinite, whatever it is multiplied by. */
OT_INLINE OT_COMPLEX OT_C(turn)(OT_REAL of_cosine, OT_REAL of_sine, OT_REAL root, OT_REAL angle,
                                OT_F(phase) phase) {
  bool lost = !__builtin_isfinite(angle);
  OT_REAL re = lost && (of_cosine == 0 || __builtin_isinf(root)) ? 1 : phase.cosine;
  OT_REAL im = lost && of_sine == 0 ? 1 : phase.sine;
  return (OT_COMPLEX){of_cosine * re * root * root,
                      angle == 0 ? angle * OT_COPYSIGN(1, of_sine) : of_sine * root * im * root};
}

/* exp(z), given the phase of its imaginary part. */
OT_INLINE OT_COMPLEX OT_C(exp_with_phase)(OT_COMPLEX z, OT_F(phase) phase) {
  bool large = z.re > OT_PICK(88.5F, 709.5);
  OT_REAL size = OT_F(portable_exp)(large ? z.re / 2 : z.re);
  size = !__builtin_isfinite(z.im) && __builtin_isfinite(z.re) ? OT_K(OT_NAN) : size;
  return OT_C(turn)(large ? 1 : size, large ? 1 : size, large ? size : 1, z.im, phase);
}

OT_INLINE OT_COMPLEX OT_C(exp)(OT_COMPLEX z) { return OT_C(exp_with_phase)(z, OT_F(sincos)(z.im)); }

/* Near zero, cos(y) - 1 comes from the sine. */
OT_INLINE OT_COMPLEX OT_C(expm1)(OT_COMPLEX z) {
  OT_F(phase) phase = OT_F(sincos)(z.im);
  OT_COMPLEX result = OT_C(exp_with_phase)(z, phase);
  OT_REAL versine = phase.cosine > OT_K(0.5)
                        ? phase.sine * phase.sine * OT_RECIPROCAL(1 + phase.cosine)
                        : 1 - phase.cosine;
  OT_REAL near = OT_FMA(OT_F(portable_expm1)(z.re), phase.cosine, -versine);
  return (OT_COMPLEX){OT_ABS(z.re) < 2 ? near : result.re - 1, result.im};
}

/* cosh(z) if `even`, else sinh(z). */
OT_INLINE OT_COMPLEX OT_C(hyperbolic)(OT_COMPLEX z, bool even) {
  OT_F(phase) growth = OT_F(sinhcosh)(z.re);
  OT_REAL sine = growth.sine, cosine = growth.cosine, root = 1;
  if (__builtin_expect(__builtin_isinf(cosine), 0) &&
      (__builtin_isfinite(z.im) || __builtin_isinf(z.re))) {
    sine = OT_COPYSIGN(OT_K(0.5), z.re);
    cosine = OT_K(0.5);
    root = OT_F(portable_exp)(OT_ABS(z.re) / 2);
  }
  return OT_C(turn)(even ? cosine : sine, even ? sine : cosine, root, z.im, OT_F(sincos)(z.im));
}

/* a b / (c^2 + d^2), all but correctly rounded, for moderate sizes. */
OT_INLINE OT_REAL OT_F(product_over_norm)(OT_REAL a, OT_REAL b, OT_REAL c, OT_REAL d) {
  OT_REAL first = c * c, second = d * d, norm = first + second, inverse = OT_RECIPROCAL(norm);
  OT_REAL lost = OT_F(lost_in_sum)(first, second) + OT_FMA(c, c, -first) + OT_FMA(d, d, -second);
  OT_REAL product = a * b, quotient = product * inverse;
  OT_REAL rest = OT_FMA(-quotient, norm, product) + OT_FMA(-quotient, lost, OT_FMA(a, b, -product));
  return OT_FMA(rest, inverse, quotient);
}

/* (sinh(x) cosh(x), sin(y) cos(y)) / (sinh(x)^2 + cos(y)^2). */
OT_INLINE OT_COMPLEX OT_C(tanh)(OT_COMPLEX z) {
  OT_F(phase) phase = OT_F(sincos)(z.im), growth = OT_F(sinhcosh)(z.re);
  OT_REAL across = phase.sine * phase.cosine;
  OT_COMPLEX result = {
      OT_F(product_over_norm)(growth.sine, growth.cosine, growth.sine, phase.cosine),
      OT_F(product_over_norm)(phase.sine, phase.cosine, growth.sine, phase.cosine)};
  if (__builtin_expect(OT_ABS(z.re) > 22 && across == across, 0))
    return (OT_COMPLEX){OT_COPYSIGN(1, z.re), 4 * across * OT_F(portable_exp)(-2 * OT_ABS(z.re))};
  if (__builtin_isinf(z.re))
    return (OT_COMPLEX){OT_COPYSIGN(1, z.re), 0};
  return (OT_COMPLEX){z.re == 0 ? z.re : result.re, z.im == 0 ? z.im : result.im};
}

/* acos(z) if `of_cosine`, else asin(z). With `mean` as half of |z + 1| + |z - 1|, the real part of
   asin is asin(x / mean), and the other acosh(mean). As in Hull, Fairgrieve and Tang (1997), mean -
   1 and mean - x are sums of positive terms: one is `wide`, and the other y^2 times `narrow`. */
OT_INLINE OT_COMPLEX OT_C(arc)(OT_COMPLEX z, bool of_cosine) {
  OT_REAL x = OT_ABS(z.re), y = OT_ABS(z.im), across, height;
  if (__builtin_expect(!(x < 1 / OT_EPSILON && y < 1 / OT_EPSILON), 0)) {
    height = OT_C(log_size)(z, 4) + OT_K(OT_LN2);
    across = x == 0 ? 1 : y;
  } else {
    OT_REAL gap = OT_ABS(1 - x), far = OT_SQRT(OT_C(norm)((OT_COMPLEX){1 + x, y}));
    OT_REAL near = gap == 0 ? y : OT_SQRT(OT_C(norm)((OT_COMPLEX){gap, y}));
    OT_REAL mean = (far + near) / 2, over_far = OT_RECIPROCAL(far + (1 + x));
    OT_REAL twice_wide = OT_FMA(y * y, over_far, near + gap);
    OT_REAL narrow = (over_far + OT_RECIPROCAL(gap == 0 ? 1 : near + gap)) / 2;
    bool is_inside = x < 1;
    OT_REAL of_wide = OT_SQRT(twice_wide * ((mean + (is_inside ? x : 1)) / 2));
    OT_REAL of_narrow = gap == 0 ? of_wide : y * OT_SQRT(narrow * (mean + (is_inside ? 1 : x)));
    OT_REAL excess = is_inside ? OT_FMA(y * y, narrow, of_narrow) : twice_wide / 2 + of_wide;
    across = is_inside ? of_wide : of_narrow;
    height = OT_F(join_log)(OT_F(split_one_plus)(excess));
  }
  return (OT_COMPLEX){OT_F(portable_atan2)(of_cosine ? across : z.re, of_cosine ? z.re : across),
                      OT_COPYSIGN(height, of_cosine ? -z.im : z.im)};
}

OT_INLINE OT_COMPLEX OT_C(atanh)(OT_COMPLEX z) {
  const OT_REAL large = OT_PICK(0x1p30F, 0x1p60);
  OT_REAL x = OT_ABS(z.re), y = OT_ABS(z.im);
  OT_REAL re = x == 0 ? 0 : OT_F(portable_log1p)(4 * x / OT_C(norm)((OT_COMPLEX){1 - x, y})) / 4;
  OT_REAL im = OT_F(portable_atan2)(2 * y, 0 - OT_C(excess)(z)) / 2;
  if (__builtin_expect(x > large || y > large, 0)) {
    OT_REAL size = OT_F(portable_hypot)(x, y);
    re = __builtin_isinf(size) ? 0 : x / size / size;
    im = y != y || size != size ? OT_K(OT_NAN) : OT_K(OT_PI / 2);
  } else if (__builtin_expect(x == 1 && y < 1 / large, 0)) {
    re = (OT_K(OT_LN2) - OT_F(portable_log)(y)) / 2;
  }
  return (OT_COMPLEX){OT_COPYSIGN(re, z.re), OT_COPYSIGN(im, z.im)};
}

/* exp(b log(a)), whose error grows with |b log(a)|. A small whole power is multiplied out. */
OT_INLINE OT_COMPLEX OT_C(pow)(OT_COMPLEX a, OT_COMPLEX b) {
  if (b.im == 0 && b.re >= 0 && b.re <= 4 && OT_F(fraction)(b.re) == 0) {
    OT_COMPLEX product = b.re != 0 ? a : (OT_COMPLEX){1, 0};
    OT_ALWAYS_UNROLL
    for (int k = 1; k < 4; k++)
      product = OT_K(k) < b.re ? OT_C(multiply)(product, a) : product;
    return product;
  }
  if (a.re == 0 && a.im == 0)
    return b.re > 0 ? (OT_COMPLEX){0, 0} : (OT_COMPLEX){OT_K(OT_NAN), OT_K(OT_NAN)};
  OT_COMPLEX logarithm = OT_C(log)(a);
  return OT_C(exp)((OT_COMPLEX){OT_FMA(b.re, logarithm.re, -b.im * logarithm.im),
                                OT_FMA(b.re, logarithm.im, b.im * logarithm.re)});
}
