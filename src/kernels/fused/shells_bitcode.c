/* Each shell, around the formula that is printed at run time. All but the first two arguments are
   constants there. */
#include "kernels/fused/map_shell.h"
#include "kernels/fused/reduce_shell.h"
#include "kernels/index/scatter_shell.h"
#include "kernels/index/segment_shell.h"

#pragma omp begin declare target

void formula_body(const frame *f);

void map_shell(const void *plan, uint32_t tile, uint32_t vector_width, uint32_t unroll,
               uint32_t in_patches) {
  run_map((formula_plan_pointer)plan, tile, vector_width, unroll, in_patches, formula_body);
}

void reduce_shell(const void *plan, uint32_t team, uint32_t vector_width, uint32_t unroll,
                  uint32_t in_patches, uint32_t job, uint32_t formula_at) {
  run_fused_team((reduce_job)job, (reduce_plan_pointer)plan, team,
                 &(fused_reduction){formula_body, formula_at, vector_width, unroll, in_patches});
}

void scatter_shell(const void *plan, uint32_t team, uint32_t vector_width, uint32_t unroll,
                   ot_combine how, ot_dtype dtype, uint32_t slot_size) {
  tile_formula c = {IN_PLAN(formula_plan, plan, sizeof(scatter_plan)), formula_body, vector_width,
                    unroll};
  run_scatter(IN_PLAN(scatter_plan, plan, 0), team, &c, how, dtype, slot_size);
}

void segment_shell(const void *plan, uint32_t team, uint32_t vector_width, uint32_t unroll,
                   ot_combine how, ot_dtype dtype, uint32_t in_blocks) {
  tile_formula c = {IN_PLAN(formula_plan, plan, sizeof(segment_plan)), formula_body, vector_width,
                    unroll};
  run_segments(IN_PLAN(segment_plan, plan, 0), team, &c, how, dtype, in_blocks);
}

#pragma omp end declare target
