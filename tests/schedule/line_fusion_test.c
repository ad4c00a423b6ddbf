/* What runs inside a reduction or a scan, and what memory they take. */
#include "harness/reductions.h"

static ot_tensor *squared_difference(ot_tensor *a, ot_tensor *b) {
  return ot_square(s, ot_subtract(s, a, b));
}

TEST(SMALL, the_formula_runs_inside_the_reduction) {
  ot_tensor *a = place(uniform_array(OT_F32, SHAPE(30, 50), -1, 1), ROW_MAJOR);
  ot_tensor *others[] = {place(uniform_array(OT_F32, SHAPE(30, 50), -1, 1), ROW_MAJOR),
                         place(uniform_array(OT_F32, SHAPE(30, 50), -1, 1), OFFSET),
                         place(uniform_array(OT_F32, SHAPE(30, 50), -1, 1), COLUMN_MAJOR),
                         place(uniform_array(OT_F32, SHAPE(30, 1), -1, 1), ROW_MAJOR)};
  EACH(b, others) {
    const struct {
      ot_tensor *terms;
      reduction_kind kind;
    } cases[] = {{squared_difference(a, *b), SUM},
                 {ot_cast(s, squared_difference(a, *b), OT_F16), MAX},
                 {ot_permute_dims(s, ot_exp(s, ot_add(s, a, *b)), OT_LIST(1, 0)), ARGMIN},
                 {ot_less(s, a, *b), COUNT_NONZERO},
                 {ot_atan2(s, a, *b), VAR}};
    EACH(c, cases) {
      reduction r = {c->kind, 2, 0, false};
      ot_tensor *result = call_reduction(r, c->terms);
      expect_launches(result, "fused_reduce whole");
      expect_reduction(r, fetch(c->terms), result);
    }
    expect_launches(ot_cumulative_sum(s, squared_difference(a, *b), 0, 0), "fused_scan whole");
    expect_launches(ot_softmax(s, squared_difference(a, *b), 0), "fused_softmax whole");
  }
}

/* Tiles are then patches. Rows are short, or have a factor that suits a patch, or are prime. */
TEST(SMALL, a_reduction_with_a_transposed_input) {
  const shape shapes[] = {DIMS(37, 600), DIMS(150, 64), DIMS(20, 601), DIMS(3, 18, 520)};
  const reduction_kind kinds[] = {SUM, ARGMAX, VAR};
  int turn = 0;
  EACH(dims, shapes)
  for (uint32_t axes = 1; axes < 1U << dims->rank; axes += rounds(2, 1), next_scope()) {
    ot_dtype dtype = (ot_dtype[]){OT_F32, OT_F16, OT_F64, OT_F32}[turn % 4];
    reduction r = {kinds[turn++ % 3], axes, 0, false};
    if (r.kind == ARGMAX && axes & (axes - 1) && axes + 1 != 1U << dims->rank)
      r.kind = MAX;
    describe_case("%s of %s, axes %u", shape_text(*dims), ot_dtype_name(dtype), axes);
    ot_tensor *terms =
        ot_round(s, ot_subtract(s, place(uniform_array(dtype, *dims, -9, 9), ROW_MAJOR),
                                place(uniform_array(dtype, *dims, -9, 9), COLUMN_MAJOR)));
    ot_tensor *result = call_reduction(r, terms);
    ot_eval(s, &result, 1);
    expect_reduction(r, fetch(terms), result);
  }
}

TEST(SMALL, generators_and_narrow_results_across_many_tiles) {
  ot_tensor *uniform = ot_random_uniform(s, 7, 3, OT_F32, OT_LIST(9001));
  ot_tensor *terms[] = {uniform, ot_less(s, uniform, ot_scalar(s, 0.5)),
                        ot_cast(s, ot_arange_int(s, 0, 9001, 1, OT_I64), OT_I8)};
  EACH(x, terms) {
    reduction r = {SUM, 1, 0, false};
    ot_tensor *sum = call_reduction(r, *x), *scan = ot_cumulative_sum(s, *x, 0, 0);
    ot_eval(s, OT_TENSORS(sum, scan));
    array a = fetch(ot_copy(s, *x));
    expect_reduction(r, a, sum);
    expect_reduction(r, a, ot_chip(s, scan, 0, -1));
  }
}

TEST(SMALL, a_reduction_that_is_broadcast_back_runs_once) {
  ot_tensor *x = place(uniform_array(OT_F32, SHAPE(20, 70), -3, 3), ROW_MAJOR);
  ot_tensor *e = ot_exp(s, ot_subtract(s, x, ot_max(s, x, OT_LIST(-1), OT_KEEP_DIMS)));
  ot_tensor *p = ot_divide(s, e, ot_sum(s, e, OT_LIST(-1), OT_KEEP_DIMS));
  expect_launches(p, "rows");
  array found = fetch(p), expected = fetch(ot_softmax(s, x, -1));
  for (int64_t i = 0; i < found.count; i++)
    expect_near(found, i, get_number(expected, i), 1e-7);
}

TEST(SMALL, a_formula_that_is_too_long_is_cut) {
  ot_tensor *x = place(random_array(OT_I64, SHAPE(9, 40)), ROW_MAJOR), *terms = x;
  for (int i = 0; i < 120; i++) {
    ot_tensor *factor =
        ot_add(s, ot_multiply(s, x, ot_scalar_int(s, 1000 + i)), ot_scalar_int(s, 2000 + i));
    terms = ot_add(s, ot_multiply(s, terms, factor), ot_scalar_int(s, i));
  }
  reduction r = {SUM, 2, 0, true};
  ot_tensor *result = call_reduction(r, terms);
  ot_eval(s, &result, 1);
  expect_reduction(r, fetch(terms), result);
}

TEST(SMALL, reductions_of_formulas_share_a_pass) {
  const struct {
    shape dims;
    uint32_t axes;
    const char *launches;
  } cases[] = {{DIMS(30, 50), 2, "fused_reduce whole"},
               {DIMS(7, 9, 11), 5, "fused_reduce whole"},
               {DIMS(700, 3), 2, "map"},
               {DIMS(700, 9), 2, "fused_reduce whole"},
               {DIMS(900, 10), 1, "fused_reduce split + merge + merge + merge"},
               {DIMS(3, 5001), 2, "fused_reduce split + merge + merge + merge"}};
  EACH(c, cases) {
    describe_case("%s", shape_text(c->dims));
    ot_tensor *a = place(uniform_array(OT_F32, c->dims, -1, 1), ROW_MAJOR),
              *b = place(uniform_array(OT_F32, c->dims, -1, 1), any_placement());
    ot_tensor *terms[] = {ot_cast(s, ot_multiply(s, a, ot_scalar(s, 99)), OT_I32),
                          squared_difference(a, b), ot_add(s, a, b)},
              *results[3];
    const reduction kinds[] = {
        {SUM, c->axes, 0, false}, {VAR, c->axes, 1, true}, {MIN, c->axes, 0, false}};
    for (int i = 0; i < 3; i++)
      results[i] = call_reduction(kinds[i], terms[i]);
    expect_launches_of(results, 3, c->launches);
    for (int i = 0; i < 3; i++)
      expect_reduction(kinds[i], fetch(terms[i]), results[i]);
  }
}

TEST(SMALL, a_reduction_of_columns_does_not_share_a_pass_with_one_that_it_needs) {
  ot_tensor *x = place(uniform_array(OT_F64, SHAPE(20, 70), -3, 3), ROW_MAJOR);
  ot_tensor *y = ot_add(s, x, x), *mean = ot_mean(s, y, OT_LIST(0), OT_KEEP_DIMS);
  ot_tensor *terms = squared_difference(y, mean);
  reduction r = {SUM, 1, 0, false};
  ot_tensor *results[] = {mean, call_reduction(r, terms)};
  expect_launches_of(results, 2, "fused_reduce whole + fused_reduce whole");
  expect_reduction((reduction){MEAN, 1, 0, true}, fetch(y), mean);
  expect_reduction(r, fetch(terms), results[1]);
}

TEST(SMALL, a_result_may_overwrite_its_own_input) {
  array a = random_array(OT_I64, SHAPE(90, 70));
  ot_tensor *x = place(a, ROW_MAJOR);
  array scanned = fetch(ot_cumulative_sum(s, place(a, ROW_MAJOR), 0, 0));
  ot_assign(s, x, ot_cumulative_sum(s, ot_add(s, x, ot_scalar_int(s, 0)), 0, 0));
  expect_bits(x, scanned);
  ot_tensor *column = ot_chip(s, x, 1, 3);
  ot_assign(s, column, ot_sum(s, x, OT_LIST(1), 0));
  expect_reduction((reduction){SUM, 2, 0, false}, scanned, column);
}

TEST(SMALL, a_result_made_before_a_write_keeps_its_value) {
  array a = random_array(OT_I32, SHAPE(100));
  ot_tensor *x = place(a, ROW_MAJOR),
            *sum = ot_sum(s, ot_add(s, x, ot_scalar_int(s, 0)), OT_ALL_AXES, 0);
  ot_assign(s, x, ot_scalar_int(s, 0));
  expect_reduction((reduction){SUM, 1, 0, false}, a, sum);
}

TEST(SMALL, no_memory_for_the_states_is_an_error_that_loses_nothing) {
  ot_tensor *x = ot_retain(place(uniform_array(OT_F32, SHAPE(26000), 1, 1), ROW_MAJOR));
  ot_tensor *out = ot_retain(place(zero_array(OT_F32, SHAPE(26000)), ROW_MAJOR));
  for (int job = 0; job < 3; job++) {
    ot_queue_limit_memory(q, 1);
    ot_assign(s, job ? out : ot_chip(s, out, 0, 0),
              job == 2 ? ot_softmax(s, x, 0)
              : job    ? ot_cumulative_sum(s, x, 0, 0)
                       : ot_sum(s, x, OT_ALL_AXES, 0));
    expect_error(OT_OUT_OF_MEMORY, "");
    ot_queue_limit_memory(q, 0);
    expect_bits(out, zero_array(OT_F32, SHAPE(26000)));
  }
  expect_near(fetch(ot_sum(s, x, OT_ALL_AXES, 0)), 0, 26000, 0);
  ot_release(x);
  ot_release(out);
}

/* The pool's limit leaves room for the input, the output, and 16 MB or 2% of those two. */
TEST(HUGE, states_take_little_memory) {
  const struct {
    ot_dtype dtype;
    int64_t rows, columns;
  } cases[] = {{OT_F16, 1 << 22, 120},
               {OT_U8, 1 << 21, 62},
               {OT_F64, 1 << 15, 1 << 12},
               {OT_F16, 1100, 1 << 19}};
  EACH(c, cases)
  for (int turn = 0; turn < 6; turn++, next_scope()) {
    describe_case("%s with %lld columns, turn %d", ot_dtype_name(c->dtype), (long long)c->columns,
                  turn);
    ot_queue_limit_memory(q, 0);
    ot_tensor *x = ot_full_int(s, 1, c->dtype, OT_LIST(c->rows, c->columns));
    ot_eval(s, &x, 1);
    x = from_source(x, turn % 2 ? FROM_SEVERAL_OPS : FROM_TENSOR);
    ot_tensor *result = turn < 2                        ? ot_cumulative_sum(s, x, 0, 0)
                        : turn < 4 || c->dtype == OT_U8 ? ot_argmax(s, x, 0, 0)
                                                        : ot_softmax(s, x, 0);
    int64_t bytes =
        ot_size(x) * ot_dtype_size(c->dtype) + ot_size(result) * ot_dtype_size(ot_dtype_of(result));
    ot_queue_limit_memory(q, bytes + (bytes / 50 > 16000000 ? bytes / 50 : 16000000));
    if (ot_eval(s, &result, 1) != OT_OK)
      fail_case("%s", ot_scope_message(s));
  }
}
