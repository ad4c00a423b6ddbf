#include "ops/map/machine.h"

enum { ANY_ACCESS = true, UNROLLS = true };
#define WITH_WARM_ACTIONS 1

#include "ops/map/hot_machine.h"
#include "ops/reduce/from_program.h"

static void fused_lean_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_fused(plan, first_tile + ot_team());
}

const kernel fused_lean_kernel = {"fused_lean", fused_lean_region, THREADS};
