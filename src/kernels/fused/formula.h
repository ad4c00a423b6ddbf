/* An expression on its way to a launch, with the room that each step needs. It is too large for a
   stack, and each queue keeps one. */
#pragma once

#include "kernels/fused/program.h"
#include "kernels/fused/row_plan.h"
#include "kernels/fused/space.h"

enum {
  MAX_SHELL_PLAN = 4096, /* of a shell's own plan, which comes before the formula's */
  MAX_SHELL_ARGUMENTS = 3,
  MAX_FORMULA_PLAN = sizeof(formula_plan) + OT_MAX_RANK * sizeof(divisor) +
                     MAX_TENSORS * (OT_MAX_RANK + 2) * sizeof(int64_t) +
                     MAX_CONSTANTS * sizeof(element)
};

typedef enum { MAP_SHELL, REDUCE_SHELL, ROW_SHELL, SCATTER_SHELL, SEGMENT_SHELL } shell_kind;

/* All that a compiled kernel depends on. Only the first `count` instructions are part of it. */
typedef struct {
  uint64_t reducers; /* or the row ops */
  uint32_t shell;
  uint32_t shell_arguments[MAX_SHELL_ARGUMENTS]; /* after the vector width and the unroll */
  uint16_t plan_at, plan_bytes, count;
  geometry geometry;
  uint32_t shell_argument_count;
  instruction instructions[MAX_INSTRUCTIONS];
} formula_key;

typedef struct formula {
  expression e;
  program program;
  space space;
  formula_key key;
  int max_vector_width, max_thread_elements; /* a shell may lower these after encode_formula */
  _Alignas(
      16) char plan[MAX_SHELL_PLAN + MAX_FORMULA_PLAN + MAX_INSTRUCTIONS * sizeof(instruction)];
} formula;

static inline formula_plan *plan_of(formula *f) {
  return (formula_plan *)(f->plan + f->key.plan_at);
}

static inline const row_plan *row_plan_of(const formula *f) { return (const row_plan *)f->plan; }

/* Lays the program over the space. It writes the plan, `plan_at` bytes in, and the key's
   instructions, with the accesses that a vector width of 1 has. */
void encode_formula(formula *f, size_t plan_at);
/* It follows encode_formula. */
void set_shell(formula *f, shell_kind shell, uint64_t reducers, const uint32_t *arguments,
               uint32_t count);
/* Adds the instructions to the plan, for the interpreter. Returns the size of the whole. */
size_t append_instructions(formula *f);
