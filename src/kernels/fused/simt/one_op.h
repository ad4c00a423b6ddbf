/* DEFINE_FORMULA for lanes, which take vectors. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/fused/one_op_formula.h"

#pragma omp begin declare target

typedef struct {
  chunk of[ONE_OP_UNROLL][3];
} vectors;

OT_INLINE void load_operands(const frame *f, uint32_t operands, ot_dtype t, uint32_t width,
                             vectors *x) {
  plan_pointer plan = (plan_pointer)f->plan;
  EACH_OPERAND (k, operands) {
    chunk given = *IN_PLAN(chunk, plan->operands[k], 0);
    OT_ALWAYS_UNROLL
    for (uint32_t u = 0; u < ONE_OP_UNROLL; u++)
      x->of[u][k] = plan->constants >> k & 1
                        ? given
                        : load_vector(f->places[u], as_element(given).low, f->places[u].first,
                                      operand_size(t, k), width, true);
  }
}

#define DEFINE_FORMULA(op, operands, t, gives)                                                     \
  OT_INLINE chunk op##_##t##_##gives##_vector(chunk a, chunk b, chunk c) {                         \
    chunk result = 0;                                                                              \
    bool pairs = is_half(gives) && ((op) != OP_CAST || (t) == OT_F32);                             \
    uint32_t size = dtype_size(t), count = one_op_width(t, gives) >> pairs;                        \
    EACH_VECTOR (i, count) {                                                                       \
      if (pairs && (op) == OP_CAST)                                                                \
        result[i] = ot_round_x2(gives, as_f32(t, get_element(a, size, 2 * i)),                     \
                                as_f32(t, get_element(a, size, 2 * i + 1)));                       \
      else if (pairs)                                                                              \
        result[i] = apply_arithmetic_to_pair(op, t, a[i], b[i], 0);                                \
      else                                                                                         \
        result = put_element(result, dtype_size(gives), i,                                         \
                             ELEMENT_RESULT(op, t, gives, get_element(a, size, i),                 \
                                            get_element(b, size, i), get_element(c, 1, i)));       \
    }                                                                                              \
    return result;                                                                                 \
  }                                                                                                \
  OT_INLINE void op##_##t##_##gives(const frame *f) {                                              \
    vectors x = {0};                                                                               \
    uint64_t output = ((plan_pointer)f->plan)->output;                                             \
    load_operands(f, operands, t, one_op_width(t, gives), &x);                                     \
    OT_ALWAYS_UNROLL                                                                               \
    for (uint32_t u = 0; u < ONE_OP_UNROLL; u++)                                                   \
      store_vector(f->places[u], output, f->places[u].first, dtype_size(gives),                    \
                   one_op_width(t, gives), true,                                                   \
                   op##_##t##_##gives##_vector(x.of[u][0], x.of[u][1], x.of[u][2]));               \
  }

#pragma omp end declare target
