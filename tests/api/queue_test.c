/* Queues, scopes, lifetimes, errors and the pool. */
#include "harness/array.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A queue on the test's device whose pool reuses memory, as it does for users. */
static ot_queue *reusing_queue(void) { return open_queue_with(NULL, "OMPTENSOR_POOL", "reuse"); }

TEST(SMALL, null_handles_are_errors) {
  assert_null(ot_scope_open(NULL));
  assert_null(ot_copy(NULL, NULL));
  assert_null(ot_retain(NULL));
  ot_release(NULL);
  ot_queue_close(NULL);
  assert_int_equal(ot_scope_close(NULL), OT_BAD_ARGUMENT);
  assert_int_equal(ot_queue_wait(NULL), OT_BAD_ARGUMENT);
  assert_int_equal(ot_queue_hand_to(NULL, NULL), OT_BAD_ARGUMENT);
  assert_int_equal(ot_queue_take_from(NULL, NULL), OT_BAD_ARGUMENT);
  assert_int_equal(ot_to_host(NULL, NULL, NULL, 0), OT_BAD_ARGUMENT);
  assert_int_equal(ot_rank(NULL) + ot_dim(NULL, 0) + ot_size(NULL) + ot_stride(NULL, 0), -4);
  assert_int_equal(ot_dtype_of(NULL), 0);
  assert_int_equal(ot_queue_omp_device(NULL), -1);
  EXPECT_REFUSED(ot_copy(s, NULL), "ot_copy: x is NULL");
}

/* The two queues' streams are the only ones at hand. */
TEST(SMALL, work_passes_between_streams_in_order) {
  enum { COUNT = 3000 };
  static int32_t expected[COUNT];
  ot_queue *other = ot_queue_open(NULL);
  ot_scope *t = ot_scope_open(other);
  ot_tensor *x = ot_arange_int(s, 0, COUNT, 1, OT_I32);
  ot_tensor *theirs =
      ot_wrap(t, ot_data(s, x, OT_WRITE | OT_NO_WAIT), OT_I32, OT_LIST(COUNT), NULL);
  assert_int_equal(ot_queue_hand_to(q, ot_queue_stream(other)), OT_OK);
  ot_tensor *before = ot_negative(t, theirs);
  assert_int_equal(ot_queue_hand_to(other, ot_queue_stream(q)), OT_OK);
  ot_assign(s, x, ot_add(s, x, x));
  assert_int_equal(ot_queue_take_from(other, ot_queue_stream(q)), OT_OK);
  ot_assign(t, theirs, ot_subtract(t, theirs, before));
  assert_int_equal(ot_queue_take_from(q, ot_queue_stream(other)), OT_OK);
  for (int i = 0; i < COUNT; i++)
    expected[i] = 3 * i;
  expect_bits(x, array_of(OT_I32, SHAPE(COUNT), expected));
  assert_int_equal(ot_queue_hand_to(q, NULL), OT_OK);
  assert_int_equal(ot_queue_take_from(q, NULL), OT_OK);
  assert_int_equal(ot_scope_close(t), OT_OK);
  ot_queue_close(other);
}

TEST(SMALL, the_first_error_sticks_to_its_scope_alone) {
  ot_tensor *x = ot_full(s, 1, OT_F32, OT_LIST(2));
  ot_scope *other = ot_scope_open(q);
  assert_null(ot_chip(other, x, 0, 5));
  assert_null(ot_copy(other, x));
  assert_int_equal(ot_eval(other, &x, 1), OT_BAD_ARGUMENT);
  assert_string_equal(ot_scope_message(other), "ot_chip: index 5 is outside axis 0 of shape (2)");
  assert_int_equal(ot_scope_close(other), OT_BAD_ARGUMENT);
  expect_bits(x, array_of(OT_F32, SHAPE(2), (float[]){1, 1}));
}

TEST(SMALL, creation_refuses_bad_input) {
  float data[4];
  EXPECT_REFUSED(ot_empty(s, 0, OT_LIST(1)), "0 is not a dtype");
  EXPECT_REFUSED(ot_empty(s, OT_F32, OT_LIST(2, -1)), "(2, -1) has a negative dim");
  EXPECT_REFUSED(ot_empty(s, OT_F32, OT_LIST(INT64_MAX, 0, 2)), "limit");
  EXPECT_REFUSED(ot_empty(s, OT_F32, NULL, 2), "dims is NULL");
  EXPECT_REFUSED(ot_from_host(s, NULL, OT_F32, OT_LIST(1)), "data is NULL");
  EXPECT_REFUSED(ot_wrap(s, (char *)data + 1, OT_F32, OT_LIST(1), NULL), "not a multiple");
  EXPECT_REFUSED(ot_wrap(s, data, OT_F32, OT_LIST(3), &(int64_t){INT64_MIN}), "beyond any memory");
  EXPECT_REFUSED(ot_to_host(s, ot_scalar(s, 1), data, 4), "of 8 bytes, but the buffer has 4");
  EXPECT_REFUSED(ot_data(s, ot_scalar(s, 1), OT_COPY), "flags 0x200");
}

TEST(SMALL, a_failed_queue_gives_its_error_to_its_scopes) {
  const struct {
    const char *device;
    ot_status status;
  } table[] = {{"tpu", OT_BAD_ARGUMENT},
               {"gpu:", OT_BAD_ARGUMENT},
               {"gpu:-1", OT_BAD_ARGUMENT},
               {"gpu:99", OT_NO_DEVICE},
               {"gpu:99999999999999999999", OT_NO_DEVICE}};
  EACH(row, table) {
    ot_queue *failed = ot_queue_open(row->device);
    ot_scope *scope = ot_scope_open(failed);
    assert_null(ot_scalar(scope, 1));
    assert_string_equal(ot_scope_message(scope), ot_queue_message(failed));
    assert_int_equal(ot_queue_wait(failed), row->status);
    ot_queue_close(failed);
    assert_int_equal(ot_scope_close(scope), row->status);
  }
}

TEST(SMALL, queues_share_memory_only_by_wrapping) {
  array a = random_array(OT_I32, SHAPE(5));
  ot_queue *other = ot_queue_open(NULL);
  ot_scope *theirs = ot_scope_open(other);
  ot_tensor *x = ot_from_host(theirs, a.data, OT_I32, OT_LIST(5));
  ot_queue_close(other);
  EXPECT_REFUSED(ot_copy(s, x), "another queue");
  expect_bits(ot_copy(s, ot_wrap(s, ot_data(theirs, x, 0), OT_I32, OT_LIST(5), NULL)), a);
  ot_retain(x);
  ot_scope_close(theirs);
  assert_int_equal(ot_dim(x, -1), 5);
  ot_release(x);
}

TEST(SMALL, results_keep_their_inputs_alive) {
  array a = random_array(OT_I32, SHAPE(5));
  ot_scope *first = ot_scope_open(q);
  ot_tensor *x = ot_from_host(first, a.data, OT_I32, OT_LIST(5));
  ot_release(x);
  ot_tensor *copy = ot_copy(s, ot_reshape(first, x, OT_LIST(-1)));
  ot_scope_close(first);
  expect_bits(copy, a);
}

TEST(SMALL, the_pool_reuses_and_gives_back_before_it_fails) {
  const int64_t megabyte = 1 << 20;
  ot_queue *pooled = reusing_queue();
  ot_queue_limit_memory(pooled, 3 * megabyte);
  void *addresses[3];
  for (int i = 0; i < 3; i++) {
    ot_scope *scope = ot_scope_open(pooled);
    addresses[i] = ot_data(scope, ot_empty(scope, OT_U8, OT_LIST((i < 2 ? 2 : 3) * megabyte)), 0);
    assert_int_equal(ot_queue_counter(pooled, OT_BYTES_IDLE), 0);
    assert_int_equal(ot_scope_close(scope), OT_OK);
  }
  assert_ptr_equal(addresses[0], addresses[1]);
  assert_int_equal(ot_queue_counter(pooled, OT_BYTES_IDLE), 3 * megabyte);
  ot_queue_close(pooled);
}

TEST(SMALL, lack_of_memory_loses_nothing) {
  array a = random_array(OT_U8, SHAPE(3000));
  ot_tensor *copy = ot_copy(s, place(a, ROW_MAJOR));
  ot_queue_limit_memory(q, 4000);
  ot_scope *starved = ot_scope_open(q);
  assert_int_equal(ot_eval(starved, &copy, 1), OT_OUT_OF_MEMORY);
  assert_non_null(strstr(ot_scope_message(starved), "no room for 3000 bytes"));
  ot_scope_close(starved);
  ot_queue_limit_memory(q, 0);
  expect_bits(copy, a);
  ot_empty(s, OT_F64, OT_LIST((int64_t)1 << 50));
  expect_error(OT_OUT_OF_MEMORY, "ot_empty");
}

TEST(SMALL, the_guards_notice_an_overrun) {
  const char *mode = getenv("OMPTENSOR_POOL");
  if (!mode || strcmp(mode, "guard") != 0)
    skip();
  ot_queue *victim = ot_queue_open(NULL);
  ot_scope *scope = ot_scope_open(victim);
  void *ten = ot_data(scope, ot_empty(scope, OT_U8, OT_LIST(10)), 0);
  ot_assign(scope, ot_wrap(scope, ten, OT_U8, OT_LIST(11), NULL), ot_scalar_int(scope, 0));
  ot_scope_close(scope);
  assert_int_equal(ot_queue_wait(victim), OT_DEVICE_LOST);
  assert_non_null(strstr(ot_queue_message(victim), "past a block of 10 bytes"));
  ot_queue_close(victim);
}

TEST(NORMAL, host_copies_around_the_staging_sizes) {
  const int64_t sizes[] = {1, 65536, 65537, 4 << 20, (4 << 20) + 1, (13 << 20) + 5};
  EACH(size, sizes) {
    array a = random_array(OT_U8, SHAPE(*size));
    expect_bits(place(a, ROW_MAJOR), a);
  }
}

/* Work stays queued while blocks are reused, and while the plans wrap around their cache. */
static void *count_with_own_queue(void *argument) {
  enum { STEPS = 9000 };
  ot_scope *outer = ot_scope_open(argument);
  ot_tensor *all = ot_empty(outer, OT_I32, OT_LIST(STEPS));
  for (int32_t i = 0; i < STEPS; i++) {
    ot_scope *inner = ot_scope_open(argument);
    ot_tensor *value = ot_from_host(inner, &(int64_t){i}, OT_I64, OT_NONE);
    ot_assign(inner, ot_chip(inner, all, 0, i), ot_cast(inner, value, OT_I32));
    ot_scope_close(inner);
  }
  int32_t found[STEPS];
  bool correct = ot_to_host(outer, all, found, sizeof found) == OT_OK;
  for (int32_t i = 0; i < STEPS; i++)
    correct = correct && found[i] == i;
  ot_scope_close(outer);
  ot_queue_close(argument);
  return correct ? argument : NULL;
}

TEST(NORMAL, queues_run_side_by_side_and_each_in_order) {
  enum { THREADS = 8 };
  ot_queue *queues[THREADS];
  pthread_t threads[THREADS];
  void *results[THREADS];
  for (int i = 0; i < THREADS; i++)
    queues[i] = reusing_queue();
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, count_with_own_queue, queues[i]);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], &results[i]);
  for (int i = 0; i < THREADS; i++)
    assert_non_null(results[i]);
}

TEST(NORMAL, a_plan_too_long_for_the_cache) {
  enum { PIECES = 20000 };
  array a = random_array(OT_I16, SHAPE(PIECES));
  ot_tensor **parts = (ot_tensor **)scratch(PIECES * sizeof(ot_tensor *));
  ot_unpack(s, place(a, ROW_MAJOR), 0, PIECES, 0, parts);
  ot_tensor *packed = ot_pack(s, parts, PIECES, 0);
  expect_one_launch(packed, "strided");
  expect_bits(packed, a);
}

TEST(SMALL, an_inner_scope_passes_its_error_on_and_may_outlive_its_parent) {
  ot_scope *outer = ot_scope_open(q), *inner = ot_scope_open_in(outer);
  assert_int_equal(ot_scope_close(ot_scope_open_in(inner)), OT_OK);
  ot_scope_fail(inner, OT_IO_ERROR, "inside");
  assert_int_equal(ot_scope_status(outer), OT_OK);
  ot_scope_close(inner);
  assert_string_equal(ot_scope_message(outer), "inside");
  inner = ot_scope_open_in(outer);
  assert_int_equal(ot_scope_close(outer), OT_IO_ERROR);
  assert_int_equal(ot_scope_close(inner), OT_IO_ERROR);
  assert_null(ot_scope_open_in(NULL));
}

TEST(SMALL, sections_and_items) {
  ot_tensor *x = ot_reshape(s, ot_arange(s, 0.5, 12, 1, OT_F16), OT_LIST(3, 4));
  ot_tensor *one = ot_section(s, x, (int64_t[]){2, 1}, OT_LIST(OT_END, 2));
  assert_true(ot_item(s, one) == 9.5 && ot_item_int(s, one) == 9 && ot_same_storage(x, one));
  assert_true(ot_item_int(s, ot_scalar_int(s, INT64_MAX)) == INT64_MAX);
  const int64_t bounds[][2] = {{-1, 2}, {2, 1}, {0, 4}};
  for (int i = 0; i < 4; i++) {
    ot_scope *t = ot_scope_open(q);
    assert_true(i < 3 ? !ot_section(t, x, bounds[i], bounds[i] + 1, 1)
                      : __builtin_isnan(ot_item(t, x)));
    assert_int_equal(ot_scope_close(t), OT_BAD_ARGUMENT);
  }
}
