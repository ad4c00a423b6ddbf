/* DEFINE_FORMULA for a CPU thread, which takes an element. */
#pragma once

#include "kernels/fused/one_op_formula.h"

OT_INLINE int64_t index_of(const frame *f) {
  return (int64_t)(f->places[0].first + f->places[0].step);
}

OT_INLINE element load_operand(const frame *f, uint32_t operands, ot_dtype t, uint32_t k) {
  plan_pointer plan = (plan_pointer)f->plan;
  if (k >= operands || plan->constants >> k & 1)
    return (element){plan->operands[k][0], plan->operands[k][1]};
  return load_element(plan->operands[k][0], index_of(f), operand_size(t, k));
}

#define DEFINE_FORMULA(op, operands, t, gives)                                                     \
  OT_INLINE void op##_##t##_##gives(const frame *f) {                                              \
    store_element(f->places[0], ((plan_pointer)f->plan)->output, index_of(f), dtype_size(gives),   \
                  ELEMENT_RESULT(op, t, gives, load_operand(f, operands, t, 0),                    \
                                 load_operand(f, operands, t, 1),                                  \
                                 load_operand(f, operands, t, 2)));                                \
  }
