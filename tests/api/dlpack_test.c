/* DLPack from C. The Python suites check the layout against NumPy and PyTorch. */
#include "../../src/api/dlpack/dlpack_layout.h"
#include "harness/array.h"

#include <pthread.h>

static int deletions;
static void count_deletion(dl_tensor *t) { deletions++; }

/* Of shape (2, 3), on memory that holds 0 to 7. */
static dl_tensor foreign(void) {
  static int64_t dims[] = {2, 3};
  dl_tensor t = {.major = 1,
                 .minor = 9,
                 .deleter = count_deletion,
                 .rank = 2,
                 .code = DL_INT,
                 .bits = 32,
                 .lanes = 1,
                 .dims = dims};
  t.data = ot_data(s, ot_arange_int(s, 0, 8, 1, OT_I32), 0);
  assert_int_equal(ot_queue_dlpack_device(q, &t.device_type, &t.device_id), OT_OK);
  deletions = 0;
  return t;
}

TEST(SMALL, null_strides_an_offset_and_negative_strides) {
  dl_tensor dense = foreign(), reversed = dense;
  dense.byte_offset = 4;
  reversed.byte_offset = 28;
  reversed.strides = (int64_t[]){-1, -2};
  expect_bits(ot_from_dlpack(s, &dense),
              array_of(OT_I32, SHAPE(2, 3), (int32_t[]){1, 2, 3, 4, 5, 6}));
  expect_bits(ot_from_dlpack(s, &reversed),
              array_of(OT_I32, SHAPE(2, 3), (int32_t[]){7, 5, 3, 6, 4, 2}));
  assert_int_equal(deletions, 0);
  next_scope();
  assert_int_equal(deletions, 2);
}

TEST(SMALL, negative_strides_that_were_divided_as_unsigned) {
  dl_tensor t = foreign();
  t.byte_offset = 28;
  t.strides = (int64_t[]){(uint64_t)-4 / 4, (uint64_t)-8 / 4};
  expect_bits(ot_from_dlpack(s, &t), array_of(OT_I32, SHAPE(2, 3), (int32_t[]){7, 5, 3, 6, 4, 2}));
  next_scope();
}

TEST(SMALL, a_pending_result_and_an_export_each_hold_an_import) {
  dl_tensor t = foreign();
  ot_scope *inner = ot_scope_open(q);
  ot_tensor *x = ot_from_dlpack(inner, &t), *doubled = ot_add(s, x, x);
  dl_tensor *again = ot_to_dlpack(inner, x, 0);
  ot_scope_close(inner);
  expect_bits(doubled, array_of(OT_I32, SHAPE(2, 3), (int32_t[]){0, 2, 4, 6, 8, 10}));
  assert_true(!deletions && again->data == t.data && again->flags == DL_READ_ONLY);
  again->deleter(again);
  assert_int_equal(deletions, 1);
}

static void *delete_elsewhere(void *t) {
  ((dl_tensor *)t)->deleter(t);
  return NULL;
}

TEST(SMALL, an_export_outlives_its_queue) {
  array a = random_array(OT_BF16, SHAPE(3, 5));
  ot_queue *other = ot_queue_open(NULL);
  ot_scope *inner = ot_scope_open(other);
  ot_tensor *x = ot_flip(inner, ot_from_host(inner, a.data, a.dtype, OT_LIST(3, 5)), OT_LIST(1));
  dl_tensor *t = ot_to_dlpack(inner, x, OT_WRITE), *spare = ot_to_dlpack(inner, x, 0);
  assert_int_equal(ot_scope_close(inner), OT_OK);
  ot_queue_close(other);
  assert_true(t->flags == 0 && t->code == DL_BFLOAT && t->strides[1] == -1);
  pthread_t thread;
  pthread_create(&thread, NULL, delete_elsewhere, spare);
  expect_bits(ot_flip(s, ot_from_dlpack(s, t), OT_LIST(1)), a);
  pthread_join(thread, NULL);
}

#define EXPECT_REFUSED_WITH(change, words)                                                         \
  do {                                                                                             \
    dl_tensor t = foreign();                                                                       \
    t.change;                                                                                      \
    EXPECT_REFUSED(ot_from_dlpack(s, &t), words);                                                  \
    assert_int_equal(deletions, 1);                                                                \
  } while (0)

TEST(SMALL, what_is_refused_is_deleted) {
  EXPECT_REFUSED_WITH(major = 2, "DLPack 2.9");
  EXPECT_REFUSED_WITH(device_type = 4, "on DLPack device (4, ");
  EXPECT_REFUSED_WITH(lanes = 4, "4 lanes");
  EXPECT_REFUSED_WITH(bits = 4, "4 bits");
  EXPECT_REFUSED_WITH(rank = 17, "17");
  EXPECT_REFUSED_WITH(dims = NULL, "NULL");
  EXPECT_REFUSED_WITH(strides = ((int64_t[]){1LL << 62, 1}), "beyond any memory");
  EXPECT_REFUSED_WITH(strides = ((int64_t[]){1LL << 61, 1}), "beyond any memory");
  EXPECT_REFUSED_WITH(data = NULL, "data is NULL");
  EXPECT_REFUSED_WITH(byte_offset = 2, "not a multiple");
  dl_tensor t = foreign();
  assert_null(ot_from_dlpack(NULL, &t));
  assert_int_equal(deletions, 1);
  t.flags = DL_READ_ONLY;
  EXPECT_REFUSED(ot_assign(s, ot_from_dlpack(s, &t), ot_scalar_int(s, 1)), "read-only");
  EXPECT_REFUSED(ot_from_dlpack(s, NULL), "is NULL");
  EXPECT_REFUSED(ot_to_dlpack(s, NULL, 0), "x is NULL");
}

/* An import whose deleter calls the library, as a finalizer in a managed language may. */
typedef struct {
  dl_tensor tensor;
  ot_tensor *retained;
  ot_scope *scope;
  ot_queue *queue;
  int32_t sum; /* of 0 to 4, as the deleter computed it */
} frame;

static void delete_frame(dl_tensor *t) {
  frame *f = (frame *)t;
  deletions++;
  ot_release(f->retained);
  ot_scope *own = ot_scope_open(f->queue ? f->queue : q);
  ot_tensor *sum = ot_sum(own, ot_arange_int(own, 0, 5, 1, OT_I32), OT_ALL_AXES, 0);
  ot_to_host(own, ot_cast(own, sum, OT_I32), &f->sum, sizeof f->sum);
  ot_scope_close(own);
  ot_scope_close(f->scope);
  ot_queue_close(f->queue);
}

static frame new_frame(void) {
  frame f = {foreign()};
  f.tensor.deleter = delete_frame;
  return f;
}

static void expect_deleted(const frame *f) {
  assert_int_equal(deletions, 1);
  assert_int_equal(f->sum, 10);
}

TEST(SMALL, a_deleter_may_release_a_result_of_its_own_memory) {
  for (int round = 0; round < 8; round++) {
    frame f = new_frame();
    ot_scope *inner = ot_scope_open(q);
    ot_tensor *x = ot_from_dlpack(inner, &f.tensor);
    f.retained = ot_retain(ot_sum(inner, x, OT_ALL_AXES, 0));
    expect_bits(ot_cast(inner, ot_add(inner, f.retained, f.retained), OT_I32),
                array_of(OT_I32, (shape){0}, &(int32_t){30}));
    ot_tensor *last = round % 2 ? ot_retain(x) : NULL;
    assert_int_equal(ot_scope_close(inner), OT_OK);
    assert_int_equal(deletions, !last);
    ot_release(last);
    expect_deleted(&f);
  }
}

/* On a GPU the kernels that read an import outlast the call that launches them. */
static void await_kernels(void) {
  if (ot_queue_stream(q))
    ot_queue_wait(q);
}

static void by_reading(ot_tensor *x) { fetch(x); }
static void by_evaluating(ot_tensor *x) {
  ot_eval(s, &x, 1);
  await_kernels();
}
static void by_waiting(ot_tensor *x) { ot_queue_wait(q); }
static void by_writing(ot_tensor *x) {
  ot_assign(s, x, x);
  await_kernels();
}
static void by_exposing(ot_tensor *x) { ot_data(s, x, OT_WRITE); }

TEST(SMALL, a_deleter_runs_in_the_call_that_evaluates_the_last_reader) {
  void (*const ways[])(ot_tensor *) = {by_reading, by_evaluating, by_waiting, by_writing,
                                       by_exposing};
  EACH(evaluate, ways) {
    frame f = new_frame();
    ot_scope *inner = ot_scope_open(q);
    ot_tensor *x = ot_from_dlpack(inner, &f.tensor);
    f.scope = ot_scope_open(q);
    ot_tensor *doubled = ot_add(f.scope, x, x);
    ot_eval(s, &doubled, 1);
    ot_tensor *tripled = ot_add(s, doubled, x);
    ot_scope_close(inner);
    assert_int_equal(deletions, 0);
    (*evaluate)(tripled);
    expect_deleted(&f);
    expect_bits(tripled, array_of(OT_I32, SHAPE(2, 3), (int32_t[]){0, 3, 6, 9, 12, 15}));
  }
}

TEST(SMALL, a_deleter_runs_when_a_long_chain_is_cut) {
  frame f = new_frame();
  ot_scope *inner = ot_scope_open(q);
  ot_tensor *x = ot_from_dlpack(inner, &f.tensor);
  /* Only the newest link is in an open scope. */
  for (int i = 0; i < 300; i++) {
    ot_scope *next = ot_scope_open(q);
    x = ot_negative(next, x);
    ot_scope_close(inner);
    inner = next;
  }
  if (ot_queue_stream(q))
    fetch(ot_full(s, 0, OT_U8, OT_LIST(1)));
  expect_deleted(&f);
  expect_bits(x, array_of(OT_I32, SHAPE(2, 3), (int32_t[]){0, 1, 2, 3, 4, 5}));
  assert_int_equal(ot_scope_close(inner), OT_OK);
}

TEST(SMALL, a_deleter_may_hold_the_last_reference_to_the_queue) {
  frame f = new_frame();
  f.queue = ot_queue_open(NULL);
  ot_scope *inner = ot_scope_open(f.queue);
  ot_tensor *x = ot_retain(ot_from_dlpack(inner, &f.tensor));
  assert_int_equal(ot_scope_close(inner), OT_OK);
  ot_release(x);
  expect_deleted(&f);
}

TEST(SMALL, an_import_may_be_the_last_reference_to_the_queue) {
  dl_tensor t = foreign();
  ot_queue *other = ot_queue_open(NULL);
  ot_scope *inner = ot_scope_open(other);
  ot_tensor *x = ot_retain(ot_from_dlpack(inner, &t));
  assert_int_equal(ot_scope_close(inner), OT_OK);
  ot_queue_close(other);
  ot_release(x);
  assert_int_equal(deletions, 1);
}

static void release_context(dl_tensor *t) {
  deletions++;
  ot_release(t->context);
}

TEST(NORMAL, deleters_that_release_the_next_import_take_no_stack) {
  enum { LENGTH = 100000 };
  dl_tensor *chain = scratch(LENGTH * sizeof *chain), first = foreign();
  ot_scope *inner = ot_scope_open(q);
  ot_tensor *last = NULL;
  for (int i = 0; i < LENGTH; i++) {
    chain[i] = first;
    chain[i].deleter = release_context;
    chain[i].context = last;
    last = ot_retain(ot_from_dlpack(inner, &chain[i]));
  }
  assert_int_equal(ot_scope_close(inner), OT_OK);
  ot_release(last);
  assert_int_equal(deletions, LENGTH);
}
