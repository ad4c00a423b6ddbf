/* How a CPU thread fills a reduction's tile with the results of a formula. */
#pragma once

#include "kernels/fused/cpu/run_lanes.h"
#include "kernels/fused/fused_reduction.h"
#include "kernels/reduce/cpu/copy_tile.h"

OT_INLINE void fill_from_formula(reduce_plan_pointer plan, tile *t, const void *context) {
  const fused_reduction *c = context;
  uint32_t shift = element_shift(plan);
  run_cursor run = first_run(plan, t, INPUT);
  do
    run_lanes(IN_PLAN(formula_plan, plan, c->formula_at), c->formula, c->vector_width,
              (uint32_t)(run.address >> shift), run.bytes >> shift, t->memory, run.offset >> shift,
              (row_state){0});
  while (next_run(plan, t, INPUT, &run));
}
