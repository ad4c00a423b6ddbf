#include "harness/operations.h"

#include <math.h>

/* Only the low 64 bits are right, and only they are needed. */
static wide product(wide a, wide b) { return (int64_t)((uint64_t)a * (uint64_t)b); }

static wide floored_remainder(wide a, wide b) { return (a % b + b) % b; }

static wide power(wide a, wide b) {
  if (b < 0)
    return a == 1 || a == -1 ? (b % 2 ? a : 1) : 0;
  return b == 0 ? 1 : product(power(product(a, a), b / 2), b % 2 ? a : 1);
}

static long double real_floored_remainder(long double a, long double b) {
  long double rest = fmodl(a, b);
  return rest == 0 ? copysignl(0, b) : (rest < 0) == (b < 0) ? rest : rest + b;
}

static long double whole_quotient(long double a, long double b, bool floors) {
  if (b == 0)
    return a / b;
  long double rest = fmodl(a, b);
  long double whole = roundl((a - rest) / b) - (floors && rest != 0 && (rest < 0) != (b < 0));
  return whole == 0 ? copysignl(0, a / b) : whole;
}

static long double larger(long double a, long double b) {
  return isnan(a) || isnan(b) ? NAN : a > b || (a == b && !signbit(a)) ? a : b;
}

static long double neighbour(long double a, long double b, ot_dtype dtype) {
  if (!(a < b || a > b))
    return isnan(a) ? a : b;
  long double range = dtype == OT_F16 ? 0x1p16L : dtype == OT_F64 ? 0x1p1024L : 0x1p128L;
  a = isinf(a) ? copysignl(range, a) : a;
  long double step = unit_in_last_place(dtype, (a < b) == (a < 0) ? a * (1 - 0x1p-60L) : a);
  long double next = a < b ? a + step : a - step;
  return next == 0 ? copysignl(0, a) : next;
}

#define INTEGERS(name, value)                                                                      \
  static wide name##_integers(wide a, wide b, wide c, int bits) { return value; }
#define REALS(name, value)                                                                         \
  static long double name##_reals(long double a, long double b, long double c, ot_dtype dtype) {   \
    return value;                                                                                  \
  }
#define COMPLEX(name, value)                                                                       \
  static number name##_complex(number a, number b) { return value; }

/* clang-format off */
INTEGERS(add, a + b)
REALS(add, a + b)
COMPLEX(add, a + b)
INTEGERS(subtract, a - b)
REALS(subtract, a - b)
COMPLEX(subtract, a - b)
INTEGERS(multiply, product(a, b))
REALS(multiply, a * b)
COMPLEX(multiply, a * b)
REALS(divide, a / b)
COMPLEX(divide, a / b)
INTEGERS(negative, -a)
REALS(negative, -a)
COMPLEX(negative, -a)
INTEGERS(positive, a)
REALS(positive, a)
COMPLEX(positive, a)
INTEGERS(abs, a < 0 ? -a : a)
REALS(abs, fabsl(a))
COMPLEX(abs, cabsl(a))
INTEGERS(sign, (a > 0) - (a < 0))
REALS(sign, isnan(a) ? a : (a > 0) - (a < 0))
COMPLEX(sign, a == 0 ? 0 : a / cabsl(a))
INTEGERS(square, product(a, a))
REALS(square, a * a)
COMPLEX(square, a * a)
INTEGERS(cube, product(product(a, a), a))
REALS(cube, a * a * a)
COMPLEX(cube, a * a * a)
REALS(reciprocal, 1 / a)
COMPLEX(reciprocal, 1 / a)
REALS(sqrt, sqrtl(a))
COMPLEX(sqrt, csqrtl(a))
REALS(rsqrt, 1 / sqrtl(a))
COMPLEX(rsqrt, 1 / csqrtl(a))
INTEGERS(floor_divide, b ? (a - floored_remainder(a, b)) / b : 0)
REALS(floor_divide, whole_quotient(a, b, true))
INTEGERS(remainder, b ? floored_remainder(a, b) : 0)
REALS(remainder, real_floored_remainder(a, b))
INTEGERS(truncate_divide, b ? a / b : 0)
REALS(truncate_divide, whole_quotient(a, b, false))
INTEGERS(fmod, b ? a % b : 0)
REALS(fmod, fmodl(a, b))
INTEGERS(pow, power(a, b))
REALS(pow, powl(a, b))
COMPLEX(pow, b == 0 ? 1 : cpowl(a, b))
INTEGERS(fma, product(a, b) + c)
REALS(fma, fmal(a, b, c))
INTEGERS(maximum, a > b ? a : b)
REALS(maximum, larger(a, b))
INTEGERS(minimum, a < b ? a : b)
REALS(minimum, -larger(-a, -b))
INTEGERS(clip, (a > b ? a : b) < c ? (a > b ? a : b) : c)
REALS(clip, -larger(-larger(a, b), -c))
INTEGERS(floor, a)
REALS(floor, floorl(a))
INTEGERS(ceil, a)
REALS(ceil, ceill(a))
INTEGERS(trunc, a)
REALS(trunc, truncl(a))
INTEGERS(round, a)
REALS(round, rintl(a))
COMPLEX(round, __builtin_complex(rintl(creall(a)), rintl(cimagl(a))))
INTEGERS(equal, a == b)
REALS(equal, a == b)
COMPLEX(equal, a == b)
INTEGERS(not_equal, a != b)
REALS(not_equal, a != b)
COMPLEX(not_equal, a != b)
INTEGERS(less, a < b)
REALS(less, a < b)
INTEGERS(less_equal, a <= b)
REALS(less_equal, a <= b)
INTEGERS(greater, a > b)
REALS(greater, a > b)
INTEGERS(greater_equal, a >= b)
REALS(greater_equal, a >= b)
INTEGERS(isnan, 0)
REALS(isnan, isnan(a) != 0)
COMPLEX(isnan, isnan(creall(a)) || isnan(cimagl(a)))
INTEGERS(isinf, 0)
REALS(isinf, isinf(a) != 0)
COMPLEX(isinf, isinf(creall(a)) || isinf(cimagl(a)))
INTEGERS(isfinite, 1)
REALS(isfinite, isfinite(a) != 0)
COMPLEX(isfinite, isfinite(creall(a)) && isfinite(cimagl(a)))
INTEGERS(logical_and, a & b)
INTEGERS(bitwise_and, a & b)
INTEGERS(logical_or, a | b)
INTEGERS(bitwise_or, a | b)
INTEGERS(logical_xor, a ^ b)
INTEGERS(bitwise_xor, a ^ b)
INTEGERS(logical_not, !a)
INTEGERS(bitwise_invert, bits == 1 ? !a : ~a)
INTEGERS(bitwise_left_shift, b < 0 || b >= bits ? 0 : product(a, (wide)1 << b))
INTEGERS(bitwise_right_shift, a >> (b < 0 || b >= bits ? 100 : b))
INTEGERS(real, a)
REALS(real, a)
COMPLEX(real, creall(a))
INTEGERS(imag, 0)
REALS(imag, 0)
COMPLEX(imag, cimagl(a))
INTEGERS(conj, a)
REALS(conj, a)
COMPLEX(conj, conjl(a))
REALS(exp, expl(a))
COMPLEX(exp, cexpl(a))
REALS(log, logl(a))
COMPLEX(log, clogl(a))
REALS(sin, sinl(a))
COMPLEX(sin, csinl(a))
REALS(cos, cosl(a))
COMPLEX(cos, ccosl(a))
REALS(tan, tanl(a))
COMPLEX(tan, ctanl(a))
REALS(sinh, sinhl(a))
COMPLEX(sinh, csinhl(a))
REALS(cosh, coshl(a))
COMPLEX(cosh, ccoshl(a))
REALS(tanh, tanhl(a))
COMPLEX(tanh, ctanhl(a))
REALS(asin, asinl(a))
COMPLEX(asin, casinl(a))
REALS(acos, acosl(a))
COMPLEX(acos, cacosl(a))
REALS(atan, atanl(a))
COMPLEX(atan, catanl(a))
REALS(asinh, asinhl(a))
COMPLEX(asinh, casinhl(a))
REALS(acosh, acoshl(a))
COMPLEX(acosh, cacoshl(a))
REALS(atanh, atanhl(a))
COMPLEX(atanh, catanhl(a))
REALS(expm1, expm1l(a))
COMPLEX(expm1, cabsl(a) < 1 ? 2 * cexpl(a / 2) * csinhl(a / 2) : cexpl(a) - 1)
REALS(log1p, log1pl(a))
COMPLEX(log1p, cabsl(a) < 0.5 ? 2 * catanhl(a / (2 + a)) : clogl(1 + a))
REALS(log2, log2l(a))
COMPLEX(log2, clogl(a) / logl(2))
REALS(log10, log10l(a))
COMPLEX(log10, clogl(a) / logl(10))
REALS(sigmoid, 1 / (1 + expl(-a)))
REALS(signbit, signbit(a) != 0)
REALS(atan2, atan2l(a, b))
REALS(hypot, hypotl(a, b))
REALS(logaddexp, a == b ? a + logl(2) : larger(a, b) + log1pl(expl(-fabsl(a - b))))
REALS(copysign, copysignl(a, b))
REALS(nextafter, neighbour(a, b, dtype))
/* clang-format on */

#define OP(name, operands, result, ulps) #name, (void (*)(void))ot_##name, operands, result, ulps

const operation operations[] = {
    {OP(add, 2, SAME, 0), false, false, add_integers, add_reals, add_complex},
    {OP(subtract, 2, SAME, 0), false, false, subtract_integers, subtract_reals, subtract_complex},
    {OP(multiply, 2, SAME, 0), false, false, multiply_integers, multiply_reals, multiply_complex},
    {OP(divide, 2, SAME, 0), false, false, NULL, divide_reals, divide_complex},
    {OP(negative, 1, SAME, 0), false, false, negative_integers, negative_reals, negative_complex},
    {OP(positive, 1, SAME, 0), false, false, positive_integers, positive_reals, positive_complex},
    {OP(abs, 1, GIVES_REAL, 0), false, false, abs_integers, abs_reals, abs_complex},
    {OP(sign, 1, SAME, 0), false, false, sign_integers, sign_reals, sign_complex},
    {OP(square, 1, SAME, 0), false, false, square_integers, square_reals, square_complex},
    {OP(cube, 1, SAME, 2), false, false, cube_integers, cube_reals, cube_complex},
    {OP(reciprocal, 1, SAME, 0), false, false, NULL, reciprocal_reals, reciprocal_complex},
    {OP(sqrt, 1, SAME, 0), false, false, NULL, sqrt_reals, sqrt_complex},
    {OP(rsqrt, 1, SAME, 4), false, false, NULL, rsqrt_reals, rsqrt_complex},
    {OP(floor_divide, 2, SAME, 1), false, false, floor_divide_integers, floor_divide_reals, NULL},
    {OP(remainder, 2, SAME, 0), false, false, remainder_integers, remainder_reals, NULL},
    {OP(truncate_divide, 2, SAME, 1), false, false, truncate_divide_integers, truncate_divide_reals,
     NULL},
    {OP(fmod, 2, SAME, 0), false, false, fmod_integers, fmod_reals, NULL},
    {OP(pow, 2, SAME, 4), false, false, pow_integers, pow_reals, pow_complex},
    {OP(fma, 3, SAME, 0), false, false, fma_integers, fma_reals, NULL},
    {OP(maximum, 2, SAME, 0), true, false, maximum_integers, maximum_reals, NULL},
    {OP(minimum, 2, SAME, 0), true, false, minimum_integers, minimum_reals, NULL},
    {OP(clip, 3, SAME, 0), true, false, clip_integers, clip_reals, NULL},
    {OP(floor, 1, SAME, 0), false, false, floor_integers, floor_reals, NULL},
    {OP(ceil, 1, SAME, 0), false, false, ceil_integers, ceil_reals, NULL},
    {OP(trunc, 1, SAME, 0), false, false, trunc_integers, trunc_reals, NULL},
    {OP(round, 1, SAME, 0), false, false, round_integers, round_reals, round_complex},
    {OP(equal, 2, GIVES_BOOL, 0), true, false, equal_integers, equal_reals, equal_complex},
    {OP(not_equal, 2, GIVES_BOOL, 0), true, false, not_equal_integers, not_equal_reals,
     not_equal_complex},
    {OP(less, 2, GIVES_BOOL, 0), true, false, less_integers, less_reals, NULL},
    {OP(less_equal, 2, GIVES_BOOL, 0), true, false, less_equal_integers, less_equal_reals, NULL},
    {OP(greater, 2, GIVES_BOOL, 0), true, false, greater_integers, greater_reals, NULL},
    {OP(greater_equal, 2, GIVES_BOOL, 0), true, false, greater_equal_integers, greater_equal_reals,
     NULL},
    {OP(isnan, 1, GIVES_BOOL, 0), true, false, isnan_integers, isnan_reals, isnan_complex},
    {OP(isinf, 1, GIVES_BOOL, 0), true, false, isinf_integers, isinf_reals, isinf_complex},
    {OP(isfinite, 1, GIVES_BOOL, 0), true, false, isfinite_integers, isfinite_reals,
     isfinite_complex},
    {OP(logical_and, 2, SAME, 0), true, true, logical_and_integers, NULL, NULL},
    {OP(bitwise_and, 2, SAME, 0), true, false, bitwise_and_integers, NULL, NULL},
    {OP(logical_or, 2, SAME, 0), true, true, logical_or_integers, NULL, NULL},
    {OP(bitwise_or, 2, SAME, 0), true, false, bitwise_or_integers, NULL, NULL},
    {OP(logical_xor, 2, SAME, 0), true, true, logical_xor_integers, NULL, NULL},
    {OP(bitwise_xor, 2, SAME, 0), true, false, bitwise_xor_integers, NULL, NULL},
    {OP(logical_not, 1, SAME, 0), true, true, logical_not_integers, NULL, NULL},
    {OP(bitwise_invert, 1, SAME, 0), true, false, bitwise_invert_integers, NULL, NULL},
    {OP(bitwise_left_shift, 2, SAME, 0), false, false, bitwise_left_shift_integers, NULL, NULL},
    {OP(bitwise_right_shift, 2, SAME, 0), false, false, bitwise_right_shift_integers, NULL, NULL},
    {OP(real, 1, GIVES_REAL, 0), false, false, real_integers, real_reals, real_complex},
    {OP(imag, 1, GIVES_REAL, 0), false, false, imag_integers, imag_reals, imag_complex},
    {OP(conj, 1, SAME, 0), false, false, conj_integers, conj_reals, conj_complex},
    {OP(exp, 1, SAME, 4), false, false, NULL, exp_reals, exp_complex},
    {OP(log, 1, SAME, 4), false, false, NULL, log_reals, log_complex},
    {OP(sin, 1, SAME, 4), false, false, NULL, sin_reals, sin_complex},
    {OP(cos, 1, SAME, 4), false, false, NULL, cos_reals, cos_complex},
    {OP(tan, 1, SAME, 4), false, false, NULL, tan_reals, tan_complex},
    {OP(sinh, 1, SAME, 4), false, false, NULL, sinh_reals, sinh_complex},
    {OP(cosh, 1, SAME, 4), false, false, NULL, cosh_reals, cosh_complex},
    {OP(tanh, 1, SAME, 4), false, false, NULL, tanh_reals, tanh_complex},
    {OP(asin, 1, SAME, 4), false, false, NULL, asin_reals, asin_complex},
    {OP(acos, 1, SAME, 4), false, false, NULL, acos_reals, acos_complex},
    {OP(atan, 1, SAME, 4), false, false, NULL, atan_reals, atan_complex},
    {OP(asinh, 1, SAME, 4), false, false, NULL, asinh_reals, asinh_complex},
    {OP(acosh, 1, SAME, 4), false, false, NULL, acosh_reals, acosh_complex},
    {OP(atanh, 1, SAME, 4), false, false, NULL, atanh_reals, atanh_complex},
    {OP(expm1, 1, SAME, 4), false, false, NULL, expm1_reals, expm1_complex},
    {OP(log1p, 1, SAME, 4), false, false, NULL, log1p_reals, log1p_complex},
    {OP(log2, 1, SAME, 4), false, false, NULL, log2_reals, log2_complex},
    {OP(log10, 1, SAME, 4), false, false, NULL, log10_reals, log10_complex},
    {OP(sigmoid, 1, SAME, 4), false, false, NULL, sigmoid_reals, NULL},
    {OP(signbit, 1, GIVES_BOOL, 0), false, false, NULL, signbit_reals, NULL},
    {OP(atan2, 2, SAME, 4), false, false, NULL, atan2_reals, NULL},
    {OP(hypot, 2, SAME, 4), false, false, NULL, hypot_reals, NULL},
    {OP(logaddexp, 2, SAME, 4), false, false, NULL, logaddexp_reals, NULL},
    {OP(copysign, 2, SAME, 0), false, false, NULL, copysign_reals, NULL},
    {OP(nextafter, 2, SAME, 0), false, false, NULL, nextafter_reals, NULL},
};

const int operation_count = COUNT(operations);

bool takes_dtype(const operation *op, ot_dtype dtype) {
  if (dtype == OT_BOOL || op->only_bool)
    return dtype == OT_BOOL && op->takes_bool;
  return dtype_is_complex(dtype) ? op->of_complex != NULL
         : dtype_is_float(dtype) ? op->of_reals != NULL
                                 : op->of_integers != NULL;
}

ot_dtype dtype_of_result(const operation *op, ot_dtype dtype) {
  if (op->result == GIVES_REAL && dtype_is_complex(dtype))
    return dtype == OT_C64 ? OT_F32 : OT_F64;
  return op->result == GIVES_BOOL ? OT_BOOL : dtype;
}

ot_tensor *call_operation(const operation *op, ot_tensor *const *operands) {
  if (op->operands == 1)
    return ((__typeof__(&ot_exp))op->function)(s, operands[0]);
  if (op->operands == 2)
    return ((__typeof__(&ot_add))op->function)(s, operands[0], operands[1]);
  return ((__typeof__(&ot_fma))op->function)(s, operands[0], operands[1], operands[2]);
}
