/* Complex functions in f64, with the branch cuts and the special values of C. The devices have no
   cexp or its kin. The inverse functions follow Kahan, "Branch cuts for complex elementary
   functions" (1987). */
#ifndef OMPTENSOR_DEVICE_COMPLEX_H
#define OMPTENSOR_DEVICE_COMPLEX_H

#include <omptensor/device/math.h>

#pragma omp begin declare target

typedef struct {
  double re, im;
} ot_c128;

OT_INLINE ot_c128 ot_times_i(ot_c128 z) { return (ot_c128){-z.im, z.re}; }
OT_INLINE ot_c128 ot_over_i(ot_c128 z) { return (ot_c128){z.im, -z.re}; }

OT_INLINE double ot_larger_part(ot_c128 z) {
  return __builtin_fmax(__builtin_fabs(z.re), __builtin_fabs(z.im));
}

/* A power of two that brings the parts to where their squares neither overflow nor vanish. */
OT_INLINE double ot_safe_scale(ot_c128 z) {
  double size = ot_larger_part(z);
  return size > 0x1p400 ? 0x1p-640 : size < 0x1p-400 ? 0x1p640 : 1;
}

OT_INLINE ot_c128 ot_scaled(ot_c128 z, double scale) {
  return (ot_c128){z.re * scale, z.im * scale};
}

/* a * b + c * d, to within an ulp or so even when it cancels. */
OT_INLINE double ot_sum_of_products(double a, double b, double c, double d) {
  double second = c * d, rounded = __builtin_fma(a, b, second);
  return __builtin_isfinite(rounded) ? rounded + __builtin_fma(c, d, -second) : rounded;
}

OT_INLINE double ot_abs_c128(ot_c128 z) { return hypot(z.re, z.im); }

OT_INLINE ot_c128 ot_divide_c128(ot_c128 a, ot_c128 b) {
  if (b.re == 0 && b.im == 0)
    return ot_scaled(a, OT_INFINITY);
  double a_scale = ot_safe_scale(a), b_scale = ot_safe_scale(b), rescale = 1;
  a = ot_scaled(a, a_scale);
  b = ot_scaled(b, b_scale);
  if (ot_larger_part(b) == OT_INFINITY) {
    b = (ot_c128){__builtin_copysign(__builtin_isinf(b.re), b.re),
                  __builtin_copysign(__builtin_isinf(b.im), b.im)};
    rescale = 0;
  }
  double norm = __builtin_fma(b.re, b.re, b.im * b.im);
  ot_c128 quotient = {ot_sum_of_products(a.re, b.re, a.im, b.im) / norm * rescale,
                      ot_sum_of_products(a.im, b.re, -a.re, b.im) / norm * rescale};
  return a_scale == b_scale ? quotient : ot_scaled(ot_scaled(quotient, b_scale), 1 / a_scale);
}

/* z / |z|, or 0. */
OT_INLINE ot_c128 ot_sign_c128(ot_c128 z) {
  z = ot_scaled(z, ot_safe_scale(z));
  double size = ot_abs_c128(z);
  return size == 0 ? (ot_c128){0, 0} : (ot_c128){z.re / size, z.im / size};
}

OT_INLINE ot_c128 ot_sqrt_c128(ot_c128 z) {
  if (__builtin_isinf(z.im))
    return (ot_c128){OT_INFINITY, z.im};
  double scale = ot_safe_scale(z);
  ot_c128 w = ot_scaled(z, scale);
  double large =
      __builtin_sqrt((ot_abs_c128(w) + __builtin_fabs(w.re)) / 2) / __builtin_sqrt(scale);
  double small = large == 0 ? 0 : __builtin_fabs(z.im) / (2 * large);
  return z.re < 0 ? (ot_c128){small, __builtin_copysign(large, z.im)}
                  : (ot_c128){large, __builtin_copysign(small, z.im)};
}

OT_INLINE double ot_log_abs_c128(ot_c128 z) {
  double large = ot_larger_part(z), scale = ot_safe_scale(z);
  double small = __builtin_fabs(z.re) == large ? z.im : z.re;
  if (large > 0.6 && large < 2)
    return log1p(ot_sum_of_products(large - 1, large + 1, small, small)) / 2;
  return log(ot_abs_c128(ot_scaled(z, scale))) + (scale < 1 ? 640 : scale > 1 ? -640 : 0) * OT_LN2;
}

OT_INLINE ot_c128 ot_log_c128(ot_c128 z) {
  return (ot_c128){ot_log_abs_c128(z), atan2(z.im, z.re)};
}

OT_INLINE ot_c128 ot_log1p_c128(ot_c128 z) {
  ot_c128 result = ot_log_c128((ot_c128){1 + z.re, z.im});
  if (ot_larger_part(z) < 0.5)
    result.re = log1p(2 * z.re + __builtin_fma(z.re, z.re, z.im * z.im)) / 2;
  return result;
}

/* (cos(angle) of_cosine, sin(angle) of_sine) times `root` squared, which alone might overflow. An
   exact zero stays zero, and an infinity infinite, whatever it is multiplied by. */
OT_INLINE ot_c128 ot_turn(double of_cosine, double of_sine, double root, double angle) {
  bool lost = !__builtin_isfinite(angle);
  double re = lost && (of_cosine == 0 || __builtin_isinf(root)) ? 1 : cos(angle);
  double im = lost && of_sine == 0 ? 1 : sin(angle);
  return (ot_c128){of_cosine * re * root * root, angle == 0 ? angle * __builtin_copysign(1, of_sine)
                                                            : of_sine * root * im * root};
}

OT_INLINE ot_c128 ot_exp_c128(ot_c128 z) {
  bool large = z.re > 700;
  double size = exp(large ? z.re / 2 : z.re);
  if (!__builtin_isfinite(z.im) && __builtin_isfinite(z.re))
    return (ot_c128){OT_NAN, OT_NAN};
  return ot_turn(large ? 1 : size, large ? 1 : size, large ? size : 1, z.im);
}

OT_INLINE ot_c128 ot_expm1_c128(ot_c128 z) {
  ot_c128 result = ot_exp_c128(z);
  if (!(__builtin_fabs(z.re) < 1))
    return (ot_c128){result.re - 1, result.im};
  double half_sine = sin(z.im / 2), versine = 2 * half_sine * half_sine;
  return (ot_c128){__builtin_fma(expm1(z.re), 1 - versine, -versine), result.im};
}

/* cosh(z) if `even`, else sinh(z). */
OT_INLINE ot_c128 ot_hyperbolic_c128(ot_c128 z, bool even) {
  bool large = __builtin_fabs(z.re) > 700 && (__builtin_isfinite(z.im) || __builtin_isinf(z.re));
  double sine = large ? __builtin_copysign(0.5, z.re) : sinh(z.re),
         cosine = large ? 0.5 : cosh(z.re);
  return ot_turn(even ? cosine : sine, even ? sine : cosine,
                 large ? exp(__builtin_fabs(z.re) / 2) : 1, z.im);
}

OT_INLINE ot_c128 ot_tanh_c128(ot_c128 z) {
  if (!__builtin_isfinite(z.im) && (z.re == 0 || __builtin_isinf(z.re)))
    return z.re == 0 ? (ot_c128){z.re, OT_NAN} : (ot_c128){__builtin_copysign(1, z.re), 0};
  double sine = sin(z.im), cosine = cos(z.im);
  if (__builtin_fabs(z.re) > 22 && sine == sine)
    return (ot_c128){__builtin_copysign(1, z.re),
                     4 * sine * cosine * exp(-2 * __builtin_fabs(z.re))};
  double grown = sinh(z.re), norm = __builtin_fma(grown, grown, cosine * cosine);
  /* sinh cosh / sinh^2 is coth, which keeps the errors of a large sinh from adding up. */
  double re =
      __builtin_fabs(z.re) > 1 ? grown * grown / norm / tanh(z.re) : sinh(2 * z.re) / 2 / norm;
  return (ot_c128){re, z.im == 0 ? z.im : sine * cosine / norm};
}

/* acos(z) if `of_cosine`, else asin(z). */
OT_INLINE ot_c128 ot_arc_c128(ot_c128 z, bool of_cosine) {
  /* The real part of asin is the angle of the point (across, along). */
  double along = z.re, across = __builtin_fabs(z.im), height;
  if (ot_larger_part(z) > 0x1p28) {
    height = ot_log_abs_c128(z) + OT_LN2;
  } else {
    ot_c128 below = ot_sqrt_c128((ot_c128){1 - z.re, -z.im});
    ot_c128 above = ot_sqrt_c128((ot_c128){1 + z.re, z.im});
    across = z.re == 0 ? 1 : __builtin_fma(below.re, above.re, -below.im * above.im);
    height = asinh(__builtin_fma(below.re, above.im, -below.im * above.re));
  }
  across = __builtin_fabs(across);
  return (ot_c128){atan2(of_cosine ? across : along, of_cosine ? along : across),
                   __builtin_copysign(height, of_cosine ? -z.im : z.im)};
}

OT_INLINE ot_c128 ot_atanh_c128(ot_c128 z) {
  double x = __builtin_fabs(z.re), y = __builtin_fabs(z.im), re, im;
  if (ot_larger_part(z) > 0x1p60) {
    double size = ot_abs_c128(z);
    re = size == OT_INFINITY ? 0 : x / size / size;
    im = y != y || size != size ? OT_NAN : OT_PI / 2;
  } else {
    re = x == 0                  ? 0
         : x == 1 && y < 0x1p-60 ? (OT_LN2 - log(y)) / 2
                                 : log1p(4 * x / __builtin_fma(1 - x, 1 - x, y * y)) / 4;
    im = atan2(2 * y, ot_sum_of_products(1 - x, 1 + x, -y, y)) / 2;
  }
  return (ot_c128){__builtin_copysign(re, z.re), __builtin_copysign(im, z.im)};
}

OT_INLINE ot_c128 ot_multiply_c128(ot_c128 a, ot_c128 b) {
  return (ot_c128){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* exp(b log(a)), whose error grows with |b log(a)|. A small whole power is multiplied out. */
OT_INLINE ot_c128 ot_pow_c128(ot_c128 a, ot_c128 b) {
  if (b.im == 0 && b.re >= 0 && b.re <= 4 && ot_fraction_f64(b.re) == 0) {
    ot_c128 product = b.re != 0 ? a : (ot_c128){1, 0};
    for (int k = 1; k < b.re; k++)
      product = ot_multiply_c128(product, a);
    return product;
  }
  if (a.re == 0 && a.im == 0)
    return b.re > 0 ? (ot_c128){0, 0} : (ot_c128){OT_NAN, OT_NAN};
  return ot_exp_c128(ot_multiply_c128(b, ot_log_c128(a)));
}

#pragma omp end declare target

#endif
