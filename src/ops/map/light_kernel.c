#include "ops/map/light_machine.h"

static void light_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_map(plan, first_tile + ot_team());
}

const kernel light_kernel = {"map_light", light_region, THREADS};
