#include "kernels/fused/program.h"

#include <string.h>

typedef struct {
  const expression *e;
  program *p;
  uint64_t free_slots;
  int alive_bytes;
  uint16_t uses[MAX_VALUES]; /* that are still to come */
  uint16_t operand[MAX_VALUES];
} allocator;

/* Halves share registers. */
static int register_bytes(ot_dtype t) {
  return is_half(t) || dtype_size(t) > 4 ? (int)dtype_size(t) : 4;
}

static uint16_t use(allocator *a, int index) {
  uint16_t operand = a->operand[index];
  if (!--a->uses[index] && operand < MAX_ALIVE) {
    a->free_slots |= (uint64_t)1 << operand;
    a->alive_bytes -= register_bytes(a->e->values[index].dtype);
  }
  return operand;
}

static bool add_instruction(allocator *a, int index) {
  const value *v = &a->e->values[index];
  program *p = a->p;
  instruction in = {.op = v->op, .dtype = v->dtype, .gives = v->dtype};
  if (is_placed(v->op))
    in.address_at = (uint16_t)(a->e->output_count + v->operands[0]);
  else
    in.dtype = a->e->values[v->operands[0]].dtype;
  for (int k = 0; k < operations[v->op].operands; k++)
    in.operands[k] = use(a, v->operands[k]);
  if (!a->free_slots)
    return false;
  a->operand[index] = in.result = (uint8_t)__builtin_ctzll(a->free_slots);
  a->free_slots &= a->free_slots - 1;
  a->alive_bytes += register_bytes(v->dtype);
  p->alive_bytes = a->alive_bytes > p->alive_bytes ? a->alive_bytes : p->alive_bytes;
  p->cost += op_cost(v->op, in.dtype);
  p->instructions[p->count++] = in;
  return true;
}

static void add_stores(allocator *a, int store, int index) {
  uint8_t dtype = a->e->values[index].dtype;
  for (int i = 0; i < a->e->output_count; i++)
    if (a->e->outputs[i].value == index)
      a->p->instructions[a->p->count++] = (instruction){.op = (uint8_t)store,
                                                        .dtype = dtype,
                                                        .gives = dtype,
                                                        .operands = {use(a, index)},
                                                        .address_at = (uint16_t)i};
}

bool make_program(const expression *e, int store, program *p) {
  allocator a;
  a.e = e;
  a.p = p;
  a.free_slots = UINT64_MAX >> (64 - MAX_ALIVE);
  a.alive_bytes = p->count = p->cost = p->alive_bytes = 0;
  memset(a.uses, 0, (size_t)e->value_count * sizeof *a.uses);
  for (const value *v = e->values; v < e->values + e->value_count; v++)
    for (int k = 0; k < operations[v->op].operands; k++)
      a.uses[v->operands[k]]++;
  for (int i = 0; i < e->output_count; i++)
    a.uses[e->outputs[i].value]++;
  for (int i = 0; i < e->value_count; i++) {
    if (e->values[i].op == OP_CONSTANT)
      a.operand[i] = (uint16_t)(MAX_ALIVE + e->values[i].operands[0]);
    else if (!add_instruction(&a, i))
      return false;
    add_stores(&a, store, i);
  }
  return true;
}
