/* The hot machine, with more registers: for strided or unaligned inputs, and the warm actions. */
#include "ops/map/machine.h"

enum { ANY_ACCESS = true };
#define WITH_WARM_ACTIONS 1

#include "ops/map/hot_machine.h"

static void spaced_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_hot(plan, first_tile + ot_team());
}

const kernel spaced_kernel = {"map_spaced", spaced_region, THREADS};
