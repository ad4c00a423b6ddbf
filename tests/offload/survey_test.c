/* Cards that their driver does not offer, on a mock /dev and /sys. Those hold a gfx1036 and a
   gfx942, and the library here has an image for the second. */
#include "amd/hip_driver.h"
#include "card.h"
#include "harness/asserts.h"

#include <dlfcn.h>
#include <omptensor/offload/primitives.h>
#include <stdlib.h>
#include <string.h>

static survey found;

int built_arch(const char *name) __asm__("__wrap_find_arch");
int built_arch(const char *name) { return strcmp(name, "gfx942") != 0 ? -1 : 0; }

static void expect_cards(void (*take)(survey *, const char *), int count, const char *words) {
  found.count = 0;
  take(&found, MOCK_ROOT);
  assert_int_equal(found.count, count);
  if (count)
    assert_holds(found.cards[count - 1].obstacle, words);
}

static void a_missing_driver_is_named(void **state) {
  expect_cards(survey_nvidia, 1, "libcuda.so.1 cannot be loaded");
  expect_cards(survey_amd, 2, "libamdhip64.so cannot be loaded");
  assert_string_equal(found.cards[0].name, "AMD GPU (gfx1036)");
  assert_non_null(strstr(found.cards[0].obstacle, "no image for gfx1036; build it"));
  assert_true(found.cards[0].is_integrated && !found.cards[1].is_integrated);
}

static void hip_is_found_under_rocm_path(void **state) {
  setenv("ROCM_PATH", MOCK_ROOT, 1);
  expect_cards(survey_amd, 2, "HIP does not offer it (mock failure)");
}

static void a_driver_that_does_not_start_is_reported(void **state) {
  assert_non_null(dlopen(MOCK_ROOT "/lib/libcuda.so.1", RTLD_NOW));
  expect_cards(survey_nvidia, 0, "");
  setenv("MOCK_INIT_RESULT", "803", 1);
  expect_cards(survey_nvidia, 1, "does not start (mock failure)");
}

static void hidden_cards_are_not_there(void **state) {
  static const char *const variables[] = {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                          "CUDA_VISIBLE_DEVICES"};
  for (int i = 0; i < 3; i++) {
    setenv(variables[i], i ? "-1" : "", 1);
    expect_cards(survey_amd, 0, "");
    expect_cards(survey_nvidia, i < 2, "");
    unsetenv(variables[i]);
  }
}

static void tuning_follows_what_the_card_says(void **state) {
  tuning h100 = choose_tuning(OT_VENDOR_NVIDIA, &(resources){132, 228 << 10});
  tuning half = choose_tuning(OT_VENDOR_NVIDIA, &(resources){66, 228 << 10});
  tuning cramped = choose_tuning(OT_VENDOR_NVIDIA, &(resources){132, 100 << 10});
  assert_int_equal(h100.reduce.min_tiles, nvidia_tuning().reduce.min_tiles);
  assert_int_equal(h100.gemm.direct_lanes, nvidia_tuning().gemm.direct_lanes);
  assert_int_equal(half.resources.multiprocessors, 66);
  assert_int_equal(2 * half.reduce.scan_rules[0].teams, h100.reduce.scan_rules[0].teams);
  assert_int_equal(2 * half.gemm.direct_lanes, h100.gemm.direct_lanes);
  /* Two teams fit, where five did. */
  assert_int_equal(5 * cramped.reduce.min_walking_teams, 2 * h100.reduce.min_walking_teams);
  assert_int_equal(cramped.gemm.direct_lanes, h100.gemm.direct_lanes);
  assert_true(choose_tuning(OT_VENDOR_AMD, &(resources){304, 64 << 10}).reduce.tile_bytes <
              32 << 10);
}

int main(void) {
  /* A real driver would be found before the mock. */
  if (dlopen("libcuda.so.1", RTLD_LAZY) || open_hip_library())
    return 77;
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_missing_driver_is_named),
                                     cmocka_unit_test(hip_is_found_under_rocm_path),
                                     cmocka_unit_test(a_driver_that_does_not_start_is_reported),
                                     cmocka_unit_test(hidden_cards_are_not_there),
                                     cmocka_unit_test(tuning_follows_what_the_card_says)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
