/* The one list of elementwise operations. Public calls that are missing here are made of these. */
#pragma once

#include "core/dtype.h"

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

/* X(operation, name, operands, result, dtypes that it takes, those for which it is light) */
#define EACH_LEAF(X)                                                                               \
  X(OP_INPUT, "input", 0, SAME_DTYPE, 0, 0)                                                        \
  X(OP_POSITION, "position", 0, SAME_DTYPE, 0, 0)                                                  \
  X(OP_RANDOM_BITS, "random_bits", 0, SAME_DTYPE, 0, 0)                                            \
  X(OP_CONSTANT, "constant", 0, SAME_DTYPE, 0, 0)

#define EACH_COMPUTED(X)                                                                           \
  X(OP_ADD, "add", 2, SAME_DTYPE, NUMBERS, NUMBERS)                                                \
  X(OP_SUBTRACT, "subtract", 2, SAME_DTYPE, NUMBERS, NUMBERS)                                      \
  X(OP_MULTIPLY, "multiply", 2, SAME_DTYPE, NUMBERS, NUMBERS)                                      \
  X(OP_DIVIDE, "divide", 2, SAME_DTYPE, INEXACT, FLOATS)                                           \
  X(OP_NEGATIVE, "negative", 1, SAME_DTYPE, NUMBERS, NUMBERS)                                      \
  X(OP_ABS, "abs", 1, GIVES_PART, NUMBERS, REALS)                                                  \
  X(OP_SIGN, "sign", 1, SAME_DTYPE, NUMBERS, REALS)                                                \
  X(OP_FMA, "fma", 3, SAME_DTYPE, REALS, REALS)                                                    \
  X(OP_MAXIMUM, "maximum", 2, SAME_DTYPE, ORDERED, ORDERED)                                        \
  X(OP_MINIMUM, "minimum", 2, SAME_DTYPE, ORDERED, ORDERED)                                        \
  X(OP_EQUAL, "equal", 2, GIVES_BOOL, ALL_DTYPES, ALL_DTYPES)                                      \
  X(OP_NOT_EQUAL, "not_equal", 2, GIVES_BOOL, ALL_DTYPES, ALL_DTYPES)                              \
  X(OP_LESS, "less", 2, GIVES_BOOL, ORDERED, ORDERED)                                              \
  X(OP_LESS_EQUAL, "less_equal", 2, GIVES_BOOL, ORDERED, ORDERED)                                  \
  X(OP_WHERE, "where", 3, SAME_DTYPE, ALL_DTYPES, ALL_DTYPES)                                      \
  X(OP_BITWISE_AND, "bitwise_and", 2, SAME_DTYPE, BITS, BITS)                                      \
  X(OP_BITWISE_OR, "bitwise_or", 2, SAME_DTYPE, BITS, BITS)                                        \
  X(OP_BITWISE_XOR, "bitwise_xor", 2, SAME_DTYPE, BITS, BITS)                                      \
  X(OP_BITWISE_INVERT, "bitwise_invert", 1, SAME_DTYPE, BITS, BITS)                                \
  X(OP_BITWISE_LEFT_SHIFT, "bitwise_left_shift", 2, SAME_DTYPE, INTEGERS, INTEGERS)                \
  X(OP_BITWISE_RIGHT_SHIFT, "bitwise_right_shift", 2, SAME_DTYPE, INTEGERS, INTEGERS)              \
  X(OP_FLOOR, "floor", 1, SAME_DTYPE, REALS, REALS)                                                \
  X(OP_CEIL, "ceil", 1, SAME_DTYPE, REALS, REALS)                                                  \
  X(OP_TRUNC, "trunc", 1, SAME_DTYPE, REALS, REALS)                                                \
  X(OP_ROUND, "round", 1, SAME_DTYPE, NUMBERS, REALS)                                              \
  X(OP_ISNAN, "isnan", 1, GIVES_BOOL, ALL_DTYPES, ORDERED)                                         \
  X(OP_ISINF, "isinf", 1, GIVES_BOOL, ALL_DTYPES, ORDERED)                                         \
  X(OP_ISFINITE, "isfinite", 1, GIVES_BOOL, ALL_DTYPES, ORDERED)                                   \
  X(OP_SIGNBIT, "signbit", 1, GIVES_BOOL, FLOATS, FLOATS)                                          \
  X(OP_COPYSIGN, "copysign", 2, SAME_DTYPE, FLOATS, FLOATS)                                        \
  X(OP_NEXTAFTER, "nextafter", 2, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_CONJ, "conj", 1, SAME_DTYPE, NUMBERS, NUMBERS)                                              \
  X(OP_IMAG, "imag", 1, GIVES_PART, NUMBERS, NUMBERS)                                              \
  X(OP_FLOOR_DIVIDE, "floor_divide", 2, SAME_DTYPE, REALS, 0)                                      \
  X(OP_REMAINDER, "remainder", 2, SAME_DTYPE, REALS, 0)                                            \
  X(OP_TRUNCATE_DIVIDE, "truncate_divide", 2, SAME_DTYPE, REALS, 0)                                \
  X(OP_FMOD, "fmod", 2, SAME_DTYPE, REALS, 0)                                                      \
  X(OP_POW, "pow", 2, SAME_DTYPE, NUMBERS, 0)                                                      \
  X(OP_SQRT, "sqrt", 1, SAME_DTYPE, INEXACT, FLOATS)                                               \
  X(OP_RSQRT, "rsqrt", 1, SAME_DTYPE, INEXACT, SHORT_FLOATS)                                       \
  X(OP_EXP, "exp", 1, SAME_DTYPE, INEXACT, SHORT_FLOATS)                                           \
  X(OP_EXPM1, "expm1", 1, SAME_DTYPE, INEXACT, SHORT_FLOATS)                                       \
  X(OP_LOG, "log", 1, SAME_DTYPE, INEXACT, SHORT_FLOATS)                                           \
  X(OP_LOG1P, "log1p", 1, SAME_DTYPE, INEXACT, SHORT_FLOATS)                                       \
  X(OP_LOG2, "log2", 1, SAME_DTYPE, INEXACT, 0)                                                    \
  X(OP_LOG10, "log10", 1, SAME_DTYPE, INEXACT, 0)                                                  \
  X(OP_LOGADDEXP, "logaddexp", 2, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_SIGMOID, "sigmoid", 1, SAME_DTYPE, FLOATS, SHORT_FLOATS)                                    \
  X(OP_HYPOT, "hypot", 2, SAME_DTYPE, FLOATS, 0)                                                   \
  X(OP_ATAN2, "atan2", 2, SAME_DTYPE, FLOATS, 0)                                                   \
  X(OP_TANH, "tanh", 1, SAME_DTYPE, INEXACT, SHORT_FLOATS)                                         \
  X(OP_SIN, "sin", 1, SAME_DTYPE, INEXACT, 1 << OT_F32)                                            \
  X(OP_COS, "cos", 1, SAME_DTYPE, INEXACT, 1 << OT_F32)                                            \
  X(OP_TAN, "tan", 1, SAME_DTYPE, INEXACT, 0)                                                      \
  X(OP_SINH, "sinh", 1, SAME_DTYPE, INEXACT, 0)                                                    \
  X(OP_COSH, "cosh", 1, SAME_DTYPE, INEXACT, 0)                                                    \
  X(OP_ASIN, "asin", 1, SAME_DTYPE, INEXACT, 0)                                                    \
  X(OP_ACOS, "acos", 1, SAME_DTYPE, INEXACT, 0)                                                    \
  X(OP_ATAN, "atan", 1, SAME_DTYPE, INEXACT, 0)                                                    \
  X(OP_ASINH, "asinh", 1, SAME_DTYPE, INEXACT, 0)                                                  \
  X(OP_ACOSH, "acosh", 1, SAME_DTYPE, INEXACT, 0)                                                  \
  X(OP_ATANH, "atanh", 1, SAME_DTYPE, INEXACT, 0)                                                  \
  X(OP_LGAMMA, "lgamma", 1, SAME_DTYPE, FLOATS, SHORT_FLOATS)                                      \
  X(OP_ERF, "erf", 1, SAME_DTYPE, FLOATS, SHORT_FLOATS)                                            \
  X(OP_DIGAMMA, "digamma", 1, SAME_DTYPE, FLOATS, 0)                                               \
  X(OP_ERFC, "erfc", 1, SAME_DTYPE, FLOATS, 0)                                                     \
  X(OP_ERFINV, "erfinv", 1, SAME_DTYPE, FLOATS, 0)                                                 \
  X(OP_NDTRI, "ndtri", 1, SAME_DTYPE, FLOATS, 0)                                                   \
  X(OP_BESSEL_I0, "bessel_i0", 1, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_BESSEL_I0E, "bessel_i0e", 1, SAME_DTYPE, FLOATS, 0)                                         \
  X(OP_BESSEL_I1, "bessel_i1", 1, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_BESSEL_I1E, "bessel_i1e", 1, SAME_DTYPE, FLOATS, 0)                                         \
  X(OP_BESSEL_J0, "bessel_j0", 1, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_BESSEL_J1, "bessel_j1", 1, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_BESSEL_K0, "bessel_k0", 1, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_BESSEL_K0E, "bessel_k0e", 1, SAME_DTYPE, FLOATS, 0)                                         \
  X(OP_BESSEL_K1, "bessel_k1", 1, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_BESSEL_K1E, "bessel_k1e", 1, SAME_DTYPE, FLOATS, 0)                                         \
  X(OP_BESSEL_Y0, "bessel_y0", 1, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_BESSEL_Y1, "bessel_y1", 1, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_POLYGAMMA, "polygamma", 2, SAME_DTYPE, FLOATS, 0)                                           \
  X(OP_ZETA, "zeta", 2, SAME_DTYPE, FLOATS, 0)                                                     \
  X(OP_IGAMMA, "igamma", 2, SAME_DTYPE, FLOATS, 0)                                                 \
  X(OP_IGAMMAC, "igammac", 2, SAME_DTYPE, FLOATS, 0)                                               \
  X(OP_IGAMMA_DER_A, "igamma_der_a", 2, SAME_DTYPE, FLOATS, 0)                                     \
  X(OP_GAMMA_SAMPLE_DER_ALPHA, "gamma_sample_der_alpha", 2, SAME_DTYPE, FLOATS, 0)                 \
  X(OP_BETAINC, "betainc", 3, SAME_DTYPE, FLOATS, 0)                                               \
  X(OP_UNIFORM, "uniform", 1, SAME_DTYPE, INEXACT, FLOATS)                                         \
  X(OP_NORMAL, "normal", 1, SAME_DTYPE, FLOATS, 1 << OT_F32)                                       \
  X(OP_MULTIPLY_HIGH, "multiply_high", 2, SAME_DTYPE, 1 << OT_U64, 1 << OT_U64)

#define EACH_OPERATION(X)                                                                          \
  EACH_LEAF(X) X(OP_CAST, "cast", 1, SAME_DTYPE, ALL_DTYPES, ALL_DTYPES) EACH_COMPUTED(X)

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
  uint32_t dtypes, light;
} operation_info;

extern const operation_info operations[OPERATION_COUNT];

#pragma omp begin declare target

OT_INLINE bool has_dtype(uint32_t set, ot_dtype dtype) { return set >> dtype & 1; }

/* Whether a leaf's value depends on where it is read. */
OT_INLINE bool is_placed(operation op) { return op < OP_CONSTANT; }

OT_INLINE ot_dtype result_dtype(result_rule rule, ot_dtype dtype) {
  return rule == GIVES_BOOL ? OT_BOOL : rule == GIVES_PART ? part_dtype(dtype) : dtype;
}

#pragma omp end declare target
