/* The shell that runs a formula once on each element of a tile. */
#pragma once

#include "fused_tuning.h"
#include "kernels/fused/frame.h"

enum { MAP_TEAM = OT_TEAM_SIZE(MAP_THREADS) };

#pragma omp begin declare target

/* The threads across a patch. */
OT_INLINE uint32_t patch_threads(uint32_t vector_width) { return vector_width > 1 ? 16 : 32; }

#if OT_SIMT
/* A thread's vectors are in neighbouring rows. */
OT_INLINE vector_place place_in_patch(formula_plan_pointer plan, uint32_t tile,
                                      uint32_t vector_width, uint32_t unroll, uint32_t u) {
  uint32_t across = patch_threads(vector_width), block = ot_thread() / PATCH_THREADS;
  uint32_t x = block % (across / PATCH_WIDTH) * PATCH_WIDTH + ot_thread() % PATCH_WIDTH,
           y = block / (across / PATCH_WIDTH) * PATCH_HEIGHT +
               ot_thread() / PATCH_WIDTH % PATCH_HEIGHT;
  uint32_t column = (divmod(&tile, &plan->patches_across) * across + x) * vector_width,
           row = (tile * (MAP_TEAM / across) + y) * unroll + u,
           width = IN_PLAN(divisor, plan, sizeof *plan)->value;
  return place_at(plan, row * width + column, row < plan->rows && column < width, 0);
}

OT_INLINE void run_map(formula_plan_pointer plan, uint32_t tile, uint32_t vector_width,
                       uint32_t unroll, bool in_patches, formula_function *formula) {
  frame f;
  f.plan = plan;
  EACH_VECTOR (u, unroll) {
    uint32_t first = ((tile * unroll + u) * MAP_TEAM + ot_thread()) * vector_width;
    f.places[u] = in_patches ? place_in_patch(plan, tile, vector_width, unroll, u)
                             : place_at(plan, first, first < plan->count, 0);
  }
  if (f.places[0].left)
    formula(&f);
}
#else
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
    run_lanes(plan, formula, vector_width, first, count, NULL, 0);
}
#endif

#pragma omp end declare target
