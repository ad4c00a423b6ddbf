/* ot_record and ot_replay. */
#include "harness/number.h"

typedef struct {
  ot_tensor *u, *v, *table, *offset, *indices;
  ot_tensor *escaped;
} fields;

static fields new_fields(array u) {
  int64_t n = u.shape.dims[0];
  return (fields){place(u, ROW_MAJOR), ot_full(s, 1, OT_F32, OT_LIST(n, n)),
                  ot_cos(s, ot_arange(s, 0, (double)n, 1, OT_F32)),
                  ot_full_int(s, 5, OT_U64, NULL, 0), ot_arange_int(s, n - 1, -1, -1, OT_I32)};
}

/* It has a launch of most kinds, and temporaries. */
static ot_status step(ot_scope *t, void *context) {
  const fields *x = context;
  int64_t n = ot_dim(x->u, 0);
  ot_tensor *noise = ot_random_uniform_at(t, 3, x->offset, OT_F32, OT_LIST(n, n));
  ot_tensor *mixed = ot_matmul(t, ot_softmax(t, ot_add(t, x->u, noise), 1), x->v, NULL);
  ot_tensor *scale = ot_from_host(t, &(float){0.5F}, OT_F32, NULL, 0);
  ot_assign(t, scale, ot_multiply(t, scale, scale));
  ot_tensor *u = ot_add(t, ot_multiply(t, ot_take(t, x->u, x->indices, 0), scale),
                        ot_multiply(t, mixed, x->table));
  ot_tensor *v = ot_tanh(
      t, ot_add(t, ot_roll(t, x->v, OT_LIST(1), OT_LIST(1)), ot_mean(t, x->u, OT_LIST(0), 0)));
  ot_tensor *destinations[] = {x->u, x->v, x->offset};
  return ot_assign_all(t, destinations,
                       OT_TENSORS(u, v, ot_add(t, x->offset, ot_scalar_int(t, n * n))));
}

static void call_step(fields *x) {
  ot_scope *t = ot_scope_open(q);
  step(t, x);
  assert_int_equal(ot_scope_close(t), OT_OK);
}

TEST(SMALL, a_replay_equals_calling_the_step_again) {
  array start = uniform_array(OT_F32, SHAPE(rounds(12, 70), rounds(12, 70)), -1, 1);
  fields called = new_fields(start), replayed = new_fields(start);
  ot_eval(s, OT_TENSORS(called.v, called.table, called.offset, called.indices));
  ot_recording *r = ot_record(s, step, &replayed);
  call_step(&called);
  for (int count = 0; count < 3; count++) {
    /* Other work meanwhile takes none of the recording's memory. */
    for (int i = 0; i < count; i++)
      call_step(&called);
    assert_int_equal(ot_replay(s, r, count), OT_OK);
    expect_bits(replayed.u, fetch(called.u));
    expect_bits(replayed.v, fetch(called.v));
    for (int i = 0; i < 2; i++) {
      ot_tensor *v = (i ? called : replayed).v;
      ot_assign(s, v, ot_negative(s, ot_flip(s, v, OT_ALL_AXES)));
    }
  }
  ot_recording_release(r);
}

static ot_status double_it(ot_scope *t, void *x) { return ot_assign(t, x, ot_add(t, x, x)); }

static void expect_number(ot_tensor *x, int32_t value) {
  expect_bits(x, array_of(OT_I32, (shape){0}, &value));
}

TEST(SMALL, a_replay_is_a_write) {
  ot_tensor *x = ot_full_int(s, 1, OT_I32, NULL, 0), *first = ot_negative(s, x);
  ot_recording *r = ot_record(s, double_it, x);
  ot_tensor *taken = ot_negative(s, x), *second = ot_negative(s, taken);
  int64_t before = ot_queue_counter(q, OT_LAUNCHES);
  ot_replay(s, r, 4);
  assert_int_equal(ot_queue_counter(q, OT_LAUNCHES), before + 5);
  expect_number(first, -1);
  expect_number(second, 2);
  expect_number(x, 32);
  ot_recording_release(r);
  ot_abs(s, taken);
  expect_error(OT_STALE, "ot_replay");
}

TEST(SMALL, a_recording_holds_its_tensors) {
  ot_scope *inner = ot_scope_open(q);
  ot_recording *r = ot_record(inner, double_it, ot_full_int(inner, 1, OT_I32, OT_LIST(100)));
  assert_int_equal(ot_scope_close(inner), OT_OK);
  assert_int_equal(ot_replay(s, r, 2), OT_OK);
  assert_true(ot_queue_counter(q, OT_BYTES_IN_USE) > 0);
  ot_recording_release(r);
  assert_int_equal(ot_queue_counter(q, OT_BYTES_IN_USE), 0);
}

static ot_status keep_a_copy(ot_scope *t, void *context) {
  fields *x = context;
  x->escaped = ot_retain(ot_negative(t, x->u));
  return double_it(t, x->u);
}

TEST(SMALL, a_tensor_that_outlives_the_step_keeps_its_value) {
  fields x = {ot_full_int(s, 3, OT_I32, NULL, 0)};
  ot_recording *r = ot_record(s, keep_a_copy, &x);
  ot_replay(s, r, 2);
  expect_number(x.escaped, -3);
  expect_number(x.u, 24);
  ot_release(x.escaped);
  ot_recording_release(r);
}

static ot_status walk_on(ot_scope *t, void *context) {
  const fields *x = context;
  ot_assign(t, x->v, ot_negative(t, ot_take(t, x->table, x->u, 0)));
  return ot_assign(t, x->u, ot_add(t, x->u, ot_scalar_int(t, 1)));
}

TEST(SMALL, a_bad_index_in_a_replay_is_reported) {
  fields x = {ot_full_int(s, 0, OT_I32, NULL, 0), ot_empty(s, OT_I32, NULL, 0),
              ot_arange_int(s, 10, 13, 1, OT_I32)};
  ot_recording *r = ot_record(s, walk_on, &x);
  ot_replay(s, r, 2);
  expect_number(x.v, -12);
  ot_replay(s, r, 1);
  EXPECT_REFUSED(ot_data(s, x.v, 0), "ot_take was given index 3, outside axis 0 of size 3");
  ot_recording_release(r);
}

static ot_status misbehave(ot_scope *t, void *how) {
  ot_tensor *x = ot_full(t, 1, OT_F32, OT_LIST(2));
  float host[2];
  ot_scope *other = ot_scope_open(q);
  switch (*(const int *)how) {
  case 0: ot_to_host(t, x, host, sizeof host); break;
  case 1: ot_wrap(t, host, OT_F32, OT_LIST(2), NULL); break;
  case 2: ot_data(other, x, 0); break;
  case 3: ot_to_dlpack(t, x, 0); break;
  case 4: ot_random_normal(t, 1, 0, OT_F32, OT_LIST(2)); break;
  case 5: ot_format(t, x); break;
  case 6: ot_load_npy(t, "any.npy"); break;
  case 7: ot_record(t, misbehave, how); break;
  default: ot_chip(t, x, 0, 2);
  }
  ot_scope_close(other);
  return OT_OK;
}

static ot_status give_up(ot_scope *t, void *unused) { return OT_IO_ERROR; }

TEST(SMALL, what_a_replay_could_not_repeat_is_refused_by_name) {
  const char *const names[] = {"ot_to_host",   "ot_wrap",          "ot_data",
                               "ot_to_dlpack", "ot_random_normal", "ot_format",
                               "ot_load_npy",  "ot_record",        "ot_chip"};
  for (int how = 0; how < COUNT(names); how++) {
    assert_null(ot_record(s, misbehave, &how));
    expect_error(OT_BAD_ARGUMENT, names[how]);
  }
  assert_null(ot_record(s, give_up, NULL));
  expect_error(OT_IO_ERROR, "the step returned");
  EXPECT_REFUSED(ot_record(s, NULL, NULL), "the step is NULL");
  EXPECT_REFUSED(ot_replay(s, NULL, 1), "the recording is NULL");
  ot_recording *r = ot_record(s, double_it, ot_full(s, 1, OT_F32, NULL, 0));
  EXPECT_REFUSED(ot_replay(s, r, -1), "the count is -1");
  ot_recording_release(r);
  ot_recording_release(NULL);
}

TEST(SMALL, an_offset_in_a_tensor_draws_the_same_numbers) {
  const uint64_t offsets[] = {0, 1, 6, UINT64_MAX - 20};
  EACH(offset, offsets) {
    ot_tensor *at = ot_from_host(s, offset, OT_U64, NULL, 0);
    ot_dtype dtype = OT_F16 + (ot_dtype)(offset - offsets);
    expect_bits(ot_random_uniform_at(s, 9, at, dtype, OT_LIST(5, 16)),
                fetch(ot_random_uniform(s, 9, *offset, dtype, OT_LIST(5, 16))));
    expect_bits(ot_random_normal_at(s, 9, at, OT_F32, OT_LIST(37)),
                fetch(ot_random_normal(s, 9, *offset, OT_F32, OT_LIST(37))));
    expect_bits(ot_random_integers_at(s, 9, at, -5, 3LL << 40, OT_I64, OT_LIST(8)),
                fetch(ot_random_integers(s, 9, *offset, -5, 3LL << 40, OT_I64, OT_LIST(8))));
  }
  EXPECT_REFUSED(ot_random_uniform_at(s, 1, ot_empty(s, OT_I64, NULL, 0), OT_F32, OT_LIST(2)),
                 "u64 of rank 0");
  EXPECT_REFUSED(ot_random_uniform_at(s, 1, NULL, OT_F32, OT_LIST(2)), "the offset is NULL");
}
