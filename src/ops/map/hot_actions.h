/* The actions of the hot machine. Each has a dense code for each place that its operand can be in.
 */
#pragma once

#include "ops/map/operations.h"

/* clang-format off */
#define HOT_ARITHMETIC(BINARY, t) BINARY(OP_ADD, t) BINARY(OP_SUBTRACT, t) BINARY(OP_MULTIPLY, t)
#define HOT_FLOAT(UNARY, BINARY, t)                                                                \
  HOT_ARITHMETIC(BINARY, t) BINARY(OP_MAXIMUM, t) BINARY(OP_MINIMUM, t) UNARY(OP_NEGATIVE, t)      \
  UNARY(OP_ABS, t) UNARY(OP_EXP, t) UNARY(OP_TANH, t) UNARY(OP_SIGMOID, t) UNARY(OP_UNIFORM, t)
#define EACH_HOT_ACTION(CAST, UNARY, BINARY)                                                       \
  HOT_FLOAT(UNARY, BINARY, OT_F16) HOT_FLOAT(UNARY, BINARY, OT_BF16)                               \
  HOT_FLOAT(UNARY, BINARY, OT_F32) HOT_ARITHMETIC(BINARY, OT_F64) HOT_ARITHMETIC(BINARY, OT_I32)   \
  HOT_ARITHMETIC(BINARY, OT_I64) BINARY(OP_ADD, OT_U8) UNARY(OP_LOG, OT_F32)                       \
  UNARY(OP_LGAMMA, OT_F32) UNARY(OP_NORMAL, OT_F32) CAST(OT_U8, OT_F32)                            \
  CAST(OT_F32, OT_F16) CAST(OT_F32, OT_BF16) CAST(OT_F16, OT_F32) CAST(OT_BF16, OT_F32)

/* These need more registers, so only the spaced kernel has them. */
#define WARM_FLOAT(UNARY, BINARY, t)                                                               \
  BINARY(OP_DIVIDE, t) UNARY(OP_SQRT, t) UNARY(OP_RSQRT, t) UNARY(OP_ERF, t)
#define EACH_WARM_ACTION(UNARY, BINARY)                                                            \
  WARM_FLOAT(UNARY, BINARY, OT_F16) WARM_FLOAT(UNARY, BINARY, OT_BF16)                             \
  WARM_FLOAT(UNARY, BINARY, OT_F32) UNARY(OP_LOG, OT_F16) UNARY(OP_LOG, OT_BF16)                   \
  UNARY(OP_SIN, OT_F32) UNARY(OP_COS, OT_F32)
/* clang-format on */

#define HOT_CODE(first, second) HOT_##first##_##second

/* Added to a binary action's code. Only a difference or a quotient is ever swapped, and only a
   product has the accumulator on both sides. */
enum { WITH_SLOT, WITH_CONSTANT, SPECIAL_WITH_SLOT, SPECIAL_WITH_CONSTANT };

/* clang-format off */
enum {
  HOT_TAKE_SLOT,
  HOT_TAKE_CONSTANT,
  HOT_STORE,
#define ONE_CODE(first, second) HOT_CODE(first, second),
#define BINARY_CODES(op, t) HOT_CODE(op, t), HOT_LAST_##op##_##t = HOT_CODE(op, t) + 3,
  EACH_HOT_ACTION(ONE_CODE, ONE_CODE, BINARY_CODES)
  END_OF_HOT,
  EACH_WARM_ACTION(ONE_CODE, BINARY_CODES)
  END_OF_WARM
#undef ONE_CODE
#undef BINARY_CODES
};
/* clang-format on */

_Static_assert(END_OF_WARM <= UINT8_MAX, "a step has one byte for its code");
