/* Scans a tensor. */
#define OT_LONG_PLAN
#include "kernels/reduce/from_tensor.h"
#include "kernels/reduce/scan_tile.h"

CAP_REGISTERS(96);

#pragma omp begin declare target

OT_INLINE void finish(reduce_job job, reduce_plan_pointer plan, const tile *t) {
  (void)job;
  const OT_CONSTANT reducer *r = &plan->reducer;
  scan_tile((reducer_kind)r->kind, r->accumulator_dtype, r->reads, plan, t);
}

OT_INLINE void scan_tiles(const void *argument, uint32_t team) {
  DECLARE_PLAIN_MEMORY(memory, accumulators, MAX_SHARED_WORDS);
  run_team(SCAN, fetch_plan(argument), team, memory, accumulators, fill_from_tensor, finish,
           MAX_BATCH, NULL);
}

#pragma omp end declare target

static void scan_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  scan_tiles(plan, first_tile + ot_team());
}

const kernel scan_kernel = {"scan", scan_region, REDUCE_THREADS};
