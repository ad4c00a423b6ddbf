/* What a step costs does not depend on how many came before it. */
#include "harness/array.h"

#include <malloc.h>
#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif
#include <time.h>

enum { FEW = 1500, MANY = 10 * FEW };

static double cpu_seconds(void) {
  struct timespec t;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
  return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

typedef struct {
  ot_tensor *whole, *one;
  float *data;
} arena;

static ot_tensor *wrap_cell(ot_scope *scope, const arena *a, int i) {
  return ot_wrap(scope, a->data + i, OT_F32, OT_LIST(1), NULL);
}

static void wrap_and_assign(const arena *a, int i) { ot_assign(s, wrap_cell(s, a, i), a->one); }
static void wrap_the_same_and_assign(const arena *a, int i) { wrap_and_assign(a, 0); }

static void assign_beside_pending_results(const arena *a, int i) {
  ot_negative(s, wrap_cell(s, a, 2 * i));
  wrap_and_assign(a, 2 * i + 1);
}

static void expose_and_assign(const arena *a, int i) {
  ot_tensor *x = ot_empty(s, OT_F32, OT_LIST(1));
  ot_data(s, x, 0);
  ot_assign(s, x, a->one);
}

static void wrap_and_wait(const arena *a, int i) {
  wrap_cell(s, a, i);
  ot_queue_wait(q);
}

static void close_beside_pending_results(const arena *a, int i) {
  ot_negative(s, wrap_cell(s, a, 2 * i));
  ot_scope *inner = ot_scope_open(q);
  wrap_cell(inner, a, 2 * i + 1);
  ot_scope_close(inner);
}

static double seconds_for(void (*step)(const arena *, int), int count) {
  arena a = {ot_full(s, 0, OT_F32, OT_LIST(2L * count)), ot_full(s, 1, OT_F32, OT_LIST(1))};
  a.data = ot_data(s, a.whole, 0);
  double start = cpu_seconds();
  for (int i = 0; i < count; i++)
    step(&a, i);
  double taken = cpu_seconds() - start;
  next_scope();
  return taken;
}

TEST(NORMAL, writes_and_waits_cost_what_they_touch) {
  static void (*const steps[])(const arena *, int) = {wrap_and_assign,
                                                      wrap_the_same_and_assign,
                                                      assign_beside_pending_results,
                                                      expose_and_assign,
                                                      wrap_and_wait,
                                                      close_beside_pending_results};
  ot_queue_trace(q, NULL, NULL);
  EACH(step, steps) {
    describe_case("step %d", (int)(step - steps));
    /* The clock may tick only every 10 ms. */
    double few = seconds_for(*step, FEW) + 0.01, many = seconds_for(*step, MANY);
    if (many > 30 * few)
      fail_case("ten times the steps took %.3f s against %.3f", many, few);
  }
}

static size_t heap_after(ot_tensor **states, int count, ot_tensor **weights, int weight_count,
                         int steps) {
  for (int step = 0; step < steps; step++) {
    ot_scope *inner = ot_scope_open(q);
    ot_tensor *mixed = weights[step % weight_count];
    for (int i = 0; i < count; i++)
      mixed = ot_add(inner, mixed, states[i]);
    for (int i = 0; i < count; i++) {
      ot_tensor *next = ot_retain(ot_subtract(inner, mixed, states[i]));
      ot_release(states[i]);
      states[i] = next;
    }
    assert_int_equal(ot_scope_close(inner), OT_OK);
  }
  return mallinfo2().uordblks;
}

TEST(NORMAL, a_state_that_is_never_read_keeps_the_heap_flat) {
  static const int cases[][2] = {{1, 100}, {3, 100}, {1, 700}};
  ot_queue_trace(q, NULL, NULL);
  EACH(c, cases) {
    int count = (*c)[0], weight_count = (*c)[1];
    ot_tensor *states[3], **weights = (ot_tensor **)scratch(weight_count * sizeof *weights);
    for (int i = 0; i < weight_count; i++)
      weights[i] = ot_from_host(s, &i, OT_I32, OT_LIST(1));
    for (int i = 0; i < count; i++)
      states[i] = ot_retain(ot_copy(s, weights[0]));
    size_t early = heap_after(states, count, weights, weight_count, MANY);
    size_t late = heap_after(states, count, weights, weight_count, 2 * MANY);
    describe_case("%d states over %d weights", count, weight_count);
    if (late > early + (256 << 10))
      fail_case("the heap grew by %zu bytes", late - early);
    for (int i = 0; i < count; i++)
      ot_release(states[i]);
    next_scope();
  }
}
