/* Exponentials, logarithms, powers and the hyperbolic functions, with no call and no loop, so that
   a loop over them is vectorised. Include math.h. */

#ifndef OT_LN2_LOW
/* What log(2) has beyond this precision. */
#define OT_LN2_LOW OT_PICK(-0x1.05c61p-29F, 0x1.abc9e3b39803fp-56)
#endif

/* 2^n (1 + excess), with n + OT_BIAS in the low bits of `exponent`. */
typedef struct {
  OT_WORD exponent;
  OT_REAL excess;
} OT_F(exponential);

/* exp(x + tail), where `tail` is tiny. */
OT_INLINE OT_F(exponential) OT_F(split_exp)(OT_REAL x, OT_REAL tail) {
  x = OT_F(at_least)(OT_F(at_most)(x, OT_PICK(110, 760)), OT_PICK(-110, -760));
  OT_REAL rounded = OT_FMA(x, OT_K(1 / OT_LN2), OT_ROUNDER + OT_BIAS);
  OT_REAL n = rounded - (OT_ROUNDER + OT_BIAS);
  OT_REAL high = OT_FMA(n, -OT_K(OT_LN2), x), low = OT_FMA(n, -OT_LN2_LOW, tail), rest = high + low;
  return (OT_F(exponential)){OT_BITS(rounded),
                             high + OT_FMA(rest * rest, OT_F(fit_expm1)(rest), low)};
}

/* Its value, times 2^shift. Two factors reach the subnormals. */
OT_INLINE OT_REAL OT_F(join_exp)(OT_F(exponential) e, int shift) {
  OT_WORD both = e.exponent + (OT_WORD)(OT_BIAS + shift), half = both / 2;
  OT_REAL first = OT_OF_BITS(half << OT_FRACTION_BITS);
  return OT_FMA(e.excess, first, first) * OT_OF_BITS((both - half) << OT_FRACTION_BITS);
}

OT_INLINE OT_REAL OT_F(exp_of_sum)(OT_REAL x, OT_REAL tail) {
  return OT_F(join_exp)(OT_F(split_exp)(x, tail), 0);
}

OT_INLINE OT_REAL OT_F(portable_exp)(OT_REAL x) { return OT_F(exp_of_sum)(x, -OT_K(0)); }

OT_INLINE OT_REAL OT_F(portable_expm1)(OT_REAL x) {
  OT_F(exponential) e = OT_F(split_exp)(OT_F(at_least)(x, -50), -OT_K(0));
  OT_REAL power = OT_OF_BITS(e.exponent << OT_FRACTION_BITS);
  return x > 50 ? OT_F(join_exp)(e, 0) : OT_FMA(e.excess, power, power - 1);
}

/* expm1(x) for |x| < 50, with a relative error in exp(x) that grows as x does. That is hidden in a
   function which tends to 1. */
OT_INLINE OT_REAL OT_F(rough_expm1)(OT_REAL x) {
  OT_REAL rounded = OT_FMA(x, OT_K(1 / OT_LN2), OT_ROUNDER + OT_BIAS);
  OT_REAL power = OT_OF_BITS(OT_BITS(rounded) << OT_FRACTION_BITS);
  OT_REAL rest = OT_FMA(rounded - (OT_ROUNDER + OT_BIAS), -OT_K(OT_LN2), x);
  return OT_FMA(OT_FMA(rest * rest, OT_F(fit_expm1)(rest), rest), power, power - 1);
}

OT_INLINE OT_REAL OT_F(portable_tanh)(OT_REAL x) {
  OT_REAL excess = OT_F(rough_expm1)(OT_F(at_most)(OT_ABS(x + x), 40));
  return OT_COPYSIGN(excess / (excess + 2), x);
}

typedef struct {
  OT_REAL sine, cosine;
} OT_F(phase);

OT_INLINE OT_F(phase) OT_F(sinhcosh)(OT_REAL x) {
  OT_REAL up = OT_F(join_exp)(OT_F(split_exp)(OT_ABS(x), -OT_K(0)), -1), down = OT_K(0.25) / up;
  OT_REAL near = OT_FMA(x * x * x, OT_F(fit_sinh)(x * x), x), far = OT_COPYSIGN(up - down, x);
  return (OT_F(phase)){OT_ABS(x) < 1 ? near : far, up + down};
}

OT_INLINE OT_REAL OT_F(portable_sinh)(OT_REAL x) { return OT_F(sinhcosh)(x).sine; }
OT_INLINE OT_REAL OT_F(portable_cosh)(OT_REAL x) { return OT_F(sinhcosh)(x).cosine; }

/* 2^n (1 + excess), with 1 + excess within a factor of sqrt(2) of 1. */
typedef struct {
  OT_REAL n, excess;
} OT_F(logarithm);

OT_INLINE OT_WORD OT_F(nearest_exponent)(OT_REAL x) {
  return (OT_BITS(x) + (OT_BITS(1) - OT_BITS(0.70710678118654752440))) >> OT_FRACTION_BITS;
}

/* For a normal x > 0. */
OT_INLINE OT_F(logarithm) OT_F(split_normal)(OT_REAL x) {
  OT_WORD exponent = OT_F(nearest_exponent)(x);
  return (OT_F(logarithm)){OT_OF_BITS(exponent | OT_BITS(OT_ROUNDER)) - (OT_ROUNDER + OT_BIAS),
                           OT_OF_BITS(OT_BITS(x) - (exponent << OT_FRACTION_BITS) + OT_BITS(1)) -
                               1};
}

/* For a finite x > 0. */
OT_INLINE OT_F(logarithm) OT_F(split_positive)(OT_REAL x) {
  bool is_tiny = x < OT_PICK(0x1p-126F, 0x1p-1022);
  OT_F(logarithm) parts = OT_F(split_normal)(is_tiny ? x * OT_K(0x1p54) : x);
  return (OT_F(logarithm)){is_tiny ? parts.n - 54 : parts.n, parts.excess};
}

/* Splits 1 + x, for a finite x > -1, and keeps the digits that the sum loses. */
OT_INLINE OT_F(logarithm) OT_F(split_one_plus)(OT_REAL x) {
  OT_F(logarithm) parts = OT_F(split_normal)(1 + x);
  OT_REAL inverse = OT_OF_BITS((2 * OT_BIAS - OT_F(nearest_exponent)(1 + x)) << OT_FRACTION_BITS);
  parts.excess = x > 1 / OT_EPSILON ? parts.excess : OT_FMA(x, inverse, inverse - 1);
  return parts;
}

/* log(1 + excess) - excess, as log(1 + excess) is 2 atanh(s). */
OT_INLINE OT_REAL OT_F(log_correction)(OT_REAL excess) {
  OT_REAL s = excess * OT_RECIPROCAL(2 + excess), square = s * s;
  return s * OT_FMA(OT_F(fit_atanh)(square), square + square, -excess);
}

OT_INLINE OT_REAL OT_F(join_log)(OT_F(logarithm) parts) {
  OT_REAL small = OT_FMA(parts.n, OT_LN2_LOW, OT_F(log_correction)(parts.excess));
  return OT_FMA(parts.n, OT_K(OT_LN2), parts.excess + small);
}

/* For a finite x > 0, subnormals included. */
OT_INLINE OT_REAL OT_F(log_positive)(OT_REAL x) { return OT_F(join_log)(OT_F(split_positive)(x)); }

/* `logarithm`, if x is finite and positive. */
OT_INLINE OT_REAL OT_F(with_log_edges)(OT_REAL x, OT_REAL logarithm) {
  OT_REAL at_edge = x == 0 ? -OT_K(OT_INFINITY) : x < 0 ? OT_K(OT_NAN) : x;
  return x > 0 && x < OT_K(OT_INFINITY) ? logarithm : at_edge;
}

OT_INLINE OT_REAL OT_F(portable_log)(OT_REAL x) {
  return OT_F(with_log_edges)(x, OT_F(log_positive)(x));
}

OT_INLINE OT_REAL OT_F(portable_log1p)(OT_REAL x) {
  return OT_F(with_log_edges)(1 + x, OT_F(join_log)(OT_F(split_one_plus)(x)));
}

OT_INLINE OT_REAL OT_F(portable_log2)(OT_REAL x) {
  OT_F(logarithm) parts = OT_F(split_positive)(x);
  OT_REAL rest = parts.excess + OT_F(log_correction)(parts.excess);
  return OT_F(with_log_edges)(x, OT_FMA(rest, OT_K(1 / OT_LN2), parts.n));
}

/* log10(2) is in two parts, so that a power of ten gives a whole number. */
OT_INLINE OT_REAL OT_F(portable_log10)(OT_REAL x) {
  const OT_REAL of_e = OT_K(0.43429448190325182765), of_two = OT_K(0.30102999566398119521),
                of_two_low = OT_PICK(-1.432098883e-8F, -2.8037281277851704e-18);
  OT_F(logarithm) parts = OT_F(split_positive)(x);
  OT_REAL small = OT_FMA(OT_F(log_correction)(parts.excess), of_e, parts.n * of_two_low);
  return OT_F(with_log_edges)(x, OT_FMA(parts.n, of_two, OT_FMA(parts.excess, of_e, small)));
}

/* log1p(excess), or log(2 size) where the squares in `excess` might have overflowed. */
OT_INLINE OT_REAL OT_F(hyperbolic_angle)(OT_REAL size, OT_REAL excess) {
  bool is_large = size > 1 / OT_EPSILON;
  OT_F(logarithm) parts = OT_F(split_one_plus)(is_large ? size : excess);
  parts.n += is_large ? OT_K(1) : 0;
  return size < OT_K(OT_INFINITY) ? OT_F(join_log)(parts) : size;
}

OT_INLINE OT_REAL OT_F(portable_asinh)(OT_REAL x) {
  OT_REAL size = OT_ABS(x), excess = OT_FMA(size, size / (1 + OT_SQRT(OT_FMA(x, x, 1))), size);
  return OT_COPYSIGN(OT_F(hyperbolic_angle)(size, excess), x);
}

OT_INLINE OT_REAL OT_F(portable_acosh)(OT_REAL x) {
  OT_REAL angle = OT_F(hyperbolic_angle)(x, x - 1 + OT_SQRT(OT_FMA(x, x, -1)));
  return x < 1 ? OT_K(OT_NAN) : angle;
}

OT_INLINE OT_REAL OT_F(portable_atanh)(OT_REAL x) {
  OT_REAL size = OT_ABS(x), twice = OT_F(portable_log1p)((size + size) / (1 - size));
  return size > 1 ? OT_K(OT_NAN) : OT_COPYSIGN(twice / 2, x);
}

/* x^y for x >= 0, except 0^0, inf^0 and 1^inf. It has the range of f64. The logarithm needs ten
   more bits than the result. */
OT_INLINE double OT_F(wide_pow)(OT_REAL x, OT_REAL y) {
#if OT_PICK(1, 0)
  double wide = (double)x, logarithm = ot_join_log_f64(ot_split_normal_f64(wide));
  return ot_portable_exp_f64((double)y * ot_with_log_edges_f64(wide, logarithm));
#else
  ot_logarithm_f64 parts = ot_split_positive_f64(x);
  double f = parts.excess, divisor = 2 + f, inverse = OT_RECIPROCAL(divisor), s = f * inverse;
  double s_low = OT_FMA(-s, 2 - divisor + f, OT_FMA(-s, divisor, f)) * inverse;
  double square = s * s, cube = square * s, third = cube * (1 / 3.0);
  double cube_low = OT_FMA(OT_FMA(s, s, -square), s, OT_FMA(square, s, -cube));
  double low = (OT_FMA(-3, third, cube) + cube_low) * (1 / 3.0);
  low = OT_FMA(s_low, OT_FMA(square, 1 + square, 1), low);
  low = OT_FMA(cube * square, ot_fit_atanh_rest_f64(square), low);
  /* Half the logarithm is n log(2) / 2 + s + third + low. The first constant has 42 bits. */
  double whole = parts.n * 0x1.62e42fefa38p-2, near = s + third, high = whole + near;
  low += OT_FMA(parts.n, 0x1.ef35793c7673p-46, (s - near + third) + (whole - high + near));
  double sum = high + low, logarithm = ot_with_log_edges_f64(x, 2 * sum), product = y * logarithm;
  double tail = OT_FMA(y, 2 * (high - sum + low), OT_FMA(y, logarithm, -product));
  return ot_exp_of_sum_f64(product, OT_ABS(product) < 1000 ? tail : 0);
#endif
}

OT_INLINE OT_REAL OT_F(portable_pow)(OT_REAL x, OT_REAL y) {
  OT_REAL size = (OT_REAL)OT_F(wide_pow)(OT_ABS(x), y);
  bool is_whole = OT_RINT(y) == y, is_odd = is_whole && OT_RINT(y / 2) != y / 2;
  bool is_one = y == 0 || x == 1 || (x == -1 && __builtin_isinf(y));
  bool is_complex = x < 0 && x > -OT_K(OT_INFINITY) && !is_whole;
  return is_one ? 1 : is_complex ? OT_K(OT_NAN) : is_odd ? OT_COPYSIGN(size, x) : size;
}
