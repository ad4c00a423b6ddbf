/* Loops as people write them, with no ot_eval: none redoes its history, or holds it. */
#include "harness/harness.h"

#include <math.h>
#include <time.h>

enum { LENGTH = 4096, BYTES = LENGTH * sizeof(double), TURNS = 40 };

static int64_t counter(ot_counter which) { return ot_queue_counter(q, which); }

/* The scope for a turn: the test's own, or one that ends with the turn. */
static ot_scope *begin_turn(bool has_own_scope) { return has_own_scope ? ot_scope_open(q) : s; }

/* `next` takes the place of `*kept`, which is retained. */
static void carry(ot_tensor **kept, ot_tensor *next) {
  ot_retain(next);
  ot_release(*kept);
  *kept = next;
}

static void end_turn(ot_scope *turn) {
  assert_int_equal(turn == s ? ot_scope_status(s) : ot_scope_close(turn), OT_OK);
}

static double value_of(ot_scope *scope, ot_tensor *x) {
  double value = NAN;
  ot_to_host(scope, x, &value, sizeof value);
  return value;
}

static ot_tensor *filled(ot_scope *scope, double value) {
  static double host[LENGTH];
  for (int i = 0; i < LENGTH; i++)
    host[i] = value;
  return ot_from_host(scope, host, OT_F64, OT_LIST(LENGTH));
}

TEST(SMALL, a_running_total_holds_a_few_batches) {
  ot_tensor *total = NULL;
  for (int i = 0; i < rounds(12, 300); i++) {
    ot_scope *turn = begin_turn(true);
    carry(&total, total ? ot_add(turn, total, filled(turn, 1)) : filled(turn, 1));
    end_turn(turn);
  }
  assert_in_range(counter(OT_PEAK_BYTES_IN_USE), 0, 5 * BYTES);
  assert_true(value_of(s, ot_min(s, total, OT_ALL_AXES, 0)) == rounds(12, 300));
  ot_release(total);
}

TEST(SMALL, a_history_of_sums_does_not_hold_the_states) {
  ot_tensor *u = NULL, *history[TURNS];
  int turns = rounds(8, TURNS);
  for (int i = 0; i < turns; i++) {
    ot_scope *turn = begin_turn(true);
    carry(&u, u ? ot_add(turn, u, ot_scalar(turn, 1)) : filled(turn, 0));
    history[i] = ot_retain(ot_sum(turn, ot_multiply(turn, u, u), OT_ALL_AXES, 0));
    ot_eval(turn, &u, 1);
    end_turn(turn);
  }
  assert_in_range(counter(OT_PEAK_BYTES_IN_USE), 0, 4 * BYTES);
  for (int i = 0; i < turns; i++) {
    assert_true(value_of(s, history[i]) == (double)LENGTH * i * i);
    ot_release(history[i]);
  }
  ot_release(u);
}

TEST(SMALL, a_state_that_is_only_watched_is_computed_once_a_turn) {
  for (int has_own_scope = 1; has_own_scope >= 0; has_own_scope--) {
    ot_tensor *x = ot_retain(filled(s, 1));
    double expected = 1;
    int turns = rounds(6, TURNS);
    take_trace();
    for (int i = 0; i < turns; i++) {
      ot_scope *turn = begin_turn(has_own_scope);
      carry(&x, ot_cos(turn, x));
      assert_true(fabs(value_of(turn, ot_max(turn, x, OT_ALL_AXES, 0)) -
                       (expected = cos(expected))) < 1e-14);
      end_turn(turn);
    }
    assert_in_range(occurrences(take_trace(), "=cos"), turns, turns + 2);
    if (has_own_scope)
      assert_in_range(counter(OT_PEAK_BYTES_IN_USE), 0, 4 * BYTES);
    ot_release(x);
  }
}

TEST(SMALL, a_table_from_outside_the_loop_is_computed_at_most_twice) {
  for (int form = 0; form < 6; form++) {
    int64_t rows = form / 2 == 1 ? 16 : 1, skipped = form / 2 == 2;
    ot_tensor *t = ot_linspace(s, -1, 1, LENGTH / rows + skipped, 0, OT_F64);
    ot_tensor *damping =
        ot_slice(s, ot_exp(s, ot_negative(s, ot_square(s, t))), 0, 0, LENGTH / rows, 1);
    ot_tensor *u = ot_reshape(s, filled(s, 1), OT_LIST(rows, -1));
    take_trace();
    for (int i = 0; i < 10; i++) {
      ot_scope *turn = begin_turn(form % 2);
      ot_assign(turn, u, ot_multiply(turn, u, damping));
      end_turn(turn);
    }
    assert_in_range(occurrences(take_trace(), "=exp"), 1, 2);
    assert_true(fabs(value_of(s, ot_min(s, u, OT_ALL_AXES, 0)) - exp(-10)) < 1e-15);
  }
}

TEST(SMALL, a_scalar_that_a_loop_advances_has_a_short_history) {
  ot_tensor *u = filled(s, 0), *time = ot_scalar(s, 0), *dt = ot_chip(s, filled(s, 0.5), 0, 0);
  take_trace();
  for (int i = 0; i < TURNS; i++)
    ot_assign(s, u, ot_add(s, u, time = ot_add(s, time, dt)));
  assert_in_range(occurrences(take_trace(), "=add"), 2 * TURNS, 8 * TURNS);
  assert_true(value_of(s, ot_max(s, u, OT_ALL_AXES, 0)) == TURNS * (TURNS + 1) / 4.0);
}

static ot_tensor *neighbour(ot_scope *turn, ot_tensor *x, int64_t by, int64_t axis) {
  return ot_roll(turn, x, OT_LIST(by), OT_LIST(axis));
}

/* A step of Lax and Friedrichs on a torus. */
static ot_tensor *advance(ot_scope *turn, ot_tensor *u, ot_tensor *const *fluxes) {
  ot_tensor *around = NULL, *outflow = NULL;
  for (int axis = 0; axis < 2; axis++) {
    ot_tensor *pair = ot_add(turn, neighbour(turn, u, -1, axis), neighbour(turn, u, 1, axis));
    ot_tensor *change = ot_subtract(turn, neighbour(turn, fluxes[axis], -1, axis),
                                    neighbour(turn, fluxes[axis], 1, axis));
    around = axis ? ot_add(turn, around, pair) : pair;
    outflow = axis ? ot_add(turn, outflow, change) : change;
  }
  return ot_subtract(turn, ot_divide(turn, around, ot_scalar(turn, 4)),
                     ot_multiply(turn, outflow, ot_scalar(turn, 0.05)));
}

static void check_shallow_water(int turns) {
  ot_tensor *ramp = ot_reshape(s, ot_linspace(s, 1, 2, LENGTH, 0, OT_F64), OT_LIST(64, 64));
  ot_eval(s, &ramp, 1);
  ot_tensor *h = ot_retain(ramp), *hu = ot_retain(ot_multiply(s, h, ot_scalar(s, 0))),
            *hv = ot_retain(ot_multiply(s, h, ot_scalar(s, 0)));
  for (int i = 0; i < turns; i++) {
    ot_scope *t = begin_turn(true);
    ot_tensor *pressure = ot_multiply(t, ot_multiply(t, ot_scalar(t, 4.9), h), h),
              *cross = ot_divide(t, ot_multiply(t, hu, hv), h),
              *along_x = ot_add(t, ot_divide(t, ot_multiply(t, hu, hu), h), pressure),
              *along_y = ot_add(t, ot_divide(t, ot_multiply(t, hv, hv), h), pressure);
    carry(&h, advance(t, h, (ot_tensor *[]){hu, hv}));
    carry(&hu, advance(t, hu, (ot_tensor *[]){along_x, cross}));
    carry(&hv, advance(t, hv, (ot_tensor *[]){cross, along_y}));
    end_turn(t);
  }
  ot_tensor *all = ot_add(s, ot_add(s, h, hu), hv);
  assert_true(fabs(value_of(s, ot_mean(s, all, OT_ALL_AXES, 0)) - 1.5) < 1e-13);
  ot_release(h), ot_release(hu), ot_release(hv);
  next_scope();
}

/* Partners that read each other's neighbours must not wait for each other. */
TEST(NORMAL, coupled_stencils_conserve_their_mass) {
  for (int turns = 1; turns <= 9; turns++)
    check_shallow_water(turns);
}

TEST(NORMAL, coupled_stencils_take_a_launch_a_turn) {
  enum { SHORT = 8, LONG = 24 };
  int64_t before = counter(OT_LAUNCHES);
  check_shallow_water(SHORT);
  int64_t few = counter(OT_LAUNCHES) - before;
  check_shallow_water(LONG);
  assert_in_range(counter(OT_LAUNCHES) - before - 2 * few, 1, LONG - SHORT + 1);
}

/* Its graph grows deep several times, each in the middle of some turn. */
TEST(NORMAL, a_loop_that_nobody_reads_is_cut_between_its_turns) {
  enum { LONG = 120 };
  check_shallow_water(LONG);
  assert_in_range(counter(OT_LAUNCHES), LONG, LONG + 4);
  assert_in_range(counter(OT_PEAK_BYTES_IN_USE), 0, 9 * BYTES);
}

/* The older half of one leaves the other as deep as it was. */
TEST(NORMAL, two_deep_histories_that_meet_are_both_run) {
  enum { STEPS = 50, MEETINGS = 300 };
  ot_tensor *sides[] = {ot_reshape(s, filled(s, 1), OT_LIST(64, 64)),
                        ot_reshape(s, filled(s, 2), OT_LIST(64, 64))};
  for (int i = 0; i < 2 * STEPS; i++)
    sides[i / STEPS] =
        advance(s, sides[i / STEPS], (ot_tensor *[]){sides[i / STEPS], sides[i / STEPS]});
  ot_tensor *total = sides[0];
  for (int i = 0; i < MEETINGS; i++)
    total = ot_add(s, total, sides[1]);
  assert_true(value_of(s, ot_min(s, total, OT_ALL_AXES, 0)) == 1 + 2 * MEETINGS);
}

static double seconds_for_a_graph(int64_t nodes, bool is_wide) {
  ot_tensor *x = ot_full(s, 1, OT_F32, OT_LIST(4)),
            **sums = (ot_tensor **)scratch((size_t)nodes * sizeof(ot_tensor *));
  ot_eval(s, &x, 1);
  ot_queue_trace(q, NULL, NULL);
  clock_t start = clock();
  for (int64_t i = 0; i < nodes; i++)
    sums[i] = ot_add(s,
                     is_wide || !i ? x
                     : i % 16      ? sums[i - 1]
                                   : ot_roll(s, sums[i - 1], OT_LIST(1), OT_LIST(0)),
                     x);
  ot_eval(s, is_wide ? sums : &sums[nodes - 1], is_wide ? nodes : 1);
  double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  float last[4];
  ot_to_host(s, sums[nodes - 1], last, sizeof last);
  assert_true(last[0] == (is_wide ? 2 : (float)nodes + 1));
  next_scope();
  return seconds;
}

TEST(NORMAL, scheduling_takes_time_linear_in_the_graph) {
  for (int is_wide = 0; is_wide < 2 && !is_emulated() && !is_on_gpu(); is_wide++) {
    int64_t nodes = is_wide ? 4000 : 20000;
    /* A virtual machine's first use of a page can cost more than the nodes in it. */
    seconds_for_a_graph(10 * nodes, is_wide);
    double many = seconds_for_a_graph(10 * nodes, is_wide),
           few = seconds_for_a_graph(nodes, is_wide);
    if (many > 30 * few)
      fail_case("%g s, and %g s for ten times the nodes", few, many);
  }
}
