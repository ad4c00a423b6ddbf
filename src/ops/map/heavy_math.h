/* One element of each heavy operation. Floats are computed in f64, and rounded once. */
#pragma once

#include "core/element.h"
#include "ops/map/operations.h"

#include <omptensor/device/bessel.h>
#include <omptensor/device/complex.h>
#include <omptensor/device/incomplete_beta.h>
#include <omptensor/device/random.h>

#pragma omp begin declare target

OT_INLINE uint64_t integer_power(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent; exponent >>= 1, base *= base)
    result *= exponent & 1 ? base : 1;
  return result;
}

OT_INLINE uint64_t heavy_integer(operation op, ot_dtype t, uint64_t a, uint64_t b) {
  bool a_negative = is_signed(t) && (int64_t)a < 0, b_negative = is_signed(t) && (int64_t)b < 0;
  uint64_t a_size = a_negative ? -a : a, b_size = b_negative ? -b : b;
  if (op == OP_POW)
    return b_negative && a_size != 1 ? 0 : integer_power(a, b_size);
  if (!b)
    return 0;
  uint64_t quotient = a_negative == b_negative ? a_size / b_size : -(a_size / b_size);
  bool floors = op == OP_FLOOR_DIVIDE || op == OP_REMAINDER;
  quotient -= floors && a_negative != b_negative && quotient * b != a;
  return op == OP_REMAINDER || op == OP_FMOD ? a - quotient * b : quotient;
}

/* Operations that share code share a call, since each call is inlined. */
OT_INLINE double special_function(operation op, double tolerance, double a, double b, double c) {
  switch (op) {
  case OP_LGAMMA: return ot_lgamma_f64(a);
  case OP_DIGAMMA:
  case OP_POLYGAMMA: return ot_polygamma_f64(op == OP_DIGAMMA ? 0 : a, op == OP_DIGAMMA ? a : b);
  case OP_ZETA: return ot_zeta_f64(a, b);
  case OP_ERF: return ot_erf_f64(a);
  case OP_ERFC: return ot_erfc_f64(a);
  case OP_ERFINV: return ot_erfinv_f64(a);
  case OP_NDTRI: return ot_ndtri_f64(a);
  case OP_IGAMMA:
  case OP_IGAMMAC: return ot_incomplete_gamma(a, b, op == OP_IGAMMAC, tolerance);
  case OP_IGAMMA_DER_A: return ot_igamma_der_a_f64(a, b);
  case OP_GAMMA_SAMPLE_DER_ALPHA: return ot_gamma_sample_der_alpha_f64(a, b);
  case OP_BETAINC: return ot_incomplete_beta(a, b, c, tolerance);
  case OP_BESSEL_I0:
  case OP_BESSEL_I0E:
  case OP_BESSEL_I1:
  case OP_BESSEL_I1E:
    return ot_bessel_i_f64(op >= OP_BESSEL_I1, op == OP_BESSEL_I0E || op == OP_BESSEL_I1E, a);
  case OP_BESSEL_K0:
  case OP_BESSEL_K0E:
  case OP_BESSEL_K1:
  case OP_BESSEL_K1E:
    return ot_bessel_k_f64(op >= OP_BESSEL_K1, op == OP_BESSEL_K0E || op == OP_BESSEL_K1E, a);
  default: return ot_bessel_jy_f64(op == OP_BESSEL_J1 || op == OP_BESSEL_Y1, op >= OP_BESSEL_Y0, a);
  }
}

OT_INLINE double heavy_real(operation op, double tolerance, double a, double b, double c) {
  switch (op) {
  case OP_FLOOR_DIVIDE:
  case OP_REMAINDER:
  case OP_TRUNCATE_DIVIDE:
  case OP_FMOD: {
    ot_division d = ot_divide_whole_f64(a, b, op == OP_FLOOR_DIVIDE || op == OP_REMAINDER);
    return op == OP_REMAINDER || op == OP_FMOD ? d.remainder : d.quotient;
  }
  case OP_POW: return pow(a, b);
  case OP_RSQRT: return ot_rsqrt_f64(a);
  case OP_EXP: return exp(a);
  /* One device library drops the sign of -0 in these two. */
  case OP_EXPM1: return __builtin_copysign(expm1(a), a);
  case OP_LOG1P: return __builtin_copysign(log1p(a), a);
  case OP_LOG: return log(a);
  case OP_LOG2: return log2(a);
  case OP_LOG10: return log10(a);
  case OP_LOGADDEXP: return ot_logaddexp_f64(a, b);
  case OP_SIGMOID: return ot_sigmoid_f64(a);
  case OP_HYPOT: return hypot(a, b);
  case OP_ATAN2: return atan2(a, b);
  case OP_SIN: return sin(a);
  case OP_COS: return cos(a);
  case OP_TAN: return tan(a);
  case OP_SINH: return sinh(a);
  case OP_COSH: return cosh(a);
  case OP_TANH: return tanh(a);
  case OP_ASIN: return asin(a);
  case OP_ACOS: return acos(a);
  case OP_ATAN: return atan(a);
  case OP_ASINH: return asinh(a);
  case OP_ACOSH: return acosh(a);
  case OP_ATANH: return atanh(a);
  default: return special_function(op, tolerance, a, b, c);
  }
}

/* These are their partner's function, turned by a right angle. */
OT_INLINE bool is_turned(operation op) {
  return op == OP_SIN || op == OP_COS || op == OP_TAN || op == OP_ATAN || op == OP_ASINH;
}

OT_INLINE ot_c128 complex_function(operation op, ot_c128 a, ot_c128 b) {
  switch (op) {
  case OP_ABS: return (ot_c128){ot_abs_c128(a), 0};
  case OP_SIGN: return ot_sign_c128(a);
  case OP_ROUND: return (ot_c128){__builtin_rint(a.re), __builtin_rint(a.im)};
  case OP_DIVIDE: return ot_divide_c128(a, b);
  case OP_POW: return ot_pow_c128(a, b);
  case OP_SQRT: return ot_sqrt_c128(a);
  case OP_RSQRT: return ot_divide_c128((ot_c128){1, 0}, ot_sqrt_c128(a));
  case OP_EXP: return ot_exp_c128(a);
  case OP_EXPM1: return ot_expm1_c128(a);
  case OP_LOG1P: return ot_log1p_c128(a);
  case OP_LOG:
  case OP_LOG2:
  case OP_LOG10:
    return ot_scaled(ot_log_c128(a), op == OP_LOG    ? 1
                                     : op == OP_LOG2 ? 1.44269504088896340736
                                                     : 0.43429448190325182765);
  case OP_SIN:
  case OP_COS:
  case OP_SINH:
  case OP_COSH: return ot_hyperbolic_c128(a, op == OP_COS || op == OP_COSH);
  case OP_TAN:
  case OP_TANH: return ot_tanh_c128(a);
  case OP_ATAN:
  case OP_ATANH: return ot_atanh_c128(a);
  default: {
    ot_c128 arc = ot_arc_c128(a, op == OP_ACOS || op == OP_ACOSH);
    return op == OP_ACOSH ? (ot_c128){__builtin_fabs(arc.im), __builtin_copysign(arc.re, a.im)}
                          : arc;
  }
  }
}

OT_INLINE double widen(ot_dtype t, element x) { return t == OT_F64 ? as_f64(x) : as_f32(t, x); }

OT_INLINE ot_c128 widen_complex(ot_dtype t, element x) {
  return t == OT_C64 ? (ot_c128){as_f32(OT_F32, x), as_f32(OT_F32, imaginary_part(t, x))}
                     : (ot_c128){as_f64(x), as_f64(imaginary_part(t, x))};
}

OT_INLINE element heavy_complex(operation op, ot_dtype t, element x, element y) {
  ot_c128 a = widen_complex(t, x);
  bool has_nan = a.re != a.re || a.im != a.im, has_infinity = ot_larger_part(a) == OT_INFINITY;
  if (op == OP_ISNAN || op == OP_ISINF || op == OP_ISFINITE)
    return from_bits(op == OP_ISNAN   ? has_nan
                     : op == OP_ISINF ? has_infinity
                                      : !has_nan && !has_infinity);
  ot_c128 result;
  if (op == OP_UNIFORM) {
    element im = imaginary_part(t, x);
    result = t == OT_C64
                 ? (ot_c128){ot_uniform_f32((uint32_t)x.low), ot_uniform_f32((uint32_t)im.low)}
                 : (ot_c128){ot_uniform_f64(x.low), ot_uniform_f64(im.low)};
  } else {
    result = complex_function(op, is_turned(op) ? ot_times_i(a) : a, widen_complex(t, y));
    result = is_turned(op) && op != OP_COS ? ot_over_i(result) : result;
  }
  return t == OT_C64 ? make_complex(t, from_f32((float)result.re), from_f32((float)result.im))
                     : make_complex(t, from_f64(result.re), from_f64(result.im));
}

/* Neighbouring floats of one sign have neighbouring bits. */
OT_INLINE element next_after(ot_dtype t, element from, element toward) {
  double a = widen(t, from), b = widen(t, toward);
  if (!(a < b || a > b))
    return a != a ? from : toward;
  if (a == 0)
    return from_bits((uint64_t)(b < 0) << (8 * dtype_size(t) - 1) | 1);
  return from_bits((a < b) == (a > 0) ? from.low + 1 : from.low - 1);
}

OT_INLINE element apply_heavy(operation op, ot_dtype t, element a, element b, element c) {
  if (is_complex(t))
    return heavy_complex(op, t, a, b);
  if (!is_floating(t))
    return from_bits(heavy_integer(op, t, as_integer(t, a), as_integer(t, b)));
  if (op == OP_NEXTAFTER)
    return next_after(t, a, b);
  if (op == OP_NORMAL)
    return from_f64(ot_normal_f64(a.low));
  double tolerance = t == OT_F64 ? OT_F64_TOLERANCE : OT_F32_TOLERANCE;
  return round_f64(t, heavy_real(op, tolerance, widen(t, a), widen(t, b), widen(t, c)));
}

#pragma omp end declare target
