/* Turns an expression into instructions, with a slot for each value that is alive. */
#pragma once

#include "kernels/fused/expression.h"
#include "kernels/fused/formula_plan.h"

enum { MAX_INSTRUCTIONS = MAX_VALUES + MAX_OUTPUTS };

/* Until they are laid over memory, `address_at` numbers the outputs and then the inputs, and a
   constant operand is MAX_ALIVE plus its place among the constants. */
typedef struct {
  int count;
  int cost;        /* the sum of op_cost */
  int alive_bytes; /* the most that the values of one element hold at once */
  int row_cost;    /* the part of the cost that is the same all along a row */
  int last_pass;   /* that goes along the whole row */
  instruction instructions[MAX_INSTRUCTIONS];
} program;

/* False if more than MAX_ALIVE values are alive at once. */
bool make_program(const expression *e, program *p);

static inline bool is_store(const instruction *in) { return in->op >= OP_STORE; }

static inline bool has_access(const instruction *in) { return is_store(in) || is_placed(in->op); }

static inline int operand_count(const instruction *in) {
  return is_store(in) ? 1 : operations[in->op].operands;
}
