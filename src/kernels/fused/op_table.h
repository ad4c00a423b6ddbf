/* The one table of elementwise ops. ops/apply.h defines their values. Public calls that are missing
   here are made of these. */
#pragma once

#include "base/dtype.h"

/* Sets of dtypes. */
enum {
  BOOLS = 1 << OT_BOOL,
  INTEGERS = (2 << OT_U64) - (1 << OT_I8),
  SHORT_FLOATS = (2 << OT_F32) - (1 << OT_F16),
  FLOATS = SHORT_FLOATS | 1 << OT_F64,
  COMPLEXES = 1 << OT_C64 | 1 << OT_C128,
  BITS = BOOLS | INTEGERS,
  REALS = INTEGERS | FLOATS,
  INEXACT = FLOATS | COMPLEXES,
  NUMBERS = REALS | COMPLEXES,
  ORDERED = BOOLS | REALS,
  ALL_DTYPES = BOOLS | NUMBERS
};

typedef enum { SAME_DTYPE, GIVES_BOOL, GIVES_PART } result_rule;

/* X(operation, name, operands, result, the dtypes that it takes, three costs, call)

   The costs are op_cost's for f32, f64 and c128. CALL makes the public function ot_NAME, and names
   its operands. Arithmetic comes first, up to OP_SQRT, and the special functions start at
   OP_LGAMMA. The operand of a leaf is an i64, which is added to its place. */
#define EACH_LEAF(X)                                                                               \
  X(OP_INPUT, input, 0, SAME_DTYPE, 0, 1, 1, 1, NO_CALL)                                           \
  X(OP_GATHER, gather, 1, SAME_DTYPE, 0, 3, 3, 3, NO_CALL)                                         \
  X(OP_POSITION, position, 0, SAME_DTYPE, 0, 4, 4, 4, NO_CALL)                                     \
  X(OP_RANDOM_BITS, random_bits, 0, SAME_DTYPE, 0, 60, 60, 60, NO_CALL)                            \
  X(OP_RANDOM_AT, random_at, 1, SAME_DTYPE, 0, 60, 60, 60, NO_CALL)                                \
  X(OP_CONSTANT, constant, 0, SAME_DTYPE, 0, 0, 0, 0, NO_CALL)

/* These combine an i64, f32 or f64 operand along a row. A prefix is the sum of the elements before.
 */
#define EACH_ROW_OP(X)                                                                             \
  X(OP_ROW_SUM, row_sum, 1, SAME_DTYPE, 0, 1, 1, 0, NO_CALL)                                       \
  X(OP_ROW_MAX, row_max, 1, SAME_DTYPE, 0, 1, 6, 0, NO_CALL)                                       \
  X(OP_ROW_PREFIX, row_prefix, 1, SAME_DTYPE, 0, 2, 2, 0, NO_CALL)

#define EACH_COMPUTED(X)                                                                           \
  X(OP_ADD, add, 2, SAME_DTYPE, NUMBERS, 1, 1, 2, CALL(a, b))                                      \
  X(OP_SUBTRACT, subtract, 2, SAME_DTYPE, NUMBERS, 1, 1, 2, CALL(a, b))                            \
  X(OP_MULTIPLY, multiply, 2, SAME_DTYPE, NUMBERS, 1, 1, 6, CALL(a, b))                            \
  X(OP_DIVIDE, divide, 2, SAME_DTYPE, INEXACT, 10, 25, 150, CALL(a, b))                            \
  X(OP_NEGATIVE, negative, 1, SAME_DTYPE, NUMBERS, 1, 1, 2, CALL(x))                               \
  X(OP_ABS, abs, 1, GIVES_PART, NUMBERS, 1, 1, 60, CALL(x))                                        \
  X(OP_SIGN, sign, 1, SAME_DTYPE, NUMBERS, 3, 4, 120, CALL(x))                                     \
  X(OP_FMA, fma, 3, SAME_DTYPE, REALS, 1, 1, 0, CALL(a, b, c))                                     \
  X(OP_MAXIMUM, maximum, 2, SAME_DTYPE, ORDERED, 1, 6, 0, CALL(a, b))                              \
  X(OP_MINIMUM, minimum, 2, SAME_DTYPE, ORDERED, 1, 6, 0, CALL(a, b))                              \
  X(OP_EQUAL, equal, 2, GIVES_BOOL, ALL_DTYPES, 1, 1, 2, CALL(a, b))                               \
  X(OP_NOT_EQUAL, not_equal, 2, GIVES_BOOL, ALL_DTYPES, 1, 1, 2, CALL(a, b))                       \
  X(OP_LESS, less, 2, GIVES_BOOL, ORDERED, 1, 1, 0, CALL(a, b))                                    \
  X(OP_LESS_EQUAL, less_equal, 2, GIVES_BOOL, ORDERED, 1, 1, 0, CALL(a, b))                        \
  X(OP_WHERE, where, 3, SAME_DTYPE, ALL_DTYPES, 1, 1, 2, NO_CALL)                                  \
  X(OP_BITWISE_AND, bitwise_and, 2, SAME_DTYPE, BITS, 0, 0, 0, CALL(a, b))                         \
  X(OP_BITWISE_OR, bitwise_or, 2, SAME_DTYPE, BITS, 0, 0, 0, CALL(a, b))                           \
  X(OP_BITWISE_XOR, bitwise_xor, 2, SAME_DTYPE, BITS, 0, 0, 0, CALL(a, b))                         \
  X(OP_BITWISE_INVERT, bitwise_invert, 1, SAME_DTYPE, BITS, 0, 0, 0, CALL(x))                      \
  X(OP_BITWISE_LEFT_SHIFT, bitwise_left_shift, 2, SAME_DTYPE, INTEGERS, 0, 0, 0, CALL(a, b))       \
  X(OP_BITWISE_RIGHT_SHIFT, bitwise_right_shift, 2, SAME_DTYPE, INTEGERS, 0, 0, 0, CALL(a, b))     \
  X(OP_FLOOR, floor, 1, SAME_DTYPE, REALS, 1, 1, 0, CALL(x))                                       \
  X(OP_CEIL, ceil, 1, SAME_DTYPE, REALS, 1, 1, 0, CALL(x))                                         \
  X(OP_TRUNC, trunc, 1, SAME_DTYPE, REALS, 1, 1, 0, CALL(x))                                       \
  X(OP_ROUND, round, 1, SAME_DTYPE, NUMBERS, 1, 1, 2, CALL(x))                                     \
  X(OP_ISNAN, isnan, 1, GIVES_BOOL, ALL_DTYPES, 1, 1, 2, CALL(x))                                  \
  X(OP_ISINF, isinf, 1, GIVES_BOOL, ALL_DTYPES, 1, 1, 2, CALL(x))                                  \
  X(OP_ISFINITE, isfinite, 1, GIVES_BOOL, ALL_DTYPES, 1, 1, 2, CALL(x))                            \
  X(OP_SIGNBIT, signbit, 1, GIVES_BOOL, FLOATS, 1, 1, 0, CALL(x))                                  \
  X(OP_COPYSIGN, copysign, 2, SAME_DTYPE, FLOATS, 1, 1, 0, CALL(a, b))                             \
  X(OP_NEXTAFTER, nextafter, 2, SAME_DTYPE, FLOATS, 12, 16, 0, CALL(a, b))                         \
  X(OP_CONJ, conj, 1, SAME_DTYPE, NUMBERS, 1, 1, 2, CALL(x))                                       \
  X(OP_IMAG, imag, 1, GIVES_PART, NUMBERS, 1, 1, 2, CALL(x))                                       \
  X(OP_FLOOR_DIVIDE, floor_divide, 2, SAME_DTYPE, REALS, 90, 160, 0, CALL(a, b))                   \
  X(OP_REMAINDER, remainder, 2, SAME_DTYPE, REALS, 70, 130, 0, CALL(a, b))                         \
  X(OP_TRUNCATE_DIVIDE, truncate_divide, 2, SAME_DTYPE, REALS, 90, 160, 0, CALL(a, b))             \
  X(OP_FMOD, fmod, 2, SAME_DTYPE, REALS, 60, 110, 0, CALL(a, b))                                   \
  X(OP_SQRT, sqrt, 1, SAME_DTYPE, INEXACT, 10, 25, 200, CALL(x))                                   \
  X(OP_POW, pow, 2, SAME_DTYPE, NUMBERS, 80, 250, 600, CALL(a, b))                                 \
  X(OP_RSQRT, rsqrt, 1, SAME_DTYPE, INEXACT, 5, 15, 300, CALL(x))                                  \
  X(OP_EXP, exp, 1, SAME_DTYPE, INEXACT, 10, 40, 250, CALL(x))                                     \
  X(OP_EXPM1, expm1, 1, SAME_DTYPE, INEXACT, 25, 50, 450, CALL(x))                                 \
  X(OP_LOG, log, 1, SAME_DTYPE, INEXACT, 25, 70, 350, CALL(x))                                     \
  X(OP_LOG1P, log1p, 1, SAME_DTYPE, INEXACT, 30, 100, 450, CALL(x))                                \
  X(OP_LOG2, log2, 1, SAME_DTYPE, INEXACT, 25, 70, 350, CALL(x))                                   \
  X(OP_LOG10, log10, 1, SAME_DTYPE, INEXACT, 25, 70, 350, CALL(x))                                 \
  X(OP_LOGADDEXP, logaddexp, 2, SAME_DTYPE, FLOATS, 45, 150, 0, CALL(a, b))                        \
  X(OP_SIGMOID, sigmoid, 1, SAME_DTYPE, FLOATS, 15, 65, 0, CALL(x))                                \
  X(OP_HYPOT, hypot, 2, SAME_DTYPE, FLOATS, 25, 45, 0, CALL(a, b))                                 \
  X(OP_ATAN2, atan2, 2, SAME_DTYPE, FLOATS, 50, 130, 0, CALL(a, b))                                \
  X(OP_TANH, tanh, 1, SAME_DTYPE, INEXACT, 18, 80, 500, CALL(x))                                   \
  X(OP_SIN, sin, 1, SAME_DTYPE, INEXACT, 35, 70, 400, CALL(x))                                     \
  X(OP_COS, cos, 1, SAME_DTYPE, INEXACT, 35, 70, 400, CALL(x))                                     \
  X(OP_TAN, tan, 1, SAME_DTYPE, INEXACT, 80, 130, 500, CALL(x))                                    \
  X(OP_SINH, sinh, 1, SAME_DTYPE, INEXACT, 25, 80, 400, CALL(x))                                   \
  X(OP_COSH, cosh, 1, SAME_DTYPE, INEXACT, 15, 50, 400, CALL(x))                                   \
  X(OP_ASIN, asin, 1, SAME_DTYPE, INEXACT, 25, 90, 800, CALL(x))                                   \
  X(OP_ACOS, acos, 1, SAME_DTYPE, INEXACT, 25, 90, 800, CALL(x))                                   \
  X(OP_ATAN, atan, 1, SAME_DTYPE, INEXACT, 25, 70, 500, CALL(x))                                   \
  X(OP_ASINH, asinh, 1, SAME_DTYPE, INEXACT, 45, 160, 800, CALL(x))                                \
  X(OP_ACOSH, acosh, 1, SAME_DTYPE, INEXACT, 45, 160, 800, CALL(x))                                \
  X(OP_ATANH, atanh, 1, SAME_DTYPE, INEXACT, 35, 120, 500, CALL(x))                                \
  X(OP_LGAMMA, lgamma, 1, SAME_DTYPE, FLOATS, 110, 450, 0, CALL(x))                                \
  X(OP_ERF, erf, 1, SAME_DTYPE, FLOATS, 25, 70, 0, CALL(x))                                        \
  X(OP_DIGAMMA, digamma, 1, SAME_DTYPE, FLOATS, 90, 400, 0, CALL(x))                               \
  X(OP_ERFC, erfc, 1, SAME_DTYPE, FLOATS, 45, 120, 0, CALL(x))                                     \
  X(OP_ERFINV, erfinv, 1, SAME_DTYPE, FLOATS, 40, 250, 0, CALL(x))                                 \
  X(OP_NDTRI, ndtri, 1, SAME_DTYPE, FLOATS, 70, 250, 0, CALL(x))                                   \
  X(OP_BESSEL_I0, bessel_i0, 1, SAME_DTYPE, FLOATS, 50, 200, 0, CALL(x))                           \
  X(OP_BESSEL_I0E, bessel_i0e, 1, SAME_DTYPE, FLOATS, 50, 200, 0, CALL(x))                         \
  X(OP_BESSEL_I1, bessel_i1, 1, SAME_DTYPE, FLOATS, 50, 200, 0, CALL(x))                           \
  X(OP_BESSEL_I1E, bessel_i1e, 1, SAME_DTYPE, FLOATS, 50, 200, 0, CALL(x))                         \
  X(OP_BESSEL_J0, bessel_j0, 1, SAME_DTYPE, FLOATS, 150, 400, 0, CALL(x))                          \
  X(OP_BESSEL_J1, bessel_j1, 1, SAME_DTYPE, FLOATS, 150, 400, 0, CALL(x))                          \
  X(OP_BESSEL_K0, bessel_k0, 1, SAME_DTYPE, FLOATS, 90, 350, 0, CALL(x))                           \
  X(OP_BESSEL_K0E, bessel_k0e, 1, SAME_DTYPE, FLOATS, 90, 350, 0, CALL(x))                         \
  X(OP_BESSEL_K1, bessel_k1, 1, SAME_DTYPE, FLOATS, 90, 350, 0, CALL(x))                           \
  X(OP_BESSEL_K1E, bessel_k1e, 1, SAME_DTYPE, FLOATS, 90, 350, 0, CALL(x))                         \
  X(OP_BESSEL_Y0, bessel_y0, 1, SAME_DTYPE, FLOATS, 150, 400, 0, CALL(x))                          \
  X(OP_BESSEL_Y1, bessel_y1, 1, SAME_DTYPE, FLOATS, 150, 400, 0, CALL(x))                          \
  X(OP_POLYGAMMA, polygamma, 2, SAME_DTYPE, FLOATS, 500, 2000, 0, CALL(n, x))                      \
  X(OP_ZETA, zeta, 2, SAME_DTYPE, FLOATS, 400, 1500, 0, CALL(x, q))                                \
  X(OP_IGAMMA, igamma, 2, SAME_DTYPE, FLOATS, 1500, 1500, 0, CALL(a, x))                           \
  X(OP_IGAMMAC, igammac, 2, SAME_DTYPE, FLOATS, 1500, 1500, 0, CALL(a, x))                         \
  X(OP_IGAMMA_DER_A, igamma_der_a, 2, SAME_DTYPE, FLOATS, 1500, 1500, 0, CALL(a, x))               \
  X(OP_GAMMA_SAMPLE_DER_ALPHA, gamma_sample_der_alpha, 2, SAME_DTYPE, FLOATS, 1000, 1000, 0,       \
    CALL(a, x))                                                                                    \
  X(OP_BETAINC, betainc, 3, SAME_DTYPE, FLOATS, 3000, 3000, 0, CALL(a, b, x))                      \
  X(OP_UNIFORM, uniform, 1, SAME_DTYPE, INEXACT, 3, 4, 8, NO_CALL)                                 \
  X(OP_NORMAL, normal, 1, SAME_DTYPE, 1 << OT_F32 | 1 << OT_F64, 35, 250, 0, NO_CALL)              \
  X(OP_MULTIPLY_HIGH, multiply_high, 2, SAME_DTYPE, 1 << OT_U64, 0, 0, 0, NO_CALL)

#define EACH_OPERATION(X)                                                                          \
  EACH_LEAF(X)                                                                                     \
  EACH_ROW_OP(X) X(OP_CAST, cast, 1, SAME_DTYPE, ALL_DTYPES, 2, 2, 4, NO_CALL) EACH_COMPUTED(X)

/* OP_WHERE has its condition last, so that any operation's dtype is that of its first operand. */
typedef enum {
#define ENUMERATE(operation, ...) operation,
  EACH_OPERATION(ENUMERATE)
#undef ENUMERATE
      OPERATION_COUNT
} operation;

typedef struct {
  const char *name;
  int operands;
  result_rule result;
  uint32_t dtypes;
} operation_info;

extern const operation_info operations[OPERATION_COUNT];

/* Roughly how many instructions one element inlines to on a GPU. `t` is the first operand's dtype.
 */
int op_cost(operation op, ot_dtype t);

#pragma omp begin declare target

OT_INLINE bool has_dtype(uint32_t set, ot_dtype dtype) { return set >> dtype & 1; }

/* Whether a leaf's value depends on where it is read. */
OT_INLINE bool is_placed(operation op) { return op < OP_CONSTANT; }
OT_INLINE bool is_row_op(operation op) { return op > OP_CONSTANT && op < OP_CAST; }

OT_INLINE bool is_test(operation op) {
#define OR_THIS(operation, name, operands, result, ...)                                            \
  || ((result) == GIVES_BOOL && op == (operation))
  return false EACH_COMPUTED(OR_THIS);
#undef OR_THIS
}

OT_INLINE ot_dtype result_dtype(result_rule rule, ot_dtype dtype) {
  return rule == GIVES_BOOL ? OT_BOOL : rule == GIVES_PART ? part_dtype(dtype) : dtype;
}

#pragma omp end declare target
