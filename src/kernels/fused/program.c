#include "kernels/fused/program.h"
#include "base/divisor.h"

#include <string.h>

_Static_assert(OP_STORE + IN_TILE == OP_STORE_IN_TILE && OP_STORE + REPORTED == OP_REPORT,
               "each kind of output has its store");

typedef struct {
  const expression *e;
  program *p;
  uint64_t free_slots;
  int alive_bytes, row_ops;
  uint16_t uses[MAX_VALUES]; /* that are still to come */
  uint16_t operand[MAX_VALUES];
  uint8_t pass[MAX_VALUES]; /* the first in which it is known */
  bool is_per_row[MAX_VALUES];
} allocator;

/* Halves share registers, and a thread's elements share a value that is per row. */
static int register_bytes(const allocator *a, int index) {
  ot_dtype t = a->e->values[index].dtype;
  return a->is_per_row[index] ? 0 : is_half(t) || dtype_size(t) > 4 ? (int)dtype_size(t) : 4;
}

static bool moves_along_row(const expression *e, const expression_input *input) {
  for (int axis = 0; axis < e->shape.rank; axis++)
    if (e->row_axes >> axis & 1 && input->map.strides[axis])
      return true;
  return false;
}

static void survey_value(allocator *a, int index) {
  const expression *e = a->e;
  const value *v = &e->values[index];
  bool is_per_row =
      e->row_axes && !(is_placed(v->op) && moves_along_row(e, &e->inputs[place_of_leaf(v)]));
  int64_t pass = 0;
  for (int k = 0; k < operations[v->op].operands; k++) {
    a->uses[v->operands[k]]++;
    is_per_row &= a->is_per_row[v->operands[k]];
    pass = max_i64(pass, a->pass[v->operands[k]]);
  }
  a->is_per_row[index] = is_row_op(v->op) ? v->op != OP_ROW_PREFIX : is_per_row;
  a->pass[index] = (uint8_t)(pass + is_row_op(v->op));
  a->p->last_pass = (int)max_i64(a->p->last_pass, a->pass[index]);
}

static uint16_t use(allocator *a, int index) {
  uint16_t operand = a->operand[index];
  if (!--a->uses[index] && operand < MAX_ALIVE) {
    a->free_slots |= (uint64_t)1 << operand;
    a->alive_bytes -= register_bytes(a, index);
  }
  return operand;
}

static bool add_instruction(allocator *a, int index) {
  const value *v = &a->e->values[index];
  program *p = a->p;
  instruction in = {.op = v->op, .dtype = v->dtype, .gives = v->dtype};
  if (is_placed(v->op))
    in.address_at = (uint16_t)(a->e->output_count + place_of_leaf(v));
  else
    in.dtype = a->e->values[v->operands[0]].dtype;
  if (is_row_op(v->op)) {
    in.address_at = (uint16_t)a->row_ops++;
    in.pass = a->pass[v->operands[0]];
  }
  for (int k = 0; k < operations[v->op].operands; k++)
    in.operands[k] = use(a, v->operands[k]);
  if (!a->free_slots)
    return false;
  a->operand[index] = in.result = (uint8_t)__builtin_ctzll(a->free_slots);
  a->free_slots &= a->free_slots - 1;
  a->alive_bytes += register_bytes(a, index);
  p->alive_bytes = a->alive_bytes > p->alive_bytes ? a->alive_bytes : p->alive_bytes;
  p->cost += op_cost(v->op, in.dtype);
  p->row_cost += a->is_per_row[index] && !is_row_op(v->op) ? op_cost(v->op, in.dtype) : 0;
  p->instructions[p->count++] = in;
  return true;
}

static void add_store(allocator *a, int i) {
  const expression_output *output = &a->e->outputs[i];
  uint8_t dtype = a->e->values[output->value].dtype;
  int pass = output->kind == STORED_PER_ROW ? a->p->last_pass + 1
             : a->e->is_in_place            ? a->p->last_pass
                                            : a->pass[output->value];
  a->p->instructions[a->p->count++] = (instruction){.op = (uint8_t)(OP_STORE + output->kind),
                                                    .dtype = dtype,
                                                    .gives = dtype,
                                                    .pass = (uint8_t)pass,
                                                    .operands = {use(a, output->value)},
                                                    .address_at = (uint16_t)i};
}

/* The value after which an output is stored. No compiler would move a load above a store. */
static int place_of_store(const expression *e, const expression_output *output, int last_gather,
                          int last_load) {
  return (int)max_i64(output->value, e->is_in_place             ? last_load
                                     : output->kind == REPORTED ? last_gather
                                                                : 0);
}

bool make_program(const expression *e, program *p) {
  allocator a;
  a.e = e;
  a.p = p;
  a.free_slots = UINT64_MAX >> (64 - MAX_ALIVE);
  a.alive_bytes = a.row_ops = p->count = p->cost = p->alive_bytes = p->row_cost = p->last_pass = 0;
  memset(a.uses, 0, (size_t)e->value_count * sizeof *a.uses);
  int last_gather = 0, last_load = 0, stored_after[MAX_OUTPUTS];
  for (int i = 0; i < e->value_count; i++) {
    survey_value(&a, i);
    last_gather = e->values[i].op == OP_GATHER ? i : last_gather;
    last_load = e->values[i].op <= OP_GATHER ? i : last_load;
  }
  for (int i = 0; i < e->output_count; i++) {
    a.uses[e->outputs[i].value]++;
    stored_after[i] = place_of_store(e, &e->outputs[i], last_gather, last_load);
  }
  for (int i = 0; i < e->value_count; i++) {
    if (e->values[i].op == OP_CONSTANT)
      a.operand[i] = (uint16_t)(MAX_ALIVE + e->values[i].operands[0]);
    else if (!add_instruction(&a, i))
      return false;
    for (int output = 0; output < e->output_count; output++)
      if (stored_after[output] == i)
        add_store(&a, output);
  }
  return true;
}
