/* The hot machine, for operands that are all DENSE or ALIGNED. */
#include "ops/map/machine.h"

enum { ANY_ACCESS = false };
#define WITH_WARM_ACTIONS 0

#include "ops/map/hot_machine.h"

static void hot_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_hot(plan, first_tile + ot_team());
}

const kernel hot_kernel = {"map_hot", hot_region, THREADS};
