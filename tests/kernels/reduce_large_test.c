/* Long reductions: Eigen's cases, accuracy, repeatability, memory and 64-bit sizes. */
#include "harness/reductions.h"

#include <math.h>

static array quick_floats(shape dims, float low, float high) {
  array a = zero_array(OT_F32, dims);
  for (int64_t i = 0; i < a.count; i++)
    ((float *)a.data)[i] = low + (high - low) * (float)(random_bits() >> 40) * 0x1p-24F;
  return a;
}

TEST(NORMAL, max_over_two_axes_of_four) {
  array a = quick_floats(SHAPE(72, 53, 97, 113), 0, 1),
        expected = zero_array(OT_F32, SHAPE(72, 97));
  for (int64_t i = 0; i < a.count; i++) {
    float *largest = (float *)expected.data + i / 113 / 97 / 53 * 97 + i / 113 % 97;
    *largest = fmaxf(*largest, ((float *)a.data)[i]);
  }
  for (placement how = ROW_MAJOR; how <= COLUMN_MAJOR; how++)
    expect_bits(ot_max(s, place(a, how), OT_LIST(1, 3), 0), expected);
}

TEST(NORMAL, sums_of_all_of_a_square) {
  for (int64_t side = 1024; side <= 5120; side += 1024, next_scope()) {
    array a = quick_floats(SHAPE(side, side), 0, 1);
    long double expected = 0;
    for (int64_t i = 0; i < a.count; i++)
      expected += ((float *)a.data)[i];
    for (placement how = ROW_MAJOR; how <= COLUMN_MAJOR; how++)
      expect_near(fetch(ot_sum(s, place(a, how), OT_ALL_AXES, 0)), 0, expected,
                  4 * 0x1p-24 * expected);
  }
}

TEST(SMALL, first_and_last_axes_and_small_half_matrices) {
  const struct {
    ot_dtype dtype;
    shape dims;
    uint32_t axes;
  } cases[] = {
      {OT_F32, DIMS(33, 1, 128), 1}, {OT_F64, DIMS(33, 1, 128), 1}, {OT_F32, DIMS(128, 1, 33), 4},
      {OT_F64, DIMS(128, 1, 33), 4}, {OT_F16, DIMS(13, 13), 1},     {OT_F16, DIMS(13, 13), 2},
      {OT_F16, DIMS(13, 13), 3},     {OT_F16, DIMS(35, 36), 1},     {OT_F16, DIMS(35, 36), 2},
      {OT_F16, DIMS(35, 36), 3},     {OT_F16, DIMS(36, 35), 1},     {OT_F16, DIMS(36, 35), 2},
      {OT_F16, DIMS(36, 35), 3}};
  EACH(c, cases)
  for (int turn = 0; turn < 4; turn++, next_scope()) {
    reduction r = {turn / 2 ? MAX : SUM, c->axes, 0, false};
    array a = uniform_array(c->dtype, c->dims, -1, 1);
    expect_reduction(r, a, call_reduction(r, place(a, turn % 2)));
  }
}

TEST(NORMAL, the_extreme_comes_first_or_last) {
  for (int turn = 0; turn < 8; turn++, next_scope()) {
    bool is_last = turn & 1;
    reduction r = {turn & 2 ? ARGMIN : ARGMAX, 7, 0, false};
    placement how = turn / 4;
    array a = uniform_array(OT_F64, SHAPE(72, 53, 97), -1, 1);
    set_number(a, is_last * (a.count - 1), r.kind == ARGMAX ? 20 : -20);
    expect_near(fetch(call_reduction(r, place(a, how))), 0, is_last * (a.count - 1), 0);
    for (r.axes = 1; r.axes < 16; r.axes *= 2) {
      a = uniform_array(OT_F64, SHAPE(2, 3, 5, 7), -1, 1);
      lines l = gather_lines(a, r.axes);
      for (int64_t line = 0; line < l.count; line++)
        set_number(a, l.places[line * l.length + is_last * (l.length - 1)],
                   r.kind == ARGMAX ? 20 : -20);
      expect_reduction(r, a, call_reduction(r, place(a, how)));
    }
  }
}

/* Equal terms round the same way every time, which is the worst case for a running sum. */
TEST(NORMAL, error_grows_as_that_of_pairwise_summation) {
  const shape shapes[] = {DIMS(1, 1 << 24, 1), DIMS(1, 2000003, 5), DIMS(1, 100003, 100),
                          DIMS(600, 30011, 1)};
  EACH(dims, shapes)
  for (ot_dtype dtype = OT_F32; dtype <= OT_F64; dtype++, next_scope()) {
    int64_t n = dims->dims[1];
    long double term = dtype == OT_F32 ? 0.1F : 0.1;
    ot_tensor *x = ot_full(s, (double)term, dtype, dims->dims, 3);
    for (int evaluated = 0; evaluated < 2; evaluated++, ot_eval(s, &x, 1)) {
      describe_case("%s, evaluated %d", shape_text(*dims), evaluated);
      array found = fetch(ot_sum(s, x, OT_LIST(1), 0));
      for (int64_t i = 0; i < found.count; i++)
        expect_near(found, i, n * term, log2l(n) / 2 * rounding_of(dtype) * n * term);
    }
  }
}

TEST(NORMAL, variance_survives_a_large_mean) {
  const shape shapes[] = {DIMS(1, 1000003, 1), DIMS(1, 9001, 40), DIMS(500, 7, 1)};
  EACH(dims, shapes)
  for (int turn = 0; turn < 2; turn++, next_scope()) {
    reduction r = {turn ? STD : VAR, 2, 1, false};
    array a = quick_floats(*dims, 1e6F - 1.75F, 1e6F + 1.75F);
    expect_reduction(r, a, call_reduction(r, from_source(place(a, ROW_MAJOR), turn)));
  }
}

TEST(NORMAL, every_run_gives_the_same_bits) {
  ot_tensor *x = place(quick_floats(SHAPE(300007, 7), -1, 1), ROW_MAJOR),
            *flat = ot_reshape(s, x, OT_LIST(-1));
  array first[5];
  for (int run = 0; run < 6; run++) {
    ot_tensor *results[] = {ot_sum(s, x, OT_ALL_AXES, 0), ot_var(s, x, OT_LIST(0), 0, 0),
                            ot_cumulative_sum(s, x, 0, 0),
                            ot_cumulative_sum(s, flat, 0, OT_REVERSE), ot_softmax(s, flat, 0)};
    for (int i = 0; i < COUNT(first); i++)
      if (run)
        expect_bits(results[i], first[i]);
      else
        first[i] = fetch(results[i]);
  }
}

/* More than 2^32 elements that take no memory; they also need two launches of the merge kernel. */
TEST(HUGE, a_broadcast_past_every_index_limit) {
  ot_tensor *row = place(uniform_array(OT_U8, SHAPE(1 << 20), 3, 3), ROW_MAJOR);
  ot_tensor *x = ot_broadcast_to(s, row, OT_LIST((1 << 17) + 1, 1 << 20));
  expect_near(fetch(ot_sum(s, x, OT_ALL_AXES, 0)), 0, 3.0L * ot_size(x), 0);
}

TEST(HUGE, more_than_2_to_the_32_elements) {
  const int64_t rows = (1 << 16) + 3, columns = (1 << 16) + 1, count = rows * columns,
                peak = count - 77;
  ot_tensor *flat = ot_full_int(s, 1, OT_U8, &count, 1);
  ot_assign(s, ot_chip(s, flat, 0, peak), ot_scalar_int(s, 9));
  ot_assign(s, ot_chip(s, flat, 0, count - 1), ot_scalar_int(s, 9));
  ot_tensor *square = ot_reshape(s, flat, OT_LIST(rows, columns));
  for (source from = FROM_TENSOR; from <= FROM_ONE_OP; from++) {
    describe_case("source %d", from);
    ot_tensor *x = from ? ot_add(s, square, ot_scalar_int(s, 0)) : square;
    expect_near(fetch(ot_sum(s, x, OT_ALL_AXES, 0)), 0, count + 16, 0);
    expect_near(fetch(ot_argmax(s, x, 0, OT_FLAT)), 0, peak, 0);
    array down = fetch(ot_sum(s, x, OT_LIST(0), 0)), across = fetch(ot_argmax(s, x, 1, 0));
    for (int64_t i = 0; i < columns; i++)
      expect_near(down, i, rows + (i == peak % columns || i == columns - 1 ? 8 : 0), 0);
    for (int64_t i = 0; i < rows; i++)
      expect_near(across, i, i == rows - 1 ? peak % columns : 0, 0);
  }
}
