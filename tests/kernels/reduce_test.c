/* Reductions against their definitions. */
#include "harness/reductions.h"

#include <math.h>

static uint32_t all_axes(shape dims) { return (1U << dims.rank) - 1; }

static int64_t line_length(shape dims, uint32_t axes) {
  int64_t length = 1;
  for (int axis = 0; axis < dims.rank; axis++)
    length *= axes >> axis & 1 ? dims.dims[axis] : 1;
  return length;
}

static bool is_extreme(reduction r) {
  return r.kind == MAX || r.kind == MIN || r.kind >= ARGMAX ||
         (r.kind == NORM && r.parameter == -INFINITY);
}

/* About one element in each line is different from the rest, so that every one counts. */
static array sparse_array(ot_dtype dtype, shape dims, int64_t length, bool mostly_zero) {
  array a = interesting_array(dtype, dims);
  for (int64_t i = 0; i < a.count; i++) {
    if (!random_between(0, length) != mostly_zero)
      set_number(a, i, random_bits() & 1 ? 0.0 : -0.0);
    else if (get_number(a, i) == 0)
      set_number(a, i, 1);
  }
  return a;
}

static array input_for(reduction r, ot_dtype dtype, shape dims) {
  int64_t length = line_length(dims, r.axes);
  if (r.kind == PROD)
    return factor_array(dtype, dims, length);
  if (r.kind == ALL || r.kind == ANY || r.kind == COUNT_NONZERO)
    return sparse_array(dtype, dims, r.kind == COUNT_NONZERO ? 1 : length, r.kind == ANY);
  if (r.kind != NORM && is_extreme(r) && random_bits() & 1)
    return random_bits() & 1 ? interesting_array(dtype, dims) : uniform_array(dtype, dims, 0, 3);
  if (!dtype_is_float(dtype))
    return random_array(dtype, dims);
  long double centre = random_between(-2, 2);
  return uniform_array(dtype, dims, centre - 3, centre + 3);
}

static void check(reduction r, array a, placement how, source from) {
  describe_case("%s(%g) of %s %s on axes %#x, placement %d, source %d", reduction_names[r.kind],
                r.parameter, ot_dtype_name(a.dtype), shape_text(a.shape), r.axes, how, from);
  expect_reduction(r, a, call_reduction(r, from_source(place(a, how), from)));
}

static reduction random_reduction(reduction_kind kind, shape dims) {
  const double orders[] = {2, 2, 2, 1, 0, INFINITY, -INFINITY, 3, 1.5, -2};
  reduction r = {kind, random_axes(dims.rank), 0, random_bits() & 1};
  r.parameter = kind == NORM ? orders[random_between(0, COUNT(orders) - 1)]
                             : (double)random_between(0, 2) / 2;
  if (kind >= ARGMAX && __builtin_popcount(r.axes) != 1)
    r.axes = all_axes(dims);
  return r;
}

TEST(SMALL, random_reductions_of_random_views) {
  for (int round = 0; round < rounds(60, 2500); round++, next_scope()) {
    shape dims = random_shape(0, round % 5 ? 4 : 8, round % 4 ? 3000 : rounds(20000, 200000));
    reduction r = random_reduction(random_between(0, REDUCTIONS - 1), dims);
    ot_dtype dtype;
    do
      dtype = (ot_dtype)random_between(OT_BOOL, OT_C128);
    while (!reduces_dtype(r.kind, dtype));
    if (!is_extreme(r) || line_length(dims, r.axes))
      check(r, input_for(r, dtype, dims), any_placement(),
            random_bits() & 1 ? FROM_TENSOR : random_between(0, SOURCES - 1));
  }
}

TEST(SMALL, every_reduction_of_every_dtype_in_every_kernel) {
  for (reduction_kind kind = 0; kind < REDUCTIONS; kind++)
    for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++)
      for (int turn = 0; turn < rounds(1, SOURCES) && reduces_dtype(kind, dtype);
           turn++, next_scope()) {
        reduction r = {kind, 2, kind == NORM ? 2 : 1, false};
        check(r, input_for(r, dtype, SHAPE(3, 333, 11)), ROW_MAJOR, turn);
      }
}

TEST(SMALL, every_strategy_with_every_monoid) {
  const struct {
    shape dims;
    uint32_t axes;
    const char *launches;
  } strategies[] = {
      {DIMS(700, 8), 2, "reduce whole"},        {DIMS(5, 900), 1, "reduce whole"},
      {DIMS(2, 9001), 2, "reduce streamed"},    {DIMS(150, 64), 1, "reduce streamed"},
      {DIMS(26000), 1, "reduce split + merge"}, {DIMS(400, 70), 1, "reduce split + merge"}};
  const reduction_kind kinds[] = {SUM, PROD, MIN, ANY, LOGSUMEXP, VAR, ARGMAX};
  EACH(strategy, strategies)
  EACH(kind, kinds) {
    describe_case("%s of %s", reduction_names[*kind], shape_text(strategy->dims));
    reduction r = {*kind, strategy->axes, 0, false};
    array a = input_for(r, OT_F32, strategy->dims);
    ot_tensor *result = call_reduction(r, place(a, ROW_MAJOR));
    expect_launches(result, strategy->launches);
    expect_reduction(r, a, result);
    next_scope();
  }
}

TEST(NORMAL, every_reduction_of_every_dtype_split_between_teams) {
  for (reduction_kind kind = 0; kind < REDUCTIONS; kind++)
    for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++, next_scope())
      if (reduces_dtype(kind, dtype)) {
        reduction r = {kind, 1, kind == NORM ? 2 : 0, false};
        check(r, input_for(r, dtype, SHAPE(40000 / ot_dtype_size(dtype), 3)), OFFSET, FROM_TENSOR);
      }
}

TEST(NORMAL, sizes_around_a_wave_a_team_and_a_tile) {
  const int64_t sizes[] = {8, 32, 64, 128, 256, 2048, 8192, 16384, 24576};
  EACH(size, sizes)
  for (int64_t n = *size - 1; n <= *size + 1; n++, next_scope())
    for (int form = 0; form < 3; form++) {
      shape dims = form == 0 ? SHAPE(n) : form == 1 ? SHAPE(n, 3) : SHAPE(3, n);
      reduction r = {form == 1 ? ARGMIN : SUM, 1, 0, false};
      check(r, input_for(r, OT_I32, dims), any_placement(), random_between(0, 1));
    }
}

static void check_any_reduction(ot_dtype dtype, shape dims, uint32_t axes) {
  const reduction_kind kinds[] = {SUM, PROD, MAX, MIN, COUNT_NONZERO, NORM, ARGMAX, ARGMIN, VAR};
  reduction r = {SUM, axes, 2, false};
  do
    r.kind = kinds[random_between(0, COUNT(kinds) - 1)];
  while (!reduces_dtype(r.kind, dtype));
  check(r, input_for(r, dtype, dims),
        (placement[]){ROW_MAJOR, OFFSET, PITCHED}[random_between(0, 2)],
        random_between(0, 3) ? FROM_TENSOR : FROM_ONE_OP);
  next_scope();
}

/* The CPU joins narrow rows to fill its vectors, and takes at most 1024 lines at once. */
TEST(NORMAL, lines_side_by_side_around_each_threshold) {
  const ot_dtype dtypes[] = {OT_U8, OT_I32, OT_I64, OT_F16, OT_BF16, OT_F32, OT_F64};
  const int64_t widths[] = {1, 2, 3, 15, 16, 17, 31, 33, 511, 513, 1023, 1024, 1025},
                heights[] = {3, 4, 5, 8, 9, 63, 64, 65, 127, 128, 129, 257};
  EACH(width, widths)
  EACH(height, heights)
  for (int turn = 0; turn < 2 && *width * *height < 10000; turn++)
    check_any_reduction(dtypes[random_between(0, COUNT(dtypes) - 1)],
                        SHAPE(1 + turn, *height, *width), 2);
}

/* From 1 MiB on, a CPU thread keeps the states of up to 1024 lines. */
TEST(NORMAL, many_long_lines_side_by_side) {
  const ot_dtype dtypes[] = {OT_F32, OT_F64, OT_I64, OT_F16};
  const int64_t widths[] = {129, 255, 1024, 1031};
  EACH(dtype, dtypes)
  EACH(width, widths)
  check_any_reduction(*dtype, SHAPE((1 << 20) / ot_dtype_size(*dtype) / *width + 1, *width), 1);
  check_any_reduction(OT_U8, SHAPE(1020, 1031), 1);
}

TEST(SMALL, sums_of_ones) {
  for (int64_t size = 32; size <= 128; size *= 2)
    for (int64_t n = size - 1; n <= size + 1; n++)
      expect_bits(
          ot_sum(s, place(uniform_array(OT_F32, SHAPE(n), 1, 1), ROW_MAJOR), OT_ALL_AXES, 0),
          uniform_array(OT_F32, (shape){0}, n, n));
  ot_tensor *ones = ot_full(s, 1, OT_F16, OT_LIST(65520));
  array one = uniform_array(OT_F16, (shape){0}, 1, 1);
  expect_bits(ot_mean(s, ones, OT_ALL_AXES, 0), one);
  ot_eval(s, &ones, 1);
  expect_bits(ot_mean(s, ones, OT_ALL_AXES, 0), one);
}

TEST(SMALL, infinities_nan_and_zeros) {
  const float inputs[][3] = {{-INFINITY, -INFINITY, -INFINITY},
                             {0, NAN, NAN},
                             {1, INFINITY, 2},
                             {INFINITY, -INFINITY, 0},
                             {-INFINITY, -1000, -INFINITY},
                             {-0.0F, 0, -0.0F},
                             {INFINITY, NAN, INFINITY},
                             {7, 7, 7}};
  const ot_dtype dtypes[] = {OT_F32, OT_F64};
  EACH(dtype, dtypes)
  for (reduction_kind kind = 0; kind < REDUCTIONS; kind++, next_scope()) {
    array a = fetch(ot_cast(s, ot_from_host(s, inputs, OT_F32, OT_LIST(COUNT(inputs), 3)), *dtype));
    check((reduction){kind, 2, kind == NORM ? 2 : 0, false}, a, ROW_MAJOR, FROM_TENSOR);
  }
  ot_tensor *zeros = ot_from_host(s, (float[]){-0.0F, -0.0F}, OT_F32, OT_LIST(2));
  expect_bits(ot_sum(s, zeros, OT_ALL_AXES, 0), zero_array(OT_F32, (shape){0}));
  ot_tensor *huge = ot_from_host(s, (float[]){1e30F, -1e30F, 0}, OT_F32, OT_LIST(3));
  assert_true(isinf(*(float *)fetch(ot_var(s, huge, OT_ALL_AXES, 0, 0)).data));
}

TEST(SMALL, ties_and_nan_go_to_the_first_in_row_major_order) {
  for (int round = 0; round < rounds(6, 150); round++, next_scope()) {
    shape dims = random_shape(2, 5, rounds(12000, 100000));
    array a = zero_array(round % 2 ? OT_F32 : OT_I16, dims);
    for (int i = 0; i < 4 && a.count; i++)
      set_number(a, random_between(0, a.count - 1), round % 4 == 1 ? NAN : 5);
    if (a.count)
      check((reduction){ARGMAX, all_axes(dims), 0, false}, a, round % 3 ? SCATTERED : COLUMN_MAJOR,
            random_between(0, 1));
  }
}

TEST(SMALL, flat_indices_of_short_transposed_rows) {
  for (int64_t rows = 8; rows <= 16; rows *= 2) {
    reduction r = {ARGMAX, 3, 0, false};
    check(r, uniform_array(OT_F32, SHAPE(rows, 40), 0, 1), COLUMN_MAJOR, FROM_TENSOR);
  }
}

TEST(SMALL, short_lines_of_a_transposed_view) {
  const reduction_kind kinds[] = {SUM, ARGMIN, ANY};
  EACH(kind, kinds)
  for (uint32_t axes = 1; axes <= 2; axes++, next_scope()) {
    reduction r = {*kind, axes, 0, false};
    shape dims = axes == 1 ? SHAPE(3, 70, 90) : SHAPE(70, 5, 33);
    check(r, input_for(r, OT_I16, dims), COLUMN_MAJOR, FROM_TENSOR);
  }
}

TEST(SMALL, any_nonzero_byte_is_true) {
  ot_tensor *x = ot_from_host(s, (uint8_t[]){2, 255, 0, 128}, OT_BOOL, OT_LIST(4));
  assert_int_equal(*(int64_t *)fetch(ot_sum(s, x, OT_ALL_AXES, 0)).data, 3);
  assert_int_equal(*(int64_t *)fetch(ot_argmax(s, x, 0, 0)).data, 0);
}

TEST(SMALL, broadcast_and_overlapping_views) {
  array row = uniform_array(OT_F32, SHAPE(300), -1, 1);
  ot_tensor *x = place(row, ROW_MAJOR);
  ot_tensor *views[] = {ot_broadcast_to(s, x, OT_LIST(70, 300)),
                        ot_wrap(s, ot_data(s, x, 0), OT_F32, OT_LIST(90, 100), (int64_t[]){2, 1}),
                        ot_wrap(s, ot_data(s, x, 0), OT_F32, OT_LIST(100, 200), (int64_t[]){3, 0})};
  EACH(view, views)
  for (uint32_t axes = 1; axes < 4; axes++)
    for (int turn = 0; turn < 2; turn++) {
      reduction r = {turn ? SUM : ARGMAX, axes, 0, false};
      expect_reduction(r, fetch(*view), call_reduction(r, *view));
    }
}

TEST(SMALL, empty_axes) {
  for (reduction_kind kind = 0; kind < REDUCTIONS; kind++) {
    reduction r = {kind, 2, kind == NORM ? INFINITY : 0, kind % 2};
    if (is_extreme(r))
      EXPECT_REFUSED(call_reduction(r, ot_empty(s, OT_F32, OT_LIST(3, 0))),
                     "(3, 0), and an empty axis");
    else
      check(r, zero_array(kind == MEAN ? OT_C64 : OT_F32, SHAPE(3, 0)), ROW_MAJOR, FROM_TENSOR);
    check(r, zero_array(OT_F32, SHAPE(0, 3)), ROW_MAJOR, FROM_TENSOR);
  }
  array a = random_array(OT_I64, SHAPE(4, 5));
  expect_bits(ot_sum(s, place(a, COLUMN_MAJOR), OT_NONE, 0), a);
}

TEST(SMALL, trace_sums_a_diagonal_of_any_axes) {
  array a = random_array(OT_I16, SHAPE(5, 3, 5, 5)), three = zero_array(OT_I64, SHAPE(3));
  array two = zero_array(OT_I64, SHAPE(1, 3, 5, 1));
  for (int64_t i = 0, at[4]; i < a.count; i++) {
    unravel(a.shape, i, at);
    int term = at[0] == at[3] ? ((int16_t *)a.data)[i] : 0;
    ((int64_t *)two.data)[at[1] * 5 + at[2]] += term;
    ((int64_t *)three.data)[at[1]] += at[0] == at[2] ? term : 0;
  }
  ot_tensor *x = place(a, SCATTERED);
  expect_bits(ot_trace(s, x, OT_LIST(-1, 0), OT_KEEP_DIMS), two);
  expect_bits(ot_trace(s, ot_add(s, x, ot_scalar_int(s, 0)), OT_LIST(0, 2, 3), 0), three);
  expect_bits(ot_trace(s, ot_empty(s, OT_F32, OT_LIST(0, 0)), OT_ALL_AXES, 0),
              zero_array(OT_F32, (shape){0}));
  EXPECT_REFUSED(ot_trace(s, x, OT_LIST(0, 1), 0), "axes 0 and 1 of (5, 3, 5, 5) differ");
}

TEST(SMALL, bad_arguments) {
#define X(dtype) ot_empty(s, dtype, OT_LIST(2, 3))
  EXPECT_REFUSED(ot_sum(s, NULL, OT_ALL_AXES, 0), "NULL");
  EXPECT_REFUSED(ot_sum(s, X(OT_F32), OT_LIST(2), 0), "axis 2");
  EXPECT_REFUSED(ot_sum(s, X(OT_F32), OT_LIST(1, -1), 0), "twice");
  EXPECT_REFUSED(ot_sum(s, X(OT_F32), NULL, 1, 0), "NULL");
  EXPECT_REFUSED(ot_sum(s, X(OT_F32), OT_ALL_AXES, OT_FLAT), "flag");
  EXPECT_REFUSED(ot_argmax(s, X(OT_F32), 0, OT_REVERSE), "flag");
  EXPECT_REFUSED(ot_argmin(s, X(OT_F32), -3, 0), "axis -3");
  EXPECT_REFUSED(ot_var(s, X(OT_F32), OT_ALL_AXES, NAN, 0), "correction is NaN");
  EXPECT_REFUSED(ot_vector_norm(s, X(OT_F32), OT_ALL_AXES, NAN, 0), "order is NaN");
  for (reduction_kind kind = 0; kind < REDUCTIONS; kind++)
    for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++)
      if (!reduces_dtype(kind, dtype))
        EXPECT_REFUSED(call_reduction((reduction){kind, 1, 0, false}, X(dtype)),
                       ot_dtype_name(dtype));
#undef X
}
