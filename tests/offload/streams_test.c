/* What waits, and for what, when work and memory pass between a queue and other libraries. */
#include "../../src/api/dlpack/dlpack_layout.h"
#include "on_mock.h"

#include <omptensor/dlpack.h>

static const vendor *v;
static ot_queue *q;
static ot_scope *s;
static int deleted;

static void start(void **state) {
  v = with_cards(state, "@");
  setenv("OMPTENSOR_COMPILE", "never", 1);
  s = ot_scope_open(q = open_queue("gpu"));
}

/* Returns the waits so far. */
static int make_busy(void) {
  v->mock->is_busy = true;
  return v->mock->waits;
}

static void count_deletion(dl_tensor *t) {
  deleted++;
  free(t);
}

/* The mock's kernels read nothing, so any address will do. */
static ot_tensor *import_bytes(int64_t *count) {
  dl_tensor *t = malloc(sizeof *t);
  *t = (dl_tensor){.major = DL_MAJOR,
                   .deleter = count_deletion,
                   .data = (void *)4096,
                   .device_type = v->dlpack_type,
                   .rank = 1,
                   .code = DL_UINT,
                   .bits = 8,
                   .lanes = 1,
                   .dims = count};
  return ot_retain(ot_from_dlpack(s, t));
}

static void next_scope(void) {
  assert_string_equal(ot_scope_message(s), "");
  ot_scope_close(s);
  s = ot_scope_open(q);
}

static ot_status two_launches(ot_scope *t, void *x) {
  ot_assign(t, x, ot_exp(t, x));
  return ot_assign(t, x, ot_negative(t, x));
}

static void a_replay_is_one_graph_or_else_a_list(void **state) {
  start(state);
  for (int is_refused = 0; is_refused < 2; is_refused++) {
    v->mock->refuses_graphs = is_refused;
    ot_recording *r = ot_record(s, two_launches, ot_empty(s, OT_F32, OT_LIST(8)));
    int launches = v->mock->cards[0].launches, waits = v->mock->waits;
    assert_int_equal(ot_replay(s, r, 3), OT_OK);
    assert_int_equal(v->mock->waits, waits);
    assert_int_equal(v->mock->cards[0].launches - launches, is_refused ? 6 : 0);
    assert_int_equal(v->mock->graph_launches, 3);
    assert_int_equal(v->mock->graph_kernels, 2);
    ot_recording_release(r);
    assert_int_equal(v->mock->graphs, 0);
  }
}

static void handing_over_blocks_nothing(void **state) {
  start(state);
  void *other = &deleted;
  ot_tensor *x = ot_full(s, 1, OT_F32, OT_LIST(8));
  ot_tensor *indices = ot_full(s, 0, OT_I32, OT_LIST(8));
  int waits = make_busy();
  ot_tensor *wrapped = ot_wrap(s, ot_data(s, x, OT_NO_WAIT), OT_F32, OT_LIST(8), NULL);
  ot_negative(s, wrapped);
  int64_t launches = ot_queue_counter(q, OT_LAUNCHES);
  assert_int_equal(ot_queue_hand_to(q, other), OT_OK);
  assert_int_equal(ot_queue_counter(q, OT_LAUNCHES), launches + 1);
  assert_true(v->mock->waiting_stream == other && v->mock->awaited_stream == ot_queue_stream(q));
  assert_int_equal(ot_queue_take_from(q, NULL), OT_OK);
  assert_true(v->mock->waiting_stream == ot_queue_stream(q) && !v->mock->awaited_stream);
  assert_non_null(ot_data(s, ot_take(s, x, indices, 0), OT_NO_WAIT | OT_WRITE));
  assert_int_equal(v->mock->waits, waits);
}

static void a_bad_stream_leaves_the_queue_usable(void **state) {
  start(state);
  assert_int_equal(ot_queue_hand_to(q, v->mock), OT_BAD_ARGUMENT);
  assert_int_equal(ot_queue_take_from(q, v->mock), OT_BAD_ARGUMENT);
  assert_holds(ot_queue_message(q), "ot_queue_take_from: the driver cannot order");
  assert_int_equal(ot_queue_wait(q), OT_OK);
}

static void only_on_amd_an_import_waits_for_the_card(void **state) {
  start(state);
  assert_non_null(import_bytes(&(int64_t){8}));
  assert_int_equal(v->mock->card_waits, v == &amd);
}

static void a_dropped_import_goes_after_its_kernels(void **state) {
  start(state);
  ot_tensor *imports[3];
  for (int i = 0; i < 3; i++)
    imports[i] = import_bytes(&(int64_t){8});
  next_scope();
  ot_release(imports[0]);
  assert_int_equal(deleted, 1);
  int waits = make_busy();
  ot_release(imports[1]);
  next_scope();
  assert_true(deleted == 1 && v->mock->waits == waits);
  v->mock->is_busy = false;
  next_scope();
  assert_true(deleted == 2 && v->mock->waits == waits);
  make_busy();
  ot_release(imports[2]);
  ot_queue_close(q);
  assert_int_equal(deleted, 3);
  ot_scope_close(s);
  assert_false(v->mock->events || mock_hip.last_error);
}

static void few_large_imports_are_held_back(void **state) {
  start(state);
  ot_tensor *imports[3];
  for (int i = 0; i < 3; i++)
    imports[i] = import_bytes(&(int64_t){1 << 30});
  next_scope();
  make_busy();
  ot_release(imports[0]);
  ot_release(imports[1]);
  assert_int_equal(deleted, 0);
  ot_release(imports[2]);
  assert_in_range(deleted, 1, 3);
}

static dl_tensor *export_bytes(int64_t count) {
  dl_tensor *t = ot_to_dlpack(s, ot_empty(s, OT_U8, OT_LIST(count)), 0);
  next_scope();
  return t;
}

static void a_dropped_export_is_reused_behind_its_consumer(void **state) {
  enum { BYTES = 300 << 20 };
  start(state);
  dl_tensor *t = export_bytes(BYTES);
  void *data = t->data;
  int waits = make_busy();
  t->deleter(t);
  assert_int_equal(v->mock->waits, waits);
  assert_ptr_equal(ot_data(s, ot_empty(s, OT_U8, OT_LIST(BYTES)), OT_NO_WAIT), data);
  if (v == &amd)
    assert_int_equal(mock_hip.card_waits, 1);
  else
    assert_true(mock_cuda.waits == waits && mock_cuda.awaited_stream == &mock_cuda.cards[0]);
}

static void exports_are_freed_before_and_after_their_queue(void **state) {
  start(state);
  const mock_card *c = &v->mock->cards[0];
  dl_tensor *trimmed = export_bytes(8), *closed = export_bytes(8), *late = export_bytes(8);
  trimmed->deleter(trimmed);
  assert_int_equal(c->allocations, 3);
  ot_queue_trim(q);
  assert_int_equal(c->allocations, 2);
  closed->deleter(closed);
  ot_scope_close(s);
  ot_queue_close(q);
  assert_int_equal(c->allocations, 1);
  int card_waits = v->mock->card_waits;
  late->deleter(late);
  assert_true(!c->allocations && v->mock->card_waits == card_waits + 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {ON_BOTH(handing_over_blocks_nothing),
                                     ON_BOTH(a_replay_is_one_graph_or_else_a_list),
                                     ON_BOTH(a_bad_stream_leaves_the_queue_usable),
                                     ON_BOTH(only_on_amd_an_import_waits_for_the_card),
                                     ON_BOTH(a_dropped_import_goes_after_its_kernels),
                                     ON_BOTH(few_large_imports_are_held_back),
                                     ON_BOTH(a_dropped_export_is_reused_behind_its_consumer),
                                     ON_BOTH(exports_are_freed_before_and_after_their_queue)};
  return run_each_apart(tests, sizeof tests / sizeof *tests);
}
