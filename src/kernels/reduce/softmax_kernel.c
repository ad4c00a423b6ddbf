/* The softmax of a tensor, or its logarithm. */
#define OT_LONG_PLAN
#include "kernels/reduce/from_tensor.h"
#include "kernels/reduce/softmax_tile.h"

CAP_REGISTERS(96);

#pragma omp begin declare target

OT_INLINE void finish(reduce_job job, reduce_plan_pointer plan, const tile *t) {
  (void)job;
  softmax_tile(plan->reducer.reads, plan, t);
}

OT_INLINE void softmax_tiles(const void *argument, uint32_t team) {
  DECLARE_PLAIN_MEMORY(memory, accumulators, MAX_ACCUMULATOR_WORDS);
  run_team(SOFTMAX, fetch_plan(argument), team, memory, accumulators, fill_from_tensor, finish,
           MAX_BATCH, NULL);
}

#pragma omp end declare target

static void softmax_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  softmax_tiles(plan, first_tile + ot_team());
}

const kernel softmax_kernel = {"softmax", softmax_region, REDUCE_THREADS};
