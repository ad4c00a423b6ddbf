/* Reduces a tensor. */
#define OT_LONG_PLAN
#include "kernels/reduce/from_tensor.h"
#include "kernels/reduce/reduce_tile.h"

CAP_REGISTERS(96);

#pragma omp begin declare target

OT_INLINE void fill_to_read(reduce_plan_pointer plan, tile *t, const void *context) {
  (void)context;
  load_tile(plan, t, true);
}

OT_INLINE void finish(reduce_job job, reduce_plan_pointer plan, const tile *t) {
  (void)job;
  const OT_CONSTANT reducer *r = &plan->reducer;
  reduce_tile((reducer_kind)r->kind, r->accumulator_dtype, (input_kind)r->input, r->reads, plan, t);
}

OT_INLINE void reduce_tiles(const void *argument, uint32_t team) {
  DECLARE_PLAIN_MEMORY(memory, accumulators, MAX_ACCUMULATOR_WORDS);
  run_team(REDUCE, fetch_plan(argument), team, memory, accumulators, fill_to_read, finish,
           MAX_BATCH, NULL);
}

#pragma omp end declare target

static void reduce_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  reduce_tiles(plan, first_tile + ot_team());
}

const kernel reduce_kernel = {"reduce", reduce_region, REDUCE_THREADS};
