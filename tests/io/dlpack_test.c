/* DLPack from C. The Python suites check the layout against NumPy and PyTorch. */
#include "../../src/io/dlpack_layout.h"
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
