#include "ops/map/light_machine.h"

enum { UNROLLS = false };

#include "ops/lines/from_program.h"

static void fused_light_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_lines(plan, first_tile + ot_team());
}

const kernel fused_light_kernel = {"fused_light", fused_light_region, THREADS};
