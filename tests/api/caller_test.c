/* The caller's stack, floating-point mode and callbacks. */
#include "harness/array.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xmmintrin.h>

enum { MAX_RESULTS = 32, SIDE = 96 };

typedef struct {
  ot_tensor *x, *matrix; /* of f32 */
  int count;
  char *bytes[MAX_RESULTS];
  size_t sizes[MAX_RESULTS];
} results;

static void keep(results *r, ot_tensor *x) {
  size_t size = r->sizes[r->count] = x ? ot_size(x) * ot_dtype_size(ot_dtype_of(x)) : 0;
  ot_to_host(s, x, r->bytes[r->count++] = scratch(size), size);
}

/* It does no arithmetic of its own. */
static void *use_every_family(void *context) {
  results *r = context;
  ot_tensor *x = r->x, *a = r->matrix, *chain = x, *deep = ot_slice(s, x, 0, 0, 8, 1);
  keep(r, ot_divide(s, x, x));
  keep(r, ot_add(s, x, x));
  for (int i = 0; i < 255; i++)
    chain = ot_negative(s, chain);
  keep(r, chain);
  for (int i = 0; i < rounds(8, 255); i++)
    deep = ot_roll(s, deep, OT_LIST(1), OT_LIST(0));
  keep(r, deep);
  keep(r, ot_multiply(s, x, ot_scalar(s, 1e300)));
  keep(r, ot_add(s, x, ot_scalar(s, 1e-42)));
  keep(r, ot_pow(s, x, ot_scalar(s, NAN)));
  keep(r, ot_linspace(s, -1e308, 1e308, 5, 0, OT_F64));
  keep(r, ot_arange(s, 0, 1e-320, 3e-321, OT_F64));
  keep(r, ot_var(s, a, OT_LIST(0), SIDE, 0));
  keep(r, ot_vector_norm(s, a, OT_LIST(1), 3, 0));
  keep(r, ot_softmax(s, a, 1));
  keep(r, ot_cumulative_sum(s, a, 0, 0));
  keep(r, ot_matmul(s, a, a, NULL));
  keep(r, ot_permute_dims(s, a, OT_LIST(1, 0)));
  keep(r, ot_concat(s, OT_TENSORS(a, a), 1));
  keep(r, ot_convolve(s, a, ot_slice(s, x, 0, 0, 3, 1), OT_LIST(1), NULL));
  char path[] = P_tmpdir "/omptensor-XXXXXX";
  close(mkstemp(path));
  ot_save_npy(s, ot_flip(s, a, OT_LIST(1)), path);
  keep(r, ot_load_npy(s, path));
  unlink(path);
  const char *text = ot_format(s, ot_slice(s, x, 0, 0, 8, 1));
  r->sizes[r->count] = text ? strlen(text) : 0;
  r->bytes[r->count++] = (char *)text;
  return NULL;
}

static results new_results(void) {
  static const float edges[] = {1, 2, 1e-40F, 0, INFINITY, NAN, 3e38F, -0.1F};
  int64_t count = rounds(COUNT(edges), 300000);
  float *values = scratch(count * sizeof *values), (*matrix)[SIDE] = scratch(SIDE * sizeof *matrix);
  for (int64_t i = 0; i < count; i++)
    values[i] = edges[i % COUNT(edges)];
  /* Its products are subnormal, but in the last row, where they overflow. */
  for (int i = 0; i < SIDE * SIDE; i++)
    matrix[i / SIDE][i % SIDE] = i >= SIDE * SIDE - 1 ? 1e30F : (float)(i % 7 + 1) * 1e-22F;
  return (results){ot_from_host(s, values, OT_F32, OT_LIST(count)),
                   ot_from_host(s, matrix, OT_F32, OT_LIST(SIDE, SIDE))};
}

static void expect_as_usual(const results *found) {
  results usual = new_results();
  use_every_family(&usual);
  assert_string_equal(ot_scope_message(s), "");
  for (int i = 0; i < usual.count; i++) {
    describe_case("result %d", i);
    if (found->sizes[i] != usual.sizes[i] ||
        memcmp(found->bytes[i], usual.bytes[i], usual.sizes[i]) != 0)
      fail_case("it differs");
  }
}

/* AddressSanitizer does not follow a change of stacks. */
#if !__has_feature(address_sanitizer)
TEST(NORMAL, a_stack_of_128_kb_is_enough) {
  results found = new_results();
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 128 << 10);
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, &small, use_every_family, &found), 0);
  pthread_join(thread, NULL);
  expect_as_usual(&found);
}
#endif

/* On a new thread, so that OpenMP's threads are new too, and inherit the mode. */
static void *use_in_a_hostile_mode(void *context) {
  feclearexcept(FE_ALL_EXCEPT);
  fesetround(FE_TOWARDZERO);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | 0x40); /* and subnormals are read as 0 */
  unsigned before = _mm_getcsr();
  use_every_family(context);
  bool is_unchanged =
      !((_mm_getcsr() ^ before) & ~_MM_EXCEPT_DENORM) && fegetround() == FE_TOWARDZERO;
  return is_unchanged ? context : NULL;
}

TEST(NORMAL, traps_rounding_and_flushing_change_nothing) {
  results found = new_results();
  pthread_t thread;
  void *was_left_alone = NULL;
  assert_int_equal(pthread_create(&thread, NULL, use_in_a_hostile_mode, &found), 0);
  pthread_join(thread, &was_left_alone);
  assert_non_null(was_left_alone);
  expect_as_usual(&found);
}

typedef struct {
  ot_tensor *held;
  int lines;
  int64_t sum;
} tracer;

static void trace_with_the_library(void *context, const char *line) {
  tracer *t = context;
  t->lines++;
  ot_scope *own = ot_scope_open(q);
  if (t->held)
    ot_to_host(own, ot_sum(own, t->held, OT_ALL_AXES, 0), &t->sum, sizeof t->sum);
  ot_release(t->held);
  t->held = NULL;
  ot_scope_close(own);
}

static int32_t always_stop(void *asked) { return ++*(int *)asked; }

TEST(SMALL, an_interrupted_evaluation_can_be_taken_up_again) {
  ot_tensor *x = ot_arange_int(s, 0, 4, 1, OT_I64);
  for (int i = 0; i < 3; i++)
    x = ot_roll(s, ot_cumulative_sum(s, x, 0, 0), OT_LIST(1), OT_LIST(0));
  int asked = 0;
  int64_t values[4], before = ot_queue_counter(q, OT_LAUNCHES);
  ot_queue_interrupt_when(q, always_stop, &asked);
  ot_scope *stopped = ot_scope_open(q);
  assert_int_equal(ot_to_host(stopped, x, values, sizeof values), OT_INTERRUPTED);
  ot_scope_close(stopped);
  ot_queue_interrupt_when(q, NULL, NULL);
  assert_int_equal(asked, 1);
  assert_in_range(ot_queue_counter(q, OT_LAUNCHES) - before, 1, 2);
  expect_bits(x, array_of(OT_I64, SHAPE(4), (int64_t[]){29, 10, 16, 22}));
}

TEST(SMALL, views_have_the_same_storage_and_copies_do_not) {
  ot_tensor *x = ot_empty(s, OT_F32, OT_LIST(2, 3)), *t = ot_permute_dims(s, x, OT_LIST(1, 0));
  assert_true(ot_same_storage(t, ot_reshape(s, x, OT_LIST(6))));
  assert_false(ot_same_storage(t, ot_reshape(s, t, OT_LIST(6))));
  assert_false(ot_same_storage(NULL, NULL));
}

TEST(SMALL, a_trace_callback_may_call_the_library) {
  ot_scope *inner = ot_scope_open(q);
  ot_tensor *x = ot_arange_int(inner, 0, 4, 1, OT_I32), *doubled = ot_add(inner, x, x);
  tracer t = {ot_retain(doubled)};
  ot_tensor *joined =
      ot_concat(s, OT_TENSORS(ot_negative(inner, doubled), ot_slice(s, doubled, 0, 0, 3, 1)), 0);
  ot_scope_close(inner);
  ot_queue_trace(q, trace_with_the_library, &t);
  expect_bits(joined, array_of(OT_I32, SHAPE(7), (int32_t[]){0, -2, -4, -6, 0, 2, 4}));
  ot_queue_trace(q, NULL, NULL);
  assert_int_equal(t.sum, 12);
  assert_int_equal(t.lines, 2);
}
