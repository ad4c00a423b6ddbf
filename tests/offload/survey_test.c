/* Unusable GPUs, on a mock /dev and /sys and a mock driver, in a library that has no images. */
#include "stream.h"
#include "survey.h"

#undef fail /* cmocka has its own */
#include "harness/asserts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static survey found;

static void finds_an_amd_card_and_says_what_it_lacks(void **state) {
  found.count = 0;
  survey_amd(&found, MOCK_ROOT);
  assert_int_equal(found.count, 1);
  assert_string_equal(found.cards[0].name, "AMD GPU (gfx90a)");
  assert_non_null(strstr(found.cards[0].obstacle, "no image for gfx90a; build it"));
  setenv("ROCR_VISIBLE_DEVICES", "", 1);
  survey_amd(&found, MOCK_ROOT);
  assert_int_equal(found.count, 1);
}

static void reports_a_driver_that_does_not_start(void **state) {
  if (!getenv("MOCK_INIT_RESULT"))
    skip();
  found.count = 0;
  survey_nvidia(&found, MOCK_ROOT);
  assert_int_equal(found.count, 1);
  assert_non_null(strstr(found.cards[0].obstacle, "does not start (mock failure)"));
}

static void auto_does_not_hide_an_unusable_gpu(void **state) {
  if (getenv("MOCK_INIT_RESULT"))
    skip();
  static stream s;
  failure error = {0};
  assert_false(stream_open(&s, "auto", &error));
  assert_int_equal(error.status, OT_NO_DEVICE);
  assert_non_null(strstr(error.message, "Mock (sm_70) is unusable: the library has no image"));
  char report[1024];
  device_report(report, sizeof report);
  assert_non_null(strstr(report, "unusable: NVIDIA Mock"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(finds_an_amd_card_and_says_what_it_lacks),
                                     cmocka_unit_test(reports_a_driver_that_does_not_start),
                                     cmocka_unit_test(auto_does_not_hide_an_unusable_gpu)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
