/* Each shell, with the interpreter as its formula. They are in one file so that it is built once.
 */
#define OT_INTERPRETED
#include "kernels/fused/interpreter.h"
#include "kernels/fused/kernels.h"
#include "kernels/fused/map_shell.h"
#include "kernels/fused/reduce_shell.h"
#include "kernels/index/scatter_shell.h"
#include "kernels/index/segment_shell.h"

#if OT_SIMT
#include "kernels/fused/simt/interpret_rows.h"
#else
#include "kernels/fused/cpu/interpret_rows.h"
#endif

CAP_REGISTERS(128);
/* The interpreter's rarest functions would take so many registers that few waves could run. */
KEEP_WAVES_RESIDENT(4);

#pragma omp begin declare target

OT_INLINE void interpret_reduction(const void *argument, uint32_t team) {
  reduce_plan_pointer plan = IN_PLAN(reduce_plan, (uintptr_t)argument, 0);
  run_fused_team((reduce_job)plan->job, plan, team,
                 &(fused_reduction){interpreted_formula, plan->bytes, 1, 1, false});
}

OT_INLINE void interpret_scatter(const void *argument, uint32_t team) {
  const OT_CONSTANT scatter_plan *plan = IN_PLAN(scatter_plan, (uintptr_t)argument, 0);
  tile_formula c = {IN_PLAN(formula_plan, plan, sizeof *plan), interpreted_formula, 1, 1};
  run_scatter(plan, team, &c, plan->combine, plan->dtype, plan->slot_size);
}

OT_INLINE void interpret_segments(const void *argument, uint32_t team) {
  segment_plan_pointer plan = IN_PLAN(segment_plan, (uintptr_t)argument, 0);
  tile_formula c = {IN_PLAN(formula_plan, plan, sizeof *plan), interpreted_formula, 1, 1};
  run_segments(plan, team, &c, plan->combine, plan->dtype, plan->width.value > MAX_WHOLE_ROW);
}

#pragma omp end declare target

static void interpreted_map_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_map(IN_PLAN(formula_plan, (uintptr_t)plan, 0), first_tile + ot_team(), 1, 1, false,
          interpreted_formula);
}

static void interpreted_reduce_region(const void *plan, uint32_t first_tile, int teams,
                                      int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interpret_reduction(plan, first_tile + ot_team());
}

static void interpreted_rows_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interpret_rows(plan, first_tile + ot_team());
}

static void interpreted_scatter_region(const void *plan, uint32_t first_tile, int teams,
                                       int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interpret_scatter(plan, first_tile + ot_team());
}

static void interpreted_segments_region(const void *plan, uint32_t first_tile, int teams,
                                        int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interpret_segments(plan, first_tile + ot_team());
}

const kernel interpreted_scatter_kernel = {"scatter", interpreted_scatter_region, MAP_THREADS};
const kernel interpreted_segments_kernel = {"segment_reduce", interpreted_segments_region,
                                            MAP_THREADS};
const kernel interpreted_rows_kernel = {"rows", interpreted_rows_region, MAP_THREADS};
const kernel interpreted_reduce_kernel = {"fused", interpreted_reduce_region, REDUCE_THREADS};
const kernel interpreted_map_kernel = {"map", interpreted_map_region, MAP_THREADS};
