/* What the two ways of defining a formula of one op share. */
#pragma once

#include "kernels/fused/frame.h"
#include "kernels/fused/one_op_plan.h"
#include "kernels/fused/ops/arithmetic.h"

#pragma omp begin declare target

typedef const OT_CONSTANT one_op_plan *plan_pointer;

#define EACH_OPERAND(k, operands)                                                                  \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(k) = 0; (k) < 3; (k)++)                                                            \
    if ((k) < (operands))

OT_INLINE uint32_t operand_size(ot_dtype t, uint32_t k) { return k == 2 ? 1 : dtype_size(t); }

/* These and the formulas are macros, so that each op is folded before it is inlined. */
#define ELEMENT_RESULT(op, t, gives, a, b, c)                                                      \
  ((op) == OP_CAST ? cast_element(t, gives, a) : apply_arithmetic(op, t, a, b, c))

#pragma omp end declare target
