/* Compiled kernels on a GPU's stream, over a mock driver. */
#include "cards.h"
#include "gpu_backend.h"
#include "mock_driver.h"
#include "test_kernel.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static stream automatic, always;
static failure error;
static const char *why;

static void open_on_mock(stream *s, const char *mode) {
  open_stream(s, mode);
  s->is_gpu = true;
  card *c = &machine_cards()->cards[0];
  c->trust = COMPILER_TRUSTED;
  assert_int_equal(c->driver->claim(c), DRIVER_OK);
  assert_int_equal(open_gpu_backend(s, c), DRIVER_OK);
  snprintf(s->arch, sizeof s->arch, "%s", c->arch);
}

static specialised_kernel *find(stream *s, const kernel_request *r) {
  specialised_kernel *k;
  error = (failure){0};
  find_specialised(s, r, &k, &why, &error);
  return k;
}

static void launch(stream *s, const kernel_request *r, int64_t tiles) {
  static const uint64_t plan[1024] = {77};
  specialised_kernel *k = find(s, r);
  assert_non_null(k);
  assert_true(launch_specialised(s, k, tiles, plan, NULL, &error));
}

static void a_short_plan_goes_by_value(void **state) {
  formula f = new_formula(1);
  kernel_request r = request_for(&f);
  r.plan_bytes = 4000;
  launch(&always, &r, (1 << 22) + 2);
  assert_non_null(strstr(mock_cuda.launched_code, ".target sm_90\n"));
  assert_non_null(
      strstr(mock_cuda.launched_code, ".param .align 16 .b8 omptensor_test_map_param_0[4000]"));
  assert_int_equal(mock_cuda.first_word, 77);
  assert_int_equal(mock_cuda.threads, TEST_THREADS);
  assert_true(mock_cuda.first_tile > 0 && mock_cuda.first_tile + mock_cuda.teams == (1 << 22) + 2);
}

static void a_long_plan_goes_by_address(void **state) {
  formula f = new_formula(1);
  kernel_request r = request_for(&f);
  r.plan_bytes = 4008;
  launch(&always, &r, 1);
  const char *parameter = strstr(mock_cuda.launched_code, ".param ");
  assert_memory_equal(parameter, ".param .u64 ", strlen(".param .u64 "));
  assert_non_null(strstr(parameter, " omptensor_test_map_param_0"));
  assert_int_equal(*(const uint64_t *)(uintptr_t)mock_cuda.first_word, 77);
}

static void launches_go_on_during_a_link_until_the_backlog_is_long(void **state) {
  formula ready = new_formula(1), f = new_formula(2);
  kernel_request other = request_for(&ready), r = request_for(&f);
  launch(&always, &other, 1);
  mock_cuda.holds_links = true;
  r.compile_seconds = 1000;
  r.prebuilt_seconds = 600;
  assert_null(find(&automatic, &r));
  while (!mock_cuda.open_links)
    usleep(1000);
  launch(&automatic, &other, 1);
  for (int round = 0; round < 2; round++) {
    assert_true(stream_wait(&automatic, &error));
    for (int i = 0; i < 3; i++) {
      assert_null(find(&automatic, &r));
      assert_string_equal(why, "compiling");
    }
  }
  mock_cuda.holds_links = false;
  f = new_formula(3);
  launch(&automatic, &r, 1);
}

static void the_drivers_refusal_is_reported(void **state) {
  formula f = new_formula(1);
  kernel_request r = request_for(&f);
  mock_cuda.refuses_compiled = true;
  assert_null(find(&always, &r));
  mock_cuda.refuses_compiled = false;
  assert_non_null(strstr(error.message, "(mock failure): mock log"));
  assert_int_equal(always.lost.status, OT_OK);
}

static void modules_are_unloaded_once_the_card_is_idle(void **state) {
  for (int i = 0; i < MAX_LOADED_KERNELS + 2; i++) {
    formula f = new_formula(1);
    kernel_request r = request_for(&f);
    launch(&always, &r, 1);
  }
  for (double start = seconds_now(); mock_cuda.cards[0].modules != MAX_LOADED_KERNELS; usleep(1000))
    assert_true(seconds_now() - start < 30);
  assert_int_equal(mock_cuda.open_links, 0);
  assert_int_equal(mock_cuda.misuses, 0);
}

static void stock_launches_stay_prebuilt(void **state) {
  static stream s;
  formula f = new_formula(1);
  kernel_request r = request_for(&f);
  open_stream(&s, "auto");
  s.backend = &stock_backend;
  assert_false(can_specialise(&s, &why));
  assert_string_equal(why, "stock launches");
  s.compile_mode = COMPILE_ALWAYS;
  assert_null(find(&s, &r));
  assert_non_null(strstr(error.message, "unset OMPTENSOR_LAUNCH"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_short_plan_goes_by_value),
      cmocka_unit_test(a_long_plan_goes_by_address),
      cmocka_unit_test(launches_go_on_during_a_link_until_the_backlog_is_long),
      cmocka_unit_test(the_drivers_refusal_is_reported),
      cmocka_unit_test(modules_are_unloaded_once_the_card_is_idle),
      cmocka_unit_test(stock_launches_stay_prebuilt)};
  setenv("MOCK_CUDA", "120", 1);
  open_on_mock(&automatic, "auto");
  open_on_mock(&always, "always");
  return cmocka_run_group_tests(tests, NULL, NULL);
}
