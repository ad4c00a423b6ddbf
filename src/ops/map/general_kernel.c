#include "ops/map/general_machine.h"

static void general_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_map(plan, first_tile + ot_team());
}

const kernel general_kernel = {"map_general", general_region, THREADS};
