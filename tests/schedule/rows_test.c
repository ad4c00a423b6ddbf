/* Reductions, softmaxes and cumulative sums that become part of a formula. */
#include "harness/reductions.h"

#include <math.h>
#include <string.h>

static const int64_t lengths[] = {2, 3, 8, 9, 16, 31, 64, 100, 257, 768, 1023, 1040, 4096, 8192};

/* The same values, as the operand of an op. */
static ot_tensor *read_by_an_op(ot_tensor *x) { return ot_cast(s, x, ot_dtype_of(x)); }

static void check_fused(reduction r, array a, placement how) {
  describe_case("%s of %s %s, axes %u", reduction_names[r.kind], ot_dtype_name(a.dtype),
                shape_text(a.shape), r.axes);
  expect_reduction(r, a, read_by_an_op(call_reduction(r, from_source(place(a, how), FROM_ONE_OP))));
}

TEST(SMALL, every_reduction_in_every_dtype) {
  int turn = 0;
  for (reduction_kind kind = SUM; kind < ARGMAX; kind++)
    for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++) {
      if (kind == PROD || !reduces_dtype(kind, dtype) || turn++ % rounds(5, 1))
        continue;
      for (int round = 0; round < rounds(1, 3); round++, next_scope()) {
        int64_t length = lengths[random_between(0, rounds(9, COUNT(lengths) - 1))];
        shape dims = SHAPE(random_between(1, 3 + 600 / length), length);
        reduction r = {kind, 2, kind == NORM ? 2 : (double)(turn % 2), turn % 3 == 0};
        check_fused(r,
                    dtype_is_float(dtype) ? uniform_array(dtype, dims, -3, 4)
                                          : random_array(dtype, dims),
                    round == 1 ? any_placement() : ROW_MAJOR);
      }
    }
}

TEST(SMALL, rows_of_several_axes_and_with_a_short_axis_inside) {
  const struct {
    shape dims;
    uint32_t axes;
  } cases[] = {{DIMS(3, 5, 6), 6},
               {DIMS(4, 40, 2), 2},
               {DIMS(6, 2, 10), 5},
               {DIMS(2, 9, 2, 2), 10},
               {DIMS(7, 11), 3}};
  EACH(c, cases) {
    check_fused((reduction){VAR, c->axes, 0, false}, uniform_array(OT_F32, c->dims, -1, 1),
                ROW_MAJOR);
    const char *trace = take_trace();
    if (strstr(trace, "reduce"))
      fail_case("%s", trace);
  }
}

TEST(SMALL, moments_keep_their_range_and_their_accuracy) {
  const struct {
    ot_dtype dtype;
    long double low, high;
  } cases[] = {{OT_F32, 1e38L, 3e38L},     {OT_F32, 1e-37L, 1e-36L}, {OT_F32, 999999, 1000001},
               {OT_F32, 1e14L, 1e15L},     {OT_BF16, 1e37L, 3e38L},  {OT_F64, 1e307L, 1.7e308L},
               {OT_F64, 1e-305L, 1e-304L}, {OT_F64, 1e9L, 1e9L + 1}, {OT_F16, 30000, 60000},
               {OT_F32, 0.1L, 0.1L}};
  const reduction kinds[] = {
      {MEAN, 2, 0, false}, {STD, 2, 1, false}, {VAR, 2, 0, false}, {NORM, 2, 2, false}};
  EACH(c, cases)
  EACH(r, kinds)
  for (int64_t length = 3; length < rounds(100, 4000); length *= 31)
    check_fused(*r, uniform_array(c->dtype, SHAPE(2, length), c->low, c->high), ROW_MAJOR);
}

TEST(SMALL, infinities_and_nan) {
  const float edges[][3] = {
      {INFINITY, 1, 2},  {-INFINITY, -INFINITY, -INFINITY}, {1, NAN, 2},
      {-INFINITY, 0, 1}, {INFINITY, -INFINITY, 0},          {-0.0F, -0.0F, -0.0F}};
  const reduction_kind kinds[] = {SUM, MEAN, MAX, MIN, LOGSUMEXP, VAR, ANY};
  for (int64_t length = 3; length <= 36; length *= 12) {
    array a = zero_array(OT_F32, SHAPE(COUNT(edges), length));
    for (int64_t i = 0; i < a.count; i++)
      set_number(a, i, edges[i / length][i % 3]);
    EACH(kind, kinds)
    check_fused((reduction){*kind, 2, 0, false}, a, ROW_MAJOR);
    for (int takes_log = 0; takes_log < 2; takes_log++) {
      __auto_type softmax = takes_log ? ot_log_softmax : ot_softmax;
      array expected = fetch(softmax(s, place(a, ROW_MAJOR), 1)),
            found = fetch(read_by_an_op(softmax(s, place(a, ROW_MAJOR), 1)));
      for (int64_t i = 0; i < a.count; i++)
        expect_near(found, i, get_number(expected, i), 1e-6);
    }
  }
}

TEST(SMALL, softmax_and_cumulative_sum_between_ops) {
  for (int i = 0; i < rounds(9, COUNT(lengths) - 1); i++, next_scope()) {
    int64_t n = lengths[i];
    ot_dtype dtype = OT_F16 + i % 4;
    array a = uniform_array(dtype, SHAPE(3, n), -2, 2);
    describe_case("%s of %lld", ot_dtype_name(dtype), (long long)n);
    ot_tensor *x = from_source(place(a, ROW_MAJOR), FROM_ONE_OP);
    ot_tensor *results[] = {read_by_an_op(ot_softmax(s, x, 1)),
                            read_by_an_op(ot_cumulative_sum(s, x, 1, i % 3 ? 0 : OT_EXCLUSIVE))};
    expect_launches_of(results, 2, "rows");
    array shares = fetch(results[0]), sums = fetch(results[1]);
    for (int64_t first = 0; first < a.count; first += n) {
      long double total = 0, sum = 0, size = 0;
      for (int64_t j = first; j < first + n; j++)
        total += expl(creall(get_number(a, j)));
      for (int64_t j = first; j < first + n; j++) {
        long double own = creall(get_number(a, j)), share = expl(own) / total;
        expect_near(shares, j, share, share * (8 * rounding_of(dtype) + pairwise_error(dtype, n)));
        expect_near(sums, j, sum + (i % 3 ? own : 0),
                    (size += fabsl(own)) * pairwise_error(dtype, n));
        sum += own;
      }
    }
  }
}

TEST(SMALL, a_reduction_of_everything_shares_a_pass_with_rows) {
  const reduction_kind kinds[] = {SUM, MEAN, MIN, LOGSUMEXP};
  EACH(kind, kinds) {
    array a = uniform_array(OT_F64, SHAPE(12, 40), -1, 1);
    ot_tensor *x = place(a, ROW_MAJOR),
              *results[] = {call_reduction((reduction){*kind, 3, 0, false}, x),
                            ot_subtract(s, x, ot_max(s, x, OT_LIST(1), OT_KEEP_DIMS))};
    expect_launches_of(results, 2, "rows + reduce whole");
    expect_reduction((reduction){*kind, 3, 0, false}, a, results[0]);
  }
}

TEST(SMALL, rows_are_updated_in_place_in_one_launch) {
  array a = random_array(OT_I64, SHAPE(7, 50));
  ot_tensor *x = place(a, ROW_MAJOR), *sums = ot_sum(s, x, OT_LIST(1), OT_KEEP_DIMS);
  int64_t before = ot_queue_counter(q, OT_LAUNCHES);
  ot_assign(s, x, ot_subtract(s, x, sums));
  assert_int_equal(ot_queue_counter(q, OT_LAUNCHES), before + 1);
  expect_reduction((reduction){SUM, 2, 0, true}, a, sums);
  expect_bits(ot_add(s, x, sums), a);
}
