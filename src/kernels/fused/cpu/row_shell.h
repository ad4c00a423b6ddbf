/* A CPU thread runs a formula on the rows of a tile, each in passes. */
#pragma once

#include "kernels/fused/cpu/row_ops.h"
#include "kernels/fused/cpu/run_lanes.h"

#ifdef OT_SPECIALISED
#define EACH_UP_TO_MOST(i, most)                                                                   \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(i) = 0; (i) < (most); (i)++)
#else
#define EACH_UP_TO_MOST(i, most)                                                                   \
  OT_NO_UNROLL                                                                                     \
  for (uint32_t(i) = 0; (i) < (most); (i)++)
#endif

/* `row_ops` is the plan's, and `passes` has a bit for each that has work. */
OT_INLINE void run_rows(const row_plan *rows, uint32_t tile, uint32_t loop_width, uint64_t row_ops,
                        uint32_t passes, uint32_t last_pass, formula_function *formula) {
  _Alignas(CPU_CACHE_LINE) char parts[(PREFIX_PART + 1) * ROW_PART_BYTES];
  formula_plan_pointer plan = IN_PLAN(formula_plan, rows, sizeof *rows);
  uint32_t row = tile * rows->rows_a_tile, length = rows->length;
  OT_NO_UNROLL
  for (uint32_t end = min_u32(row + rows->rows_a_tile, rows->count); row < end; row++) {
    uint64_t results[MAX_ROW_OPS] = {0};
    EACH_UP_TO_MOST(pass, MAX_ROW_PASSES) {
      if (!(passes >> pass & 1))
        continue;
      row_state state = {0, pass, results};
      if (pass > last_pass)
        formula(&(frame){plan, parts, {{row * length, 1, 0, 0}}, state});
      else
        run_lanes(plan, formula, loop_width, row * length, length, parts, 0, state);
      EACH_UP_TO_MOST(i, MAX_ROW_OPS)
      if (row_op_at(row_ops, i) && packed_pass(row_op_at(row_ops, i)) == pass)
        results[i] = combine_part(parts, i, row_op_at(row_ops, i), length);
    }
  }
}
