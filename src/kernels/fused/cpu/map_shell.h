/* A CPU thread runs a formula on a tile, row by row. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/fused/cpu/run_lanes.h"

OT_INLINE void run_map(formula_plan_pointer plan, uint32_t tile, uint32_t vector_width,
                       uint32_t unroll, bool in_patches, formula_function *formula) {
  (void)unroll;
  uint32_t first = tile * CPU_MAP_TILE, count = min_u32(plan->count - first, CPU_MAP_TILE);
  uint32_t rows = 1, width = IN_PLAN(divisor, plan, sizeof *plan)->value;
  if (in_patches) {
    uint32_t column = divmod(&tile, &plan->patches_across) * CPU_PATCH_COLUMNS,
             row = tile * CPU_PATCH_ROWS;
    first = row * width + column;
    count = min_u32(width - column, CPU_PATCH_COLUMNS);
    rows = min_u32(plan->rows - row, CPU_PATCH_ROWS);
  }
  OT_NO_UNROLL
  for (; rows; rows--, first += width)
    run_lanes(plan, formula, vector_width, first, count, NULL, 0, (row_state){0});
}
