/* A team of lanes runs a formula on a tile: each thread on a few vectors. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/fused/frame.h"

#pragma omp begin declare target

/* A thread's vectors are in neighbouring rows. */
OT_INLINE vector_place place_in_patch(formula_plan_pointer plan, uint32_t tile,
                                      uint32_t vector_width, uint32_t unroll, uint32_t u) {
  uint32_t across = patch_threads(vector_width), block = ot_thread() / PATCH_THREADS;
  uint32_t x = block % (across / PATCH_WIDTH) * PATCH_WIDTH + ot_thread() % PATCH_WIDTH,
           y = block / (across / PATCH_WIDTH) * PATCH_HEIGHT +
               ot_thread() / PATCH_WIDTH % PATCH_HEIGHT;
  uint32_t column = (divmod(&tile, &plan->patches_across) * across + x) * vector_width,
           row = (tile * (MAP_THREADS / across) + y) * unroll + u,
           width = IN_PLAN(divisor, plan, sizeof *plan)->value;
  return place_at(plan, row * width + column, row < plan->rows && column < width, 0);
}

OT_INLINE void run_map(formula_plan_pointer plan, uint32_t tile, uint32_t vector_width,
                       uint32_t unroll, bool in_patches, formula_function *formula) {
  frame f;
  f.plan = plan;
  f.tile = (OT_LOCAL char *)0; /* the interpreter is given it, and must get a defined value */
  EACH_VECTOR (u, unroll) {
    uint32_t first = ((tile * unroll + u) * MAP_THREADS + ot_thread()) * vector_width;
    f.places[u] = in_patches ? place_in_patch(plan, tile, vector_width, unroll, u)
                             : place_at(plan, first, first < plan->count, 0);
  }
  if (f.places[0].left)
    formula(&f);
}

#pragma omp end declare target
