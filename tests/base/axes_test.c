/* The module that sorts, merges and splits axes, against the addresses that they visit. */
#include "base/axes.h"
#include "harness/harness.h"

#include <string.h>

enum { TENSORS = 2, MAX_AXES = 5, MAX_POINTS = 4 * 4 * 4 * 4 * 4 };

typedef struct {
  int64_t label, dim, strides[TENSORS];
} axis;

/* Gives the offset of each point in one tensor, in order, and returns their number. */
static int visit(const axis *axes, int rank, int tensor, int64_t *offsets) {
  int count = 1;
  offsets[0] = 0;
  for (int i = 0; i < rank; count *= (int)axes[i++].dim)
    for (int at = count; at < count * axes[i].dim; at++)
      offsets[at] = offsets[at - count] + axes[i].strides[tensor];
  return count;
}

static int random_axes(axis *axes) {
  int rank = (int)random_between(0, MAX_AXES);
  for (int i = 0; i < rank; i++) {
    axes[i] = (axis){i, random_between(2, 4), {0}};
    for (int t = 0; t < TENSORS; t++)
      axes[i].strides[t] =
          i && random_bits() % 4 ? axes[i - 1].strides[t] * axes[i - 1].dim : random_between(-4, 4);
  }
  return rank;
}

TEST(SMALL, merging_keeps_each_address_and_leaves_nothing_to_merge) {
  for (int turn = 0; turn < 500; turn++) {
    axis before[MAX_AXES], after[MAX_AXES];
    int rank = random_axes(before), checked = turn % 2 ? TENSORS : 1;
    memcpy(after, before, sizeof after);
    int left = merge_axes(AXIS_ARRAY(after, dim, strides), rank,
                          (merge_rule){.tensors = TENSORS, .ignored = turn % 2 ? 0 : 2});
    int64_t expected[MAX_POINTS], found[MAX_POINTS];
    for (int t = 0; t < checked; t++) {
      int count = visit(before, rank, t, expected);
      assert_int_equal(visit(after, left, t, found), count);
      assert_memory_equal(found, expected, (size_t)count * sizeof *found);
    }
    for (int i = 1; i < left; i++) {
      int agreeing = 0;
      for (int t = 0; t < checked; t++)
        agreeing += after[i].strides[t] == after[i - 1].strides[t] * after[i - 1].dim;
      assert_true(agreeing < checked);
    }
  }
}

TEST(SMALL, sorting_is_by_size_with_zeros_last_and_ties_in_order) {
  const int64_t strides[] = {0, -8, 2, 8, 0, -1}, expected[] = {5, 2, 1, 3, 0, 4};
  axis axes[6];
  int order[6];
  for (int i = 0; i < 6; i++)
    axes[i] = (axis){i, 2, {i, strides[i]}};
  sort_axes(AXIS_ARRAY(axes, dim, strides), 6, 1);
  find_axis_order(strides, 6, order);
  for (int i = 0; i < 6; i++) {
    assert_int_equal(axes[i].label, expected[i]);
    assert_int_equal(order[i], expected[i]);
  }
}

typedef struct {
  int64_t start, dim, covered, fails_at;
} stretch;

static void advance(void *work, int64_t steps) { ((stretch *)work)->start += steps; }

static bool cover(void *work) {
  stretch *x = work;
  if (x->dim > 1000)
    return run_in_halves(&x->dim, (halving){cover, advance, x});
  assert_int_equal(x->start, x->covered);
  assert_int_equal(x->start % 128, 0);
  x->covered += x->dim;
  return x->covered <= x->fails_at;
}

TEST(SMALL, halves_cover_an_axis_once_and_leave_the_work_as_it_was) {
  stretch whole = {0, 100003, 0, INT64_MAX}, failing = {0, 100003, 0, 5000};
  assert_true(cover(&whole));
  assert_int_equal(whole.covered, 100003);
  assert_false(cover(&failing));
  assert_true(failing.covered <= 6000);
  assert_true(!whole.start && !failing.start && whole.dim == 100003 && failing.dim == 100003);
}
