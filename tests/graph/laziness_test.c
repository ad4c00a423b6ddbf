/* What runs when, and what a write does to earlier results. */
#include "harness/array.h"

static ot_tensor *row(ot_scope *owner, int32_t first) {
  return ot_from_host(owner, (int32_t[]){first, first + 1, first + 2}, OT_I32, OT_LIST(3));
}

static void expect_row(ot_tensor *x, int32_t a, int32_t b, int32_t c) {
  expect_bits(x, array_of(OT_I32, SHAPE(3), (int32_t[]){a, b, c}));
}

/* Unlike a copy, it may go stale. */
static ot_tensor *same(ot_scope *owner, ot_tensor *x) { return ot_cast(owner, x, OT_I32); }

static ot_tensor *rolled(ot_scope *owner, ot_tensor *x) {
  return ot_roll(owner, x, OT_LIST(1), OT_LIST(0));
}

static int64_t launches(void) { return ot_queue_counter(q, OT_LAUNCHES); }

static void expect_stale(ot_tensor *x) {
  ot_scope *reader = ot_scope_open(q);
  assert_null(ot_copy(reader, x));
  assert_non_null(__builtin_strstr(ot_scope_message(reader), "ot_eval"));
  assert_int_equal(ot_scope_close(reader), OT_STALE);
}

TEST(SMALL, an_unread_result_never_runs) {
  ot_tensor *x = row(s, 1);
  rolled(s, ot_cast(s, x, OT_F32));
  rolled(s, ot_wrap(s, ot_data(s, x, 0), OT_I32, OT_LIST(3), NULL));
  next_scope();
  assert_int_equal(launches(), 0);
}

TEST(SMALL, a_result_runs_once) {
  ot_tensor *y = rolled(s, row(s, 1));
  expect_row(y, 3, 1, 2);
  expect_row(y, 3, 1, 2);
  assert_int_equal(launches(), 1);
}

TEST(SMALL, a_write_keeps_wanted_results_and_makes_the_others_stale) {
  ot_tensor *x = row(s, 1), *fused = same(s, x), *stored = rolled(s, x);
  ot_tensor *retained = ot_retain(same(s, x)), *evaluated = same(s, x);
  ot_tensor *unrelated = same(s, row(s, 7));
  ot_eval(s, &evaluated, 1);
  ot_tensor *after_evaluated = same(s, evaluated);
  ot_tensor *last =
      ot_pack(s, OT_TENSORS(same(s, fused), stored, retained, after_evaluated, unrelated), 0);
  ot_assign(s, x, ot_scalar_int(s, 0));
  expect_row(x, 0, 0, 0);
  expect_row(ot_chip(s, last, 0, 0), 1, 2, 3);
  expect_row(retained, 1, 2, 3);
  expect_row(after_evaluated, 1, 2, 3);
  expect_row(unrelated, 7, 8, 9);
  expect_stale(fused);
  expect_stale(stored);
  ot_release(retained);
}

TEST(SMALL, a_copy_and_a_reduction_never_go_stale_and_nor_does_what_is_made_from_them) {
  for (int has_gone = 0; has_gone < 2; has_gone++) {
    ot_scope *inner = ot_scope_open(q);
    ot_tensor *u = row(s, 1), *v = row(s, 4), *u0 = ot_copy(s, u);
    ot_tensor *dt = ot_add(s, ot_max(inner, u, OT_ALL_AXES, 0), ot_scalar_int(s, 1));
    ot_tensor *stage = ot_add(s, u0, dt);
    if (has_gone) {
      ot_eval(s, OT_TENSORS(ot_negative(s, stage)));
      ot_scope_close(inner);
    }
    ot_assign(s, u, stage);
    ot_assign(s, v, ot_add(s, v, dt));
    ot_assign(s, u, ot_add(s, ot_add(s, u, u0), stage));
    expect_row(u, 11, 14, 17);
    expect_row(v, 8, 9, 10);
    expect_row(u0, 1, 2, 3);
    if (!has_gone)
      ot_scope_close(inner);
  }
}

TEST(SMALL, a_stale_result_names_its_op_and_the_write) {
  ot_tensor *x = row(s, 1), *moved = rolled(s, x);
  ot_assign_all(s, &x, &moved, 1);
  ot_negative(s, moved);
  expect_error(OT_STALE, "ot_roll made it from memory that ot_assign_all has written");
}

TEST(SMALL, staleness_does_not_depend_on_what_ran_or_has_gone) {
  ot_tensor *x = row(s, 1);
  ot_scope *inner = ot_scope_open(q);
  ot_tensor *middle = rolled(s, rolled(inner, rolled(inner, x)));
  expect_row(rolled(s, middle), 3, 1, 2);
  ot_scope_close(inner);
  ot_data(s, x, OT_WRITE);
  expect_stale(middle);
}

TEST(SMALL, an_unused_view_keeps_its_result) {
  ot_tensor *x = row(s, 1), *view = ot_flip(s, same(s, x), OT_ALL_AXES);
  ot_assign(s, x, row(s, 7));
  expect_row(view, 3, 2, 1);
}

TEST(SMALL, a_write_through_a_view_evaluates_its_result) {
  ot_tensor *x = row(s, 1), *copy = ot_copy(s, x);
  ot_assign(s, ot_chip(s, copy, 0, 1), ot_scalar_int(s, 9));
  expect_row(x, 1, 2, 3);
  ot_assign(s, x, ot_scalar_int(s, 0));
  expect_row(copy, 1, 9, 3);
}

TEST(SMALL, the_sides_of_an_assignment_may_overlap) {
  int64_t n = rounds(700, 100000);
  array a = random_array(OT_I32, SHAPE(n)), expected = zero_array(OT_I32, SHAPE(n));
  for (int64_t i = 0; i < n; i++)
    ((int32_t *)expected.data)[i] = ((int32_t *)a.data)[n - 1 - i];
  ot_tensor *x = place(a, ROW_MAJOR), *parts[2];
  ot_assign(s, x, ot_flip(s, x, OT_ALL_AXES));
  expect_bits(x, expected);
  ot_assign(s, x, ot_cast(s, ot_cast(s, ot_flip(s, x, OT_ALL_AXES), OT_I64), OT_I32));
  expect_bits(x, a);
  ot_split(s, x, 0, OT_LIST(5, -1), 0, parts);
  ot_assign(s, x, ot_concat(s, OT_TENSORS(parts[1], parts[0]), 0));
  ot_assign(s, x, ot_roll(s, x, OT_LIST(5), OT_ALL_AXES));
  expect_bits(x, a);
}

TEST(SMALL, a_join_is_written_straight_into_a_view) {
  ot_tensor *x = ot_empty(s, OT_I32, OT_LIST(6, 2));
  ot_assign(s, ot_chip(s, x, 1, 1), ot_concat(s, OT_TENSORS(row(s, 1), row(s, 4)), 0));
  assert_int_equal(launches(), 1);
  expect_row(ot_slice(s, ot_chip(s, x, 1, 1), 0, 2, 5, 1), 3, 4, 5);
}

TEST(SMALL, memory_wrapped_twice_is_one_memory) {
  ot_tensor *x = row(s, 1);
  ot_tensor *copy = same(s, ot_wrap(s, ot_data(s, x, 0), OT_I32, OT_LIST(3), NULL));
  ot_assign(s, x, ot_scalar_int(s, 0));
  expect_row(copy, 1, 2, 3);
}

TEST(SMALL, waiting_or_closing_lets_go_of_wrapped_memory) {
  for (int closes = 0; closes < 2; closes++) {
    ot_scope *wrapper = ot_scope_open(q);
    ot_tensor *wrapped = ot_wrap(wrapper, ot_data(s, row(s, 1), 0), OT_I32, OT_LIST(3), NULL);
    ot_tensor *taken = same(s, wrapped), *result = rolled(s, taken);
    int64_t before = launches();
    assert_int_equal(closes ? ot_scope_close(wrapper) : ot_queue_wait(q), OT_OK);
    int64_t after = launches();
    assert_true(after > before);
    expect_row(result, 3, 1, 2);
    assert_int_equal(launches(), after);
    expect_stale(taken);
    if (!closes)
      ot_scope_close(wrapper);
  }
}

TEST(SMALL, some_views_cannot_be_written) {
  ot_tensor *square = ot_empty(s, OT_I32, OT_LIST(3, 3));
  ot_tensor *flat = ot_reshape(s, ot_permute_dims(s, square, OT_LIST(1, 0)), OT_LIST(9));
  EXPECT_REFUSED(ot_assign(s, ot_slice(s, flat, 0, 0, 3, 1), row(s, 1)), "read-only");
  EXPECT_REFUSED(ot_assign(s, ot_broadcast_to(s, row(s, 1), OT_LIST(2, 3)), row(s, 1)),
                 "broadcast");
  EXPECT_REFUSED(
      ot_data(s, ot_wrap(s, ot_data(s, row(s, 1), 0), OT_I32, OT_LIST(2, 2), (int64_t[]){1, 1}),
              OT_WRITE),
      "overlaps itself");
  EXPECT_REFUSED(ot_assign(s, row(s, 1), ot_scalar(s, 1)), "ot_scalar(1) cannot be i32");
  EXPECT_REFUSED(ot_assign(s, row(s, 1), ot_scalar_int(s, INT64_MAX)), "out of range for i32");
  EXPECT_REFUSED(ot_assign(s, row(s, 1), ot_empty(s, OT_F32, OT_LIST(3))),
                 "is i32 and the source is f32");
  EXPECT_REFUSED(ot_assign(s, row(s, 1), ot_empty(s, OT_I32, OT_LIST(2))),
                 "(2) does not broadcast");
}

TEST(NORMAL, a_deep_graph_is_evaluated_unasked_in_flat_memory) {
  ot_tensor *x = ot_retain(row(s, 1));
  for (int step = 0; step < 3001; step++) {
    ot_scope *inner = ot_scope_open(q);
    ot_tensor *next = ot_retain(rolled(inner, x));
    ot_scope_close(inner);
    ot_release(x);
    x = next;
  }
  assert_true(launches() > 10);
  assert_true(ot_queue_counter(q, OT_PEAK_BYTES_IN_USE) <= 2048);
  expect_row(x, 3, 1, 2);
  ot_release(x);
}

TEST(SMALL, a_result_that_cannot_be_stored_spoils_no_other) {
  ot_tensor *x =
      ot_wrap(s, ot_data(s, ot_arange_int(s, 0, 4, 1, OT_I64), 0), OT_I64, OT_LIST(4), NULL);
  ot_tensor *before = ot_sum(s, x, OT_ALL_AXES, 0);
  ot_tensor *huge = ot_negative(s, ot_broadcast_to(s, x, OT_LIST(1LL << 50, 4)));
  ot_tensor *after = ot_max(s, x, OT_ALL_AXES, 0);
  assert_int_equal(ot_queue_wait(q), OT_OUT_OF_MEMORY);
  expect_bits(before, array_of(OT_I64, (shape){0}, &(int64_t){6}));
  expect_bits(after, array_of(OT_I64, (shape){0}, &(int64_t){3}));
  ot_eval(s, &huge, 1);
  expect_error(OT_STALE, "");
}
