/* Copies a tensor through shared memory, a unit at a time. */
#define OT_LONG_PLAN
#include "kernels/reduce/from_tensor.h"
#include "kernels/reduce/rearrange_tile.h"

CAP_REGISTERS(80);

#pragma omp begin declare target

OT_INLINE void finish(reduce_job job, reduce_plan_pointer plan, const tile *t) {
  (void)job;
  rearrange_tile(plan, t);
}

OT_INLINE void rearrange_tiles(const void *argument, uint32_t team) {
  DECLARE_PLAIN_MEMORY(memory, accumulators, 0);
  run_team(REARRANGE, fetch_plan(argument), team, memory, accumulators, fill_from_tensor, finish,
           MAX_BATCH, NULL);
}

#pragma omp end declare target

static void rearrange_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  rearrange_tiles(plan, first_tile + ot_team());
}

const kernel rearrange_kernel = {"rearrange", rearrange_region, REDUCE_THREADS};
