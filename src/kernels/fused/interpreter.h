/* The formula that reads its instructions from the plan, and so stands in for any other. It has a
   vector width and an unroll of 1. It is one function, with its values in private memory. */
#pragma once

#include "kernels/fused/frame.h"
#include "kernels/fused/ops/apply.h"

#pragma omp begin declare target

OT_INLINE element read_operand(formula_plan_pointer plan, const element *slots, uint32_t operand) {
  if (operand < MAX_ALIVE)
    return slots[operand];
  return plan_constant(plan, (operand - MAX_ALIVE) * 8, sizeof(element));
}

/* One wide load. Field by field, AMD would lose sight of the fact that all lanes branch alike. */
OT_INLINE instruction read_instruction(formula_plan_pointer plan, uint32_t index) {
  chunk fields = IN_PLAN(chunk, plan, plan->instructions_at)[index];
  return OT_BITCAST(instruction, fields);
}

OT_INLINE element trade(uint64_t *word, element given) {
  element taken = from_bits(*word);
  *word = given.low;
  return taken;
}

/* Runs `count` instructions on one element. Each row op trades its operand for its result, in its
   word of `row_values`. */
static __attribute__((noinline)) void interpret(formula_plan_pointer plan, uint32_t index,
                                                OT_LOCAL char *tile, uint32_t in_tile,
                                                uint32_t count, uint32_t pass,
                                                uint64_t *row_values) {
  element slots[MAX_ALIVE];
  vector_place p = {index, 1, in_tile, 0};
  uint32_t known_strides = 0;
  int64_t offset = 0;
  OT_NO_UNROLL
  for (uint32_t i = 0; i < count; i++) {
    instruction in = read_instruction(plan, i);
    uint32_t size = dtype_size(in.dtype);
    if (in.strides_at && in.strides_at != known_strides)
      offset = find_offset(plan, p, in.access, plan->rank, true, known_strides = in.strides_at);
    if (in.op == OP_INPUT) {
      slots[in.result] = load_element(plan_word(plan, in.address_at), offset, size);
      continue;
    }
    element a = read_operand(plan, slots, in.operands[0]);
    if (in.op > OP_CAST && in.op < OP_STORE)
      slots[in.result] = apply_op(in.op, in.dtype, a, read_operand(plan, slots, in.operands[1]),
                                  read_operand(plan, slots, in.operands[2]));
    else if (in.op == OP_CAST)
      slots[in.result] = cast_element(in.dtype, in.gives, a);
    else if (in.op == OP_GATHER)
      slots[in.result] =
          load_element(plan_word(plan, in.address_at), offset + (int64_t)a.low, size);
    else if (in.op >= OP_STORE && in.pass != pass)
      continue;
    else if (in.op == OP_STORE || in.op == OP_STORE_PER_ROW)
      store_element(p, plan_word(plan, in.address_at), offset, size, a);
    else if (in.op == OP_STORE_IN_TILE && (OT_SIMT || tile))
      store_element_in_tile(p, tile + plan_word(plan, in.address_at), size, a);
    else if (in.op == OP_REPORT)
      report_element(p, plan_word(plan, in.address_at), a);
    else if (in.op == OP_POSITION)
      slots[in.result] = from_bits(plan_word(plan, in.address_at) + (uint64_t)offset);
    else if (is_row_op(in.op) && row_values)
      slots[in.result] = trade(&row_values[in.address_at], a);
    else
      slots[in.result] = random_element(
          plan, in.address_at, offset + (in.op == OP_RANDOM_AT ? (int64_t)a.low : 0), size);
  }
}

OT_INLINE void interpreted_formula(const frame *f) {
  vector_place p = f->places[0];
  if (p.left)
    interpret(f->plan, p.first + (uint32_t)p.step, f->tile, p.in_tile + (uint32_t)p.step,
              f->plan->instruction_count, 0, NULL);
}

#pragma omp end declare target
