/* The real libomptarget over the mock ROCr, whose cards are gfx1036, gfx90a, gfx942 and gfx942.
   With HAS_REGIONS the program has a region of its own, for gfx942 alone. */
#include "on_mock.h"

#include <dlfcn.h>
#include <omptensor/extend.h>

static int omp_device_count(void) {
  void *omptarget = dlopen(OMPTENSOR_LIBOMPTARGET, RTLD_LAZY | RTLD_NOLOAD);
  return omptarget ? ((int (*)(void))dlsym(omptarget, "omp_get_num_devices"))() : -1;
}

#ifdef HAS_REGIONS
void own_region(int *x) {
#pragma omp target map(from : x[0 : 1])
  *x = 1;
}

static void cards_with_a_generic_isa_are_offered(void **state) {
  assert_int_equal(omp_device_count(), 2);
  assert_int_equal(ot_queue_omp_device(open_queue("gpu:2")), 1);
  assert_int_equal(ot_queue_omp_device(open_queue("gpu:1")), 0);
  assert_int_equal(ot_queue_omp_device(open_queue("cpu")), 2);
}

static void a_card_that_the_regions_lack_runs_all_else(void **state) {
  ot_queue *q = open_queue("gpu:0");
  ot_scope *s = ot_scope_open(q);
  ot_tensor *x = ot_full(s, 1, OT_F32, OT_LIST(8));
  assert_int_equal(ot_eval(s, &x, 1), OT_OK);
  assert_int_equal(ot_queue_omp_device(q), -1);
  ot_accessor a;
  assert_int_equal(ot_access(s, x, OT_F32, 1, 0, &a), OT_NO_DEVICE);
  assert_holds(ot_scope_message(s), "own regions cannot run on AMD Mock 1 (gfx90a); build them");
  assert_int_equal(omp_device_count(), 2);
}
#else
static void queued_launches_leave_it_unopened(void **state) {
  ot_queue *q = open_queue("gpu:1");
  assert_in_range(ot_queue_omp_device(q), 0, 3);
  assert_int_equal(omp_device_count(), -1);
}

static void stock_launches_open_only_their_own_cards(void **state) {
  setenv("OMPTENSOR_LAUNCH", "stock", 1);
  assert_int_equal(ot_queue_omp_device(open_queue("gpu:2")), 0);
  assert_int_equal(omp_device_count(), 1);
  assert_false(mock_hip.cards[1].was_touched || mock_hip.cards[2].was_touched);
  assert_int_equal(ot_queue_omp_device(open_queue("gpu:0")), 1);
  assert_int_equal(ot_queue_omp_device(open_queue("gpu:2")), 0);
  assert_int_equal(omp_device_count(), 2);
  assert_null(dlsym(RTLD_DEFAULT, "__tgt_target_kernel"));
  assert_null(dlsym(RTLD_DEFAULT, "__kmpc_fork_call"));
}
#endif

int main(void) {
  const struct CMUnitTest tests[] = {
#ifdef HAS_REGIONS
      ON(amd, cards_with_a_generic_isa_are_offered),
      ON(amd, a_card_that_the_regions_lack_runs_all_else)
#else
      ON(amd, queued_launches_leave_it_unopened), ON(amd, stock_launches_open_only_their_own_cards)
#endif
  };
  return run_each_apart(tests, sizeof tests / sizeof *tests);
}
