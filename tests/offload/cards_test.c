/* Finding, numbering and opening cards, and the trial of the compiler. */
#include "on_mock.h"

#include <omptensor/dlpack.h>

static char report[4096];

static void expect_refusal(const char *device, const char *words) {
  ot_queue *q = ot_queue_open(device);
  assert_int_equal(ot_queue_wait(q), OT_NO_DEVICE);
  assert_holds(ot_queue_message(q), words);
  ot_queue_close(q);
}

static ot_status run_chain(ot_queue *q, int64_t count) {
  ot_scope *s = ot_scope_open(q);
  ot_tensor *x = ot_tanh(s, ot_negative(s, ot_empty(s, OT_F32, OT_LIST(count))));
  ot_eval(s, &x, 1);
  snprintf(report, sizeof report, "%s", ot_scope_message(s));
  return ot_scope_close(s);
}

/* Until the matching call, which returns what was written. */
static FILE *capture_stderr(void) {
  FILE *file = tmpfile();
  if (!file)
    abort();
  dup2(STDERR_FILENO, 99);
  dup2(fileno(file), STDERR_FILENO);
  return file;
}

static const char *captured(FILE *file) {
  static char text[1024];
  dup2(99, STDERR_FILENO);
  text[pread(fileno(file), text, sizeof text - 1, 0)] = '\0';
  fclose(file);
  return text;
}

static void assert_holds_nothing(const mock_card *c) {
  assert_false(c->contexts || c->streams || c->allocations || c->modules);
}

static void with_no_card_auto_is_the_cpu(void **state) {
  assert_int_equal(ot_gpu_count(), 0);
  assert_string_equal(ot_queue_device_name(open_queue("auto")), "cpu");
  expect_refusal("gpu", "this machine has no GPU");
  assert_int_equal(mock_hip.last_error, 0);
}

static void only_the_opened_card_is_touched(void **state) {
  const vendor *v = with_cards(state, "@,@,@,@");
  v->mock->make_current(1);
  assert_int_equal(ot_gpu_count(), 4);
  ot_device_report(report, sizeof report);
  assert_holds(report, "gpu:3");
  assert_int_equal(ot_dlpack_gpu(v->dlpack_type, 2), 2);
  assert_int_equal(ot_dlpack_gpu(v->dlpack_type, 4), -1);
  ot_queue *q = open_queue("gpu:2");
  assert_int_equal(run_chain(q, 100), OT_OK);
  assert_string_equal(v->mock->launched_name, "omptensor_interpreted_map");
  assert_int_equal(ot_queue_omp_device(q), 2);
  ot_queue_close(q);
  assert_int_equal(v->mock->current(), 1);
  for (int i = 0; i < 4; i++) {
    const mock_card *c = &v->mock->cards[i];
    assert_int_equal(c->was_touched || c->contexts, i == 2);
    assert_false(c->streams || c->allocations);
  }
  assert_false(v->mock->events || v->mock->pinned_bytes);
  expect_refusal("gpu:4", "the last is gpu:3");
}

static void nvidia_is_numbered_first(void **state) {
  setenv("MOCK_CUDA", "90", 1);
  setenv("MOCK_HIP", "gfx942", 1);
  assert_string_equal(ot_queue_device_name(open_queue("gpu:1")),
                      "gpu:1 AMD Mock 0 (gfx942), queued launches");
  assert_false(mock_cuda.cards[0].contexts);
  assert_int_equal(ot_dlpack_gpu(amd.dlpack_type, 0), 1);
}

static void an_integrated_card_first_takes_no_number(void **state) {
  with_cards(state, "gfx1036:integrated,@");
  assert_int_equal(ot_gpu_count(), 1);
  ot_queue *q = open_queue("auto");
  assert_holds(ot_queue_device_name(q), "gpu:0 AMD Mock 1 (gfx942)");
  int32_t type, id;
  ot_queue_dlpack_device(q, &type, &id);
  assert_true(type == amd.dlpack_type && id == 1);
  assert_int_equal(ot_dlpack_gpu(type, 0), -1);
  assert_int_equal(ot_dlpack_gpu(type, 1), 0);
  assert_int_equal(run_chain(q, 100), OT_OK);
  assert_false(mock_hip.cards[0].was_touched);
  expect_refusal("gpu:1", "(gfx1036) has no number: the library has no image");
}

static void an_integrated_card_alone_leaves_auto_the_cpu(void **state) {
  with_cards(state, "gfx1036:integrated");
  FILE *file = capture_stderr();
  ot_queue *first = ot_queue_open("auto"), *second = ot_queue_open("auto");
  assert_string_equal(
      captured(file),
      "omptensor: running on the CPU. The integrated AMD Mock 0 (gfx1036) is unusable: "
      "the library has no image for gfx1036; build it with that in OMPTENSOR_ARCHS\n");
  assert_string_equal(ot_queue_device_name(first), "cpu");
  assert_string_equal(ot_queue_device_name(second), "cpu");
  expect_refusal("gpu", "no image for gfx1036");
  ot_device_report(report, sizeof report);
  assert_holds(report, "integrated, and left out: AMD Mock 0");
}

static void auto_does_not_hide_an_unusable_card(void **state) {
  with_cards(state, *state == &amd ? "gfx1036:integrated,gfx950" : "70");
  expect_refusal("auto", *state == &amd ? "no image for gfx950; build it with PRESET=newest"
                                        : "no image for sm_70, and needs sm_80 or later");
}

static void a_taken_card_is_passed_over(void **state) {
  with_cards(state, "@:taken,@:taken,@,@");
  assert_holds(ot_queue_device_name(open_queue("gpu")), "gpu:2");
  assert_false(mock_cuda.cards[3].contexts);
  expect_refusal("gpu:0", "nvidia-smi shows whether another process has it to itself");
}

static void a_full_card_opens_once_it_has_room(void **state) {
  const vendor *v = with_cards(state, "@:full");
  expect_refusal("auto", "its memory is full");
  assert_holds_nothing(&v->mock->cards[0]);
  ot_device_report(report, sizeof report);
  assert_holds(report, "unusable: ");
  v->mock->cards[0].is_full = false;
  v->mock->full_loads = 1;
  expect_refusal("auto", "its memory is full");
  assert_int_equal(run_chain(open_queue("auto"), 100), OT_OK);
  assert_int_equal(mock_hip.last_error, 0);
}

static void a_card_that_refuses_the_images_spoils_no_other(void **state) {
  const vendor *v = with_cards(state, "@,@:refusing");
  ot_queue *q = open_queue("gpu:0");
  expect_refusal("gpu:1", v == &amd ? "failed to load a kernel: mock failure; use a ROCm"
                                    : "failed to load a kernel: mock failure; update the driver");
  assert_holds_nothing(&v->mock->cards[1]);
  assert_int_equal(run_chain(q, 100), OT_OK);
}

static void idle_memory_makes_room_for_a_module(void **state) {
  const vendor *v = with_cards(state, "@");
  ot_queue *q = open_queue("gpu");
  ot_scope *s = ot_scope_open(q);
  ot_empty(s, OT_F32, OT_LIST(100000));
  ot_scope_close(s);
  v->mock->full_loads = 1;
  assert_int_equal(run_chain(q, 100), OT_OK);
  assert_int_equal(v->mock->full_loads, 0);
}

static void a_forked_child_is_told_so(void **state) {
  with_cards(state, "@");
  open_queue("gpu");
  int status;
  if (!fork())
    _exit(!strstr(ot_queue_message(ot_queue_open("auto")), "does not survive fork"));
  assert_true(wait(&status) > 0 && !status);
}

static void a_newer_card_runs_from_ptx(void **state) {
  with_cards(state, "89,120");
  assert_int_equal(run_chain(open_queue("gpu:0"), 100), OT_OK);
  assert_false(mock_cuda.loaded_ptx);
  assert_int_equal(run_chain(open_queue("gpu:1"), 100), OT_OK);
  assert_true(mock_cuda.loaded_ptx);
  setenv("OMPTENSOR_LAUNCH", "stock", 1);
  expect_refusal("gpu:1", "libomptarget cannot load; unset OMPTENSOR_LAUNCH");
}

static void uploads_wait_for_nothing_and_pin_little(void **state) {
  const vendor *v = with_cards(state, "@");
  static char values[1 << 20], back[sizeof values];
  ot_queue *q = open_queue("gpu");
  for (int64_t i = 1, size = 1; i <= 2000; i++, size = size * 31 % 1048573) {
    ot_scope *s = ot_scope_open(q);
    memset(values, (int)i, size);
    int waits = v->mock->waits;
    ot_tensor *x = ot_from_host(s, values, OT_I8, OT_LIST(size));
    assert_int_equal(v->mock->waits, waits);
    assert_int_equal(ot_to_host(s, x, back, size), OT_OK);
    assert_memory_equal(back, values, size);
    ot_scope_close(s);
  }
  assert_in_range(v->mock->pinned_bytes, 1, 8 << 20);
}

static void a_trial_that_agrees_is_not_seen(void **state) {
  const vendor *v = with_cards(state, "@");
  setenv("OMPTENSOR_COMPILE", "always", 1);
  ot_queue *q = open_queue("gpu");
  v->mock->gives_zeros = true;
  int before = v->mock->cards[0].launches;
  for (int64_t i = 1; i <= 2; i++) {
    assert_int_equal(run_chain(q, 100), OT_OK);
    assert_int_equal(v->mock->cards[0].launches - before, i + 2);
    assert_int_equal(ot_queue_counter(q, OT_LAUNCHES), i);
    assert_int_equal(ot_queue_counter(q, OT_SPECIALISED_LAUNCHES), i);
  }
  assert_string_equal(v->mock->launched_name, "omptensor_map_negative_tanh");
  assert_int_equal(ot_queue_counter(q, OT_PEAK_BYTES_IN_USE), 1024);
}

static void keep_line(void *context, const char *line) { snprintf(context, 256, "%s", line); }

static void expect_distrust(const char *cause) {
  ot_queue *q = open_queue("gpu");
  char line[256] = "";
  ot_queue_trace(q, keep_line, line);
  FILE *file = capture_stderr();
  ot_status status = OT_OK;
  for (int i = 0; i < 30000 && !status && !strstr(line, "compiled kernel failed");
       i++, usleep(1000))
    status = run_chain(q, 100);
  const char *said = captured(file);
  assert_int_equal(status, OT_OK);
  assert_holds(line, "interpreted (the first compiled kernel failed)");
  assert_holds(said, cause);
  assert_ptr_equal(strchr(said, '\n'), strrchr(said, '\n'));
  assert_int_equal(ot_queue_counter(q, OT_SPECIALISED_LAUNCHES), 0);
  ot_device_report(report, sizeof report);
  assert_holds(report, cause);
  setenv("OMPTENSOR_COMPILE", "always", 1);
  assert_int_equal(run_chain(open_queue("gpu"), 100), OT_NO_DEVICE);
  assert_holds(report, cause);
}

/* The mock's kernels write nothing. */
static void a_trial_that_differs_stops_the_compiler(void **state) {
  with_cards(state, "@");
  expect_distrust("its results differ from the interpreter's");
}

static void a_trial_that_does_not_load_stops_the_compiler(void **state) {
  with_cards(state, "@")->mock->refuses_compiled = true;
  expect_distrust("the driver does not take the kernel (mock failure)");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(with_no_card_auto_is_the_cpu),
                                     ON_BOTH(only_the_opened_card_is_touched),
                                     cmocka_unit_test(nvidia_is_numbered_first),
                                     ON(amd, an_integrated_card_first_takes_no_number),
                                     ON(amd, an_integrated_card_alone_leaves_auto_the_cpu),
                                     ON_BOTH(auto_does_not_hide_an_unusable_card),
                                     ON(nvidia, a_taken_card_is_passed_over),
                                     ON_BOTH(a_full_card_opens_once_it_has_room),
                                     ON_BOTH(a_card_that_refuses_the_images_spoils_no_other),
                                     ON_BOTH(idle_memory_makes_room_for_a_module),
                                     ON_BOTH(a_forked_child_is_told_so),
                                     ON(nvidia, a_newer_card_runs_from_ptx),
                                     ON_BOTH(uploads_wait_for_nothing_and_pin_little),
                                     ON_BOTH(a_trial_that_agrees_is_not_seen),
                                     ON_BOTH(a_trial_that_differs_stops_the_compiler),
                                     ON_BOTH(a_trial_that_does_not_load_stops_the_compiler)};
  return run_each_apart(tests, sizeof tests / sizeof *tests);
}
