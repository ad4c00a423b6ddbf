/* The real libomptarget over the mock ROCr, whose cards are gfx1036, gfx1100, gfx942 and gfx942.
   With HAS_REGIONS the program has a region of its own, for gfx942 alone. */
#include "on_mock.h"

#include <dlfcn.h>
#include <link.h>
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
  assert_holds(ot_scope_message(s), "own regions cannot run on AMD Mock 1 (gfx1100); build them");
  assert_int_equal(omp_device_count(), 2);
}
#else
static const char *path_of(const char *soname) {
  struct link_map *library;
  assert_false(dlinfo(dlopen(soname, RTLD_LAZY | RTLD_NOLOAD), RTLD_DI_LINKMAP, (void *)&library));
  return library->l_name;
}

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
  assert_string_equal(path_of(OMPTENSOR_LIBOMPTARGET),
                      OMPTENSOR_LLVM_LIBDIR "/" OMPTENSOR_LIBOMPTARGET);
}

/* The folder on the program's run path has libomp alone, and the named one libomptarget. */
static void llvm_is_sought_in_the_variable_and_on_the_run_path(void **state) {
  setenv("OMPTENSOR_LAUNCH", "stock", 1);
  setenv("OMPTENSOR_LLVM", MOCK_ROOT "/named", 1);
  open_queue("gpu");
  assert_string_equal(path_of(OMPTENSOR_LIBOMP), MOCK_ROOT "/run-path/" OMPTENSOR_LIBOMP);
  assert_string_equal(path_of(OMPTENSOR_LIBOMPTARGET), MOCK_ROOT "/named/" OMPTENSOR_LIBOMPTARGET);
}

static void disabled_offloading_stops_only_stock_launches(void **state) {
  setenv("OMP_TARGET_OFFLOAD", "DISABLED", 1);
  open_queue("gpu");
  setenv("OMPTENSOR_LAUNCH", "stock", 1);
  assert_holds(ot_queue_message(ot_queue_open("gpu")), "OMP_TARGET_OFFLOAD keeps libomptarget off");
}
#endif

int main(void) {
  const struct CMUnitTest tests[] = {
#ifdef HAS_REGIONS
      ON(amd, cards_with_a_generic_isa_are_offered),
      ON(amd, a_card_that_the_regions_lack_runs_all_else)
#else
      ON(amd, queued_launches_leave_it_unopened), ON(amd, stock_launches_open_only_their_own_cards),
      ON(amd, llvm_is_sought_in_the_variable_and_on_the_run_path),
      ON(amd, disabled_offloading_stops_only_stock_launches)
#endif
  };
  return run_each_apart(tests, sizeof tests / sizeof *tests);
}
