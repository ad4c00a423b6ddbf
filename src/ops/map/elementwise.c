/* The public elementwise calls. */
#include "core/checks.h"
#include "ops/create/scalar.h"
#include "ops/map/apply.h"

#include <omptensor/elementwise.h>
#include <omptensor/special.h>

#define NAMES(...)                                                                                 \
  (const char *const[]) { __VA_ARGS__ }

#define UNARY(function, op)                                                                        \
  ot_tensor *function(ot_scope *s, ot_tensor *x) { return call(s, __func__, op, &x, NAMES("x")); }
#define BINARY(function, op, a, b)                                                                 \
  ot_tensor *function(ot_scope *s, ot_tensor *(a), ot_tensor *(b)) {                               \
    return call(s, __func__, op, (ot_tensor *[]){a, b}, NAMES(#a, #b));                            \
  }
#define TERNARY(function, op, a, b, c)                                                             \
  ot_tensor *function(ot_scope *s, ot_tensor *(a), ot_tensor *(b), ot_tensor *(c)) {               \
    return call(s, __func__, op, (ot_tensor *[]){a, b, c}, NAMES(#a, #b, #c));                     \
  }

static ot_tensor *call_for(ot_scope *s, const char *function, operation op, uint32_t dtypes,
                           ot_tensor **operands, const char *const *names) {
  if (!begin_call(s, function) ||
      !unify_operands(s, operands, names, operations[op].operands, dtypes))
    return NULL;
  return apply(s, op, operands);
}

static ot_tensor *call(ot_scope *s, const char *function, operation op, ot_tensor **operands,
                       const char *const *names) {
  return call_for(s, function, op, operations[op].dtypes, operands, names);
}

ot_tensor *ot_cast(ot_scope *s, ot_tensor *x, ot_dtype dtype) {
  return begin_call_on(s, __func__, x) && check_dtype(s, dtype) ? new_cast(s, x, dtype) : NULL;
}

ot_tensor *ot_positive(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, NUMBERS) ? new_cast(s, x, x->dtype) : NULL;
}

ot_tensor *ot_real(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, NUMBERS) ? new_cast(s, x, part_dtype(x->dtype)) : NULL;
}

ot_tensor *ot_square(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, NUMBERS) ? APPLY(s, OP_MULTIPLY, x, x) : NULL;
}

ot_tensor *ot_cube(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, NUMBERS)
             ? APPLY(s, OP_MULTIPLY, APPLY(s, OP_MULTIPLY, x, x), x)
             : NULL;
}

ot_tensor *ot_reciprocal(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, INEXACT)
             ? APPLY(s, OP_DIVIDE, real_constant(s, 1, x->dtype), x)
             : NULL;
}

ot_tensor *ot_clip(ot_scope *s, ot_tensor *x, ot_tensor *low, ot_tensor *high) {
  ot_tensor *operands[] = {x, low, high};
  if (!begin_call(s, __func__) ||
      !unify_operands(s, operands, NAMES("x", "low", "high"), 3, ORDERED))
    return NULL;
  return APPLY(s, OP_MINIMUM, APPLY(s, OP_MAXIMUM, operands[0], operands[1]), operands[2]);
}

ot_tensor *ot_where(ot_scope *s, ot_tensor *condition, ot_tensor *a, ot_tensor *b) {
  ot_tensor *operands[] = {a, b, condition};
  if (!begin_call(s, __func__) ||
      !unify_operands(s, operands + 2, NAMES("the condition"), 1, BOOLS) ||
      !unify_operands(s, operands, NAMES("a", "b"), 2, ALL_DTYPES))
    return NULL;
  return apply(s, OP_WHERE, operands);
}

ot_tensor *ot_greater(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call(s, __func__, OP_LESS, (ot_tensor *[]){b, a}, NAMES("b", "a"));
}

ot_tensor *ot_greater_equal(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call(s, __func__, OP_LESS_EQUAL, (ot_tensor *[]){b, a}, NAMES("b", "a"));
}

ot_tensor *ot_logical_and(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call_for(s, __func__, OP_BITWISE_AND, BOOLS, (ot_tensor *[]){a, b}, NAMES("a", "b"));
}

ot_tensor *ot_logical_or(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call_for(s, __func__, OP_BITWISE_OR, BOOLS, (ot_tensor *[]){a, b}, NAMES("a", "b"));
}

ot_tensor *ot_logical_xor(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call_for(s, __func__, OP_BITWISE_XOR, BOOLS, (ot_tensor *[]){a, b}, NAMES("a", "b"));
}

ot_tensor *ot_logical_not(ot_scope *s, ot_tensor *x) {
  return call_for(s, __func__, OP_BITWISE_INVERT, BOOLS, &x, NAMES("x"));
}

BINARY(ot_add, OP_ADD, a, b)
BINARY(ot_subtract, OP_SUBTRACT, a, b)
BINARY(ot_multiply, OP_MULTIPLY, a, b)
UNARY(ot_negative, OP_NEGATIVE)
UNARY(ot_abs, OP_ABS)
UNARY(ot_sign, OP_SIGN)
BINARY(ot_divide, OP_DIVIDE, a, b)
UNARY(ot_sqrt, OP_SQRT)
UNARY(ot_rsqrt, OP_RSQRT)
BINARY(ot_floor_divide, OP_FLOOR_DIVIDE, a, b)
BINARY(ot_remainder, OP_REMAINDER, a, b)
BINARY(ot_truncate_divide, OP_TRUNCATE_DIVIDE, a, b)
BINARY(ot_fmod, OP_FMOD, a, b)
BINARY(ot_pow, OP_POW, a, b)
TERNARY(ot_fma, OP_FMA, a, b, c)
BINARY(ot_maximum, OP_MAXIMUM, a, b)
BINARY(ot_minimum, OP_MINIMUM, a, b)
UNARY(ot_floor, OP_FLOOR)
UNARY(ot_ceil, OP_CEIL)
UNARY(ot_trunc, OP_TRUNC)
UNARY(ot_round, OP_ROUND)
BINARY(ot_equal, OP_EQUAL, a, b)
BINARY(ot_not_equal, OP_NOT_EQUAL, a, b)
BINARY(ot_less, OP_LESS, a, b)
BINARY(ot_less_equal, OP_LESS_EQUAL, a, b)
UNARY(ot_isnan, OP_ISNAN)
UNARY(ot_isinf, OP_ISINF)
UNARY(ot_isfinite, OP_ISFINITE)
BINARY(ot_bitwise_and, OP_BITWISE_AND, a, b)
BINARY(ot_bitwise_or, OP_BITWISE_OR, a, b)
BINARY(ot_bitwise_xor, OP_BITWISE_XOR, a, b)
UNARY(ot_bitwise_invert, OP_BITWISE_INVERT)
BINARY(ot_bitwise_left_shift, OP_BITWISE_LEFT_SHIFT, a, b)
BINARY(ot_bitwise_right_shift, OP_BITWISE_RIGHT_SHIFT, a, b)
UNARY(ot_imag, OP_IMAG)
UNARY(ot_conj, OP_CONJ)
UNARY(ot_exp, OP_EXP)
UNARY(ot_expm1, OP_EXPM1)
UNARY(ot_log, OP_LOG)
UNARY(ot_log1p, OP_LOG1P)
UNARY(ot_log2, OP_LOG2)
UNARY(ot_log10, OP_LOG10)
UNARY(ot_sin, OP_SIN)
UNARY(ot_cos, OP_COS)
UNARY(ot_tan, OP_TAN)
UNARY(ot_sinh, OP_SINH)
UNARY(ot_cosh, OP_COSH)
UNARY(ot_tanh, OP_TANH)
UNARY(ot_asin, OP_ASIN)
UNARY(ot_acos, OP_ACOS)
UNARY(ot_atan, OP_ATAN)
UNARY(ot_asinh, OP_ASINH)
UNARY(ot_acosh, OP_ACOSH)
UNARY(ot_atanh, OP_ATANH)
UNARY(ot_sigmoid, OP_SIGMOID)
UNARY(ot_signbit, OP_SIGNBIT)
BINARY(ot_atan2, OP_ATAN2, a, b)
BINARY(ot_hypot, OP_HYPOT, a, b)
BINARY(ot_logaddexp, OP_LOGADDEXP, a, b)
BINARY(ot_copysign, OP_COPYSIGN, a, b)
BINARY(ot_nextafter, OP_NEXTAFTER, a, b)

UNARY(ot_lgamma, OP_LGAMMA)
UNARY(ot_digamma, OP_DIGAMMA)
BINARY(ot_polygamma, OP_POLYGAMMA, n, x)
BINARY(ot_zeta, OP_ZETA, x, q)
UNARY(ot_erf, OP_ERF)
UNARY(ot_erfc, OP_ERFC)
UNARY(ot_erfinv, OP_ERFINV)
UNARY(ot_ndtri, OP_NDTRI)
BINARY(ot_igamma, OP_IGAMMA, a, x)
BINARY(ot_igammac, OP_IGAMMAC, a, x)
BINARY(ot_igamma_der_a, OP_IGAMMA_DER_A, a, x)
BINARY(ot_gamma_sample_der_alpha, OP_GAMMA_SAMPLE_DER_ALPHA, a, x)
TERNARY(ot_betainc, OP_BETAINC, a, b, x)
UNARY(ot_bessel_i0, OP_BESSEL_I0)
UNARY(ot_bessel_i0e, OP_BESSEL_I0E)
UNARY(ot_bessel_i1, OP_BESSEL_I1)
UNARY(ot_bessel_i1e, OP_BESSEL_I1E)
UNARY(ot_bessel_j0, OP_BESSEL_J0)
UNARY(ot_bessel_j1, OP_BESSEL_J1)
UNARY(ot_bessel_k0, OP_BESSEL_K0)
UNARY(ot_bessel_k0e, OP_BESSEL_K0E)
UNARY(ot_bessel_k1, OP_BESSEL_K1)
UNARY(ot_bessel_k1e, OP_BESSEL_K1E)
UNARY(ot_bessel_y0, OP_BESSEL_Y0)
UNARY(ot_bessel_y1, OP_BESSEL_Y1)
