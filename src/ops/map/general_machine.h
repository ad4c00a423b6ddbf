/* The machine with every action. It walks one element at a time, so that each function is compiled
   once for all dtypes; the heavy ones dwarf the cost of that. */
#pragma once

#include "ops/map/machine.h"
#include "tuning.h"

enum {
  THREADS = GENERAL_THREADS,
  SLOTS = GENERAL_SLOTS,
  CHUNKS = 1,
  ANY_ACCESS = true,
  SINGLY = true
};

#include "ops/map/heavy_math.h"
#include "ops/map/light_math.h"
#include "ops/map/tile.h"

#pragma omp begin declare target

OT_INLINE void act(plan_pointer plan, const decoded_step *step, chunk *accumulator, chunk *operand,
                   const OT_LOCAL chunk *third) {
  ot_dtype dtype = (ot_dtype)(step->action % 16), gives = (ot_dtype)step->gives;
  operation op = step->action < ACTION(0, 0) ? OP_CAST : (operation)(step->action / 16 - 16);
  uint32_t size = dtype_size(dtype), result_size = dtype_size(gives), lanes = plan->lanes;
  chunk a = *accumulator, b = step->fetch == FETCH_NOTHING ? a : *operand, c = *third, results = 0;
  OT_NO_UNROLL
  for (uint32_t i = 0; i * result_size < CHUNK_BYTES; i++) {
    element x = as_element(a), y = as_element(b), z = as_element(c), result = x;
    if (i < lanes && op == OP_CAST)
      result = cast_element(dtype, gives, x);
    else if (i < lanes && step->is_light)
      result = apply_light(op, gives == OT_BOOL ? GIVES_BOOL : SAME_DTYPE, dtype, x, y, z);
    else if (i < lanes)
      result = apply_heavy(op, dtype, x, y, z);
    results = shift_element(results, as_chunk(result), result_size);
    a = shift_element(a, a, size);
    b = shift_element(b, b, size);
    c = shift_element(c, c, op == OP_WHERE ? 1 : size);
  }
  *accumulator = results;
}

#pragma omp end declare target

#include "ops/map/interpreter.h"
