#define OT_LONG_PLAN
#include "kernels/reduce/plan.h"

enum { JOBS = 1 << REARRANGE };

#include "kernels/reduce/from_tensor.h"

static void rearrange_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_plain_team(plan, first_tile + ot_team());
}

const kernel rearrange_kernel = {"rearrange", rearrange_region, THREADS};
