/* The formulas of one op that the build instantiates, so that they need no compiler. Their operands
   are dense and aligned, or constants. */
#pragma once

#include "kernels/chunk.h"
#include "kernels/fused/formula_plan.h"

/* X(op, operands, dtype, the result's dtype). A cast to the same dtype fills. That and `where` only
   move bits, so one dtype stands for all of its size. */
/* clang-format off */
#define ONE_OPS_OF_REAL(X, t)                                                                      \
  X(OP_ADD, 2, t, t) X(OP_SUBTRACT, 2, t, t) X(OP_MULTIPLY, 2, t, t) X(OP_NEGATIVE, 1, t, t)       \
  X(OP_ABS, 1, t, t) X(OP_MAXIMUM, 2, t, t) X(OP_MINIMUM, 2, t, t) X(OP_EQUAL, 2, t, OT_BOOL)      \
  X(OP_NOT_EQUAL, 2, t, OT_BOOL) X(OP_LESS, 2, t, OT_BOOL) X(OP_LESS_EQUAL, 2, t, OT_BOOL)
#define ONE_OPS_OF_FLOAT(X, t) ONE_OPS_OF_REAL(X, t) X(OP_DIVIDE, 2, t, t) X(OP_SQRT, 1, t, t)
#define ONE_OPS_OF_INTEGER(X, t)                                                                   \
  ONE_OPS_OF_REAL(X, t) X(OP_FLOOR_DIVIDE, 2, t, t) X(OP_REMAINDER, 2, t, t)
#define CASTS_BETWEEN(X, a, b) X(OP_CAST, 1, a, b) X(OP_CAST, 1, b, a)
#define EACH_ONE_OP(X)                                                                             \
  ONE_OPS_OF_FLOAT(X, OT_F16) ONE_OPS_OF_FLOAT(X, OT_BF16) ONE_OPS_OF_FLOAT(X, OT_F32)             \
  ONE_OPS_OF_FLOAT(X, OT_F64) ONE_OPS_OF_INTEGER(X, OT_I32) ONE_OPS_OF_INTEGER(X, OT_I64)          \
  CASTS_BETWEEN(X, OT_F16, OT_BF16) CASTS_BETWEEN(X, OT_F16, OT_F32)                               \
  CASTS_BETWEEN(X, OT_F16, OT_F64) CASTS_BETWEEN(X, OT_F16, OT_I32)                                \
  CASTS_BETWEEN(X, OT_F16, OT_I64) CASTS_BETWEEN(X, OT_BF16, OT_F32)                               \
  CASTS_BETWEEN(X, OT_BF16, OT_F64) CASTS_BETWEEN(X, OT_BF16, OT_I32)                              \
  CASTS_BETWEEN(X, OT_BF16, OT_I64) CASTS_BETWEEN(X, OT_F32, OT_F64)                               \
  CASTS_BETWEEN(X, OT_F32, OT_I32) CASTS_BETWEEN(X, OT_F32, OT_I64)                                \
  CASTS_BETWEEN(X, OT_F64, OT_I32) CASTS_BETWEEN(X, OT_F64, OT_I64)                                \
  CASTS_BETWEEN(X, OT_I32, OT_I64) X(OP_CAST, 1, OT_U8, OT_F32) X(OP_CAST, 1, OT_BOOL, OT_F32)     \
  X(OP_WHERE, 3, OT_U16, OT_U16) X(OP_WHERE, 3, OT_U32, OT_U32) X(OP_WHERE, 3, OT_U64, OT_U64)     \
  X(OP_CAST, 1, OT_U8, OT_U8) X(OP_CAST, 1, OT_U16, OT_U16) X(OP_CAST, 1, OT_U32, OT_U32)          \
  X(OP_CAST, 1, OT_U64, OT_U64) X(OP_CAST, 1, OT_C128, OT_C128)
/* clang-format on */

#define ONE_OP_CODE(op, t, gives) (((uint32_t)(op) * 16 + (uint32_t)(t)) * 16 + (uint32_t)(gives))

typedef struct {
  formula_plan formula;
  divisor row; /* the only dim */
  uint32_t code;
  uint64_t output;
  uint32_t constants, unused; /* a bit for each operand that is one */
  uint64_t operands[3][2];    /* an address, or a chunk of the constant */
} one_op_plan;

#pragma omp begin declare target

OT_INLINE uint32_t one_op_width(ot_dtype t, ot_dtype gives) {
  return CHUNK_BYTES / (dtype_size(t) > dtype_size(gives) ? dtype_size(t) : dtype_size(gives));
}

#pragma omp end declare target
