/* A map for the compiler's tests: it applies a formula some times over, and reverses each tile. */
#include "test_plan.h"

#include <omptensor/offload/primitives.h>

#pragma omp begin declare target

float formula_step(float x, float scale);
extern const int32_t specialised_steps;

void test_shell(const test_plan *plan, uint32_t tile) {
  OT_SHARED float staged[TEST_TILE];
  const OT_GLOBAL float *from = (const OT_GLOBAL float *)plan->from + (uint64_t)tile * TEST_TILE;
  OT_GLOBAL float *to = (OT_GLOBAL float *)plan->to + (uint64_t)tile * TEST_TILE;
#pragma clang loop vectorize(assume_safety)
  for (uint32_t i = ot_thread(); i < TEST_TILE; i += OT_TEAM_SIZE(TEST_THREADS)) {
    float x = from[i];
    for (int32_t step = 0; step < specialised_steps; step++)
      x = formula_step(x, plan->scale);
    staged[i] = x;
  }
  ot_barrier();
  for (uint32_t i = ot_thread(); i < TEST_TILE; i += OT_TEAM_SIZE(TEST_THREADS))
    to[i] = staged[TEST_TILE - 1 - i];
}

#pragma omp end declare target
