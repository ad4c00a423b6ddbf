#include "probe_kernel.h"
#include "overrides.h"

#include <omptensor/offload/primitives.h>

#pragma omp begin declare target
OT_INLINE void probe(const void *argument, uint32_t first_tile) {
  OT_GLOBAL probe_result *result = (OT_GLOBAL probe_result *)(uintptr_t)argument;
  uint32_t thread = ot_thread();
  result->neighbours[thread] = ot_shuffle(thread, (thread ^ 1) % OT_WAVE);
  if (thread == 0 && first_tile + ot_team() == 0) {
    result->vendor = OT_VENDOR;
    result->has_gemm_override = HAS_GEMM_OVERRIDE;
    result->team_shared_bytes = OT_SHARED_BYTES;
  }
}
#pragma omp end declare target

static void probe_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  probe(plan, first_tile);
}

const kernel probe_kernel = {"probe", probe_region, PROBE_THREADS};
