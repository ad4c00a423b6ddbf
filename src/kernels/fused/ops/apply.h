/* The value of each op of the table: the only definition, for every kind of kernel. With a constant
   op and dtype it folds to that op's code. With others it is the interpreter, so each function is
   called from one place for each precision. */
#pragma once

#include "kernels/fused/ops/arithmetic.h"
#include "kernels/fused/ops/random.h"
#include "kernels/outlined.h"

#include <omptensor/device/bessel.h>
#include <omptensor/device/incomplete_beta.h>

#define OT_GENERIC "kernels/fused/ops/special.h"
#include <omptensor/device/generic/instantiate.h>
#define OT_GENERIC "kernels/fused/ops/elementary.h"
#include <omptensor/device/generic/instantiate.h>
#define OT_GENERIC "kernels/fused/ops/complex.h"
#include <omptensor/device/generic/instantiate.h>

#pragma omp begin declare target

/* `t` is f16, bf16 or f32. The result is not yet rounded to it. */
OT_INLINE float function_in_f32(operation op, ot_dtype t, element a, element b, element c) {
  return op == OP_UNIFORM ? uniform_in_f32(t, a)
                          : ot_function_f32(op, t, as_f32(t, a), as_f32(t, b), as_f32(t, c));
}

/* `t` is the first operand's dtype, and one that the table gives the op. */
OT_INLINE element apply_op(operation op, ot_dtype t, element a, element b, element c) {
  if (is_arithmetic(op, t))
    return apply_arithmetic(op, t, a, b, c);
  if (op == OP_UNIFORM || op == OP_NORMAL)
    return op == OP_UNIFORM ? uniform_element(t, a) : normal_element(t, a);
  if (is_complex(t))
    return t == OT_C64 ? ot_apply_function_c64(op, a, b) : ot_apply_function_c128(op, a, b);
  return t == OT_F64 ? from_f64(ot_function_f64(op, t, as_f64(a), as_f64(b), as_f64(c)))
                     : round_f32(t, function_in_f32(op, t, a, b, c));
}

/* On both halves of a word, for an op whose operands and result are all f16 or all bf16. */
OT_INLINE uint32_t apply_op_to_pair(operation op, ot_dtype t, uint32_t a, uint32_t b, uint32_t c) {
  if (is_arithmetic(op, t))
    return apply_arithmetic_to_pair(op, t, a, b, c);
  return ot_round_x2(
      t, function_in_f32(op, t, from_bits(a), from_bits(b), from_bits(c)),
      function_in_f32(op, t, from_bits(a >> 16), from_bits(b >> 16), from_bits(c >> 16)));
}

#pragma omp end declare target
