/* The emulator passes a correct team sum, and catches one with no barrier or a fixed wave width. */
#include "cpu/host_teams.h"
#include "harness/asserts.h"

#include <omptensor/offload/primitives.h>
#include <stdlib.h>

enum { THREADS = 256, TOTAL = THREADS * (THREADS - 1) / 2 };

typedef struct {
  bool has_barrier, assumes_32_lanes;
  uint32_t *total;
} sum_plan;

static void team_sum(int32_t *global_thread, int32_t *bound_thread, const void *argument,
                     uintptr_t first_tile) {
  OT_SHARED uint32_t of_wave[THREADS / 32];
  const sum_plan *plan = argument;
  uint32_t thread = ot_thread(), lane = thread % OT_WAVE, sum = thread;
  for (uint32_t distance = plan->assumes_32_lanes ? 16 : OT_WAVE / 2; distance; distance /= 2)
    sum += ot_shuffle(sum, lane ^ distance);
  if (lane == 0)
    of_wave[thread / OT_WAVE] = sum;
  if (plan->has_barrier)
    ot_barrier();
  plan->total[thread] = 0;
  for (uint32_t wave = 0; wave < THREADS / OT_WAVE; wave++)
    plan->total[thread] += of_wave[wave];
}

static bool sums_correctly(const char *wave, bool has_barrier, bool assumes_32_lanes) {
  uint32_t totals[THREADS] = {0};
  setenv("EMULATOR_WAVE", wave, 1);
  run_teams_on_host(team_sum, &(sum_plan){has_barrier, assumes_32_lanes, totals}, 0, 1, THREADS);
  for (int thread = 0; thread < THREADS; thread++)
    if (totals[thread] != TOTAL)
      return false;
  return true;
}

static void passes_a_correct_kernel(void **state) {
  assert_true(sums_correctly("32", true, false));
  assert_true(sums_correctly("64", true, false));
}

static void catches_a_removed_barrier(void **state) {
  assert_false(sums_correctly("32", false, false));
  assert_false(sums_correctly("64", false, false));
}

static void catches_an_assumed_wave_width(void **state) {
  assert_true(sums_correctly("32", true, true));
  assert_false(sums_correctly("64", true, true));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(passes_a_correct_kernel),
                                     cmocka_unit_test(catches_a_removed_barrier),
                                     cmocka_unit_test(catches_an_assumed_wave_width)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
