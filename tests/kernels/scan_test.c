/* Scans and softmax against their definitions. */
#include "harness/lines.h"

#include <math.h>

typedef struct {
  bool multiplies;
  int axis;
  uint32_t flags;
} scan;

static ot_tensor *call_scan(scan c, ot_tensor *x) {
  return (c.multiplies ? ot_cumulative_prod : ot_cumulative_sum)(s, x, c.axis, c.flags);
}

/* A float sum carries its rounding error, and an integer wraps. */
typedef struct {
  number value, lost;
  long double magnitudes;
  uint64_t integer;
} running;

static void advance(running *r, bool multiplies, ot_dtype dtype, number term) {
  if (!dtype_is_float(dtype)) {
    uint64_t bits = (uint64_t)(__int128)creall(term);
    r->integer = multiplies ? r->integer * bits : r->integer + bits;
    r->value = widened(dtype) == OT_I64 ? (long double)(int64_t)r->integer : r->integer;
  } else if (multiplies) {
    r->value = dtype_is_complex(dtype) ? r->value * term : creall(r->value) * creall(term);
  } else {
    number corrected = term - r->lost, sum = r->value + corrected;
    r->lost = isfinite(creall(sum)) ? (sum - r->value) - corrected : 0;
    r->value = sum;
    r->magnitudes += fabsl(creall(term)) + fabsl(cimagl(term));
  }
}

static void expect_scan(scan c, array a, ot_tensor *result) {
  expect_shape(result, widened(a.dtype), a.shape);
  array found = fetch_or_assign(result);
  lines l = gather_lines(a, 1U << c.axis);
  for (int64_t line = 0; line < l.count; line++) {
    running r = {.value = c.multiplies, .integer = c.multiplies};
    for (int64_t i = 0; i < l.length; i++) {
      int64_t at = line * l.length + (c.flags & OT_REVERSE ? l.length - 1 - i : i);
      running before = r;
      advance(&r, c.multiplies, a.dtype, l.values[at]);
      long double slack = c.multiplies ? 3 * i * rounding_of(a.dtype) * cabsl(r.value)
                                       : pairwise_error(a.dtype, i) * r.magnitudes;
      if (c.flags & OT_EXCLUSIVE)
        expect_near(found, l.places[at], before.value, c.multiplies ? 4 * slack : slack);
      else
        expect_near(found, l.places[at], r.value, slack);
    }
  }
}

static scan random_scan(int axis) {
  return (scan){random_bits() & 1, axis, random_bits() & (OT_EXCLUSIVE | OT_REVERSE)};
}

static array input_for(scan c, ot_dtype dtype, shape dims) {
  if (c.multiplies)
    return factor_array(dtype, dims, dims.dims[c.axis]);
  return dtype_is_float(dtype) ? uniform_array(dtype, dims, -1, 1.1) : random_array(dtype, dims);
}

static void check_scan(scan c, ot_dtype dtype, shape dims, placement how, source from) {
  describe_case("%s of %s %s on axis %d, flags %#x, placement %d, source %d",
                c.multiplies ? "product" : "sum", ot_dtype_name(dtype), shape_text(dims), c.axis,
                c.flags, how, from);
  array a = input_for(c, dtype, dims);
  expect_scan(c, a, call_scan(c, from_source(place(a, how), from)));
}

static source random_source(void) {
  return random_bits() & 1 ? FROM_TENSOR : random_between(0, SOURCES - 1);
}

TEST(SMALL, random_scans_of_random_views) {
  for (int round = 0; round < rounds(30, 1200); round++, next_scope()) {
    shape dims = random_shape(1, round % 5 ? 3 : 7, round % 4 ? 3000 : rounds(20000, 150000));
    check_scan(random_scan((int)random_between(0, dims.rank - 1)),
               (ot_dtype)random_between(OT_BOOL, OT_C128), dims, any_placement(), random_source());
  }
}

TEST(SMALL, every_scan_of_every_dtype_in_every_kernel_looks_back) {
  for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++)
    for (int turn = 0; turn < 2 * rounds(1, SOURCES); turn++, next_scope()) {
      scan c = random_scan(0);
      c.multiplies = turn % 2;
      check_scan(c, dtype, SHAPE(12000 / ot_dtype_size(widened(dtype)), 3), ROW_MAJOR, turn / 2);
    }
}

TEST(SMALL, every_scan_strategy) {
  const struct {
    shape dims;
    int axis;
    const char *launches;
  } strategies[] = {{DIMS(700, 8), 1, "scan whole"},
                    {DIMS(3, 2000), 1, "scan whole"},
                    {DIMS(40, 300), 0, "scan whole"},
                    {DIMS(20000), 0, "map + scan look-back"},
                    {DIMS(2400, 33), 0, "map + scan look-back"}};
  EACH(strategy, strategies) {
    scan c = random_scan(strategy->axis);
    array a = input_for(c, OT_F32, strategy->dims);
    ot_tensor *result = call_scan(c, place(a, ROW_MAJOR));
    expect_launches(result, strategy->launches);
    expect_scan(c, a, result);
    next_scope();
  }
}

/* Integers, so that every total must be counted exactly once. */
TEST(NORMAL, look_back_through_every_level_of_the_tree) {
  const shape shapes[] = {DIMS(4096 * 1060 + 5, 1), DIMS(256 * 530, 16), DIMS(256 * 64, 16),
                          DIMS(256 * 65, 16), DIMS(20000, 70)};
  EACH(dims, shapes)
  for (int reverses = 0; reverses < 2; reverses++, next_scope()) {
    array a = random_array(OT_U64, *dims), expected = array_of(OT_U64, *dims, a.data);
    uint64_t *sums = (uint64_t *)expected.data;
    for (int64_t width = dims->dims[1], i = width; i < a.count; i++)
      sums[reverses ? a.count - 1 - i : i] += sums[reverses ? a.count - 1 - i + width : i - width];
    expect_bits(ot_cumulative_sum(s, place(a, ROW_MAJOR), 0, reverses ? OT_REVERSE : 0), expected);
  }
}

TEST(NORMAL, the_middle_axis_of_a_cube) {
  for (placement how = ROW_MAJOR; how <= COLUMN_MAJOR; how++, next_scope())
    check_scan((scan){false, 1, 0}, OT_F32, SHAPE(128, 128, 128), how, FROM_TENSOR);
}

TEST(NORMAL, a_long_scan_of_equal_terms_stays_accurate) {
  ot_tensor *x = ot_full(s, 0.1, OT_F32, OT_LIST(1 << 23));
  ot_eval(s, &x, 1);
  array found = fetch(ot_cumulative_sum(s, x, 0, 0));
  for (int64_t i = 0; i < found.count; i++)
    if (fabs(((float *)found.data)[i] / (0.1F * (double)(i + 1)) - 1) > 12 * 0x1p-24)
      fail_case("element %lld is %.9g", (long long)i, ((float *)found.data)[i]);
}

TEST(SMALL, scans_of_ones_and_of_special_values) {
  for (int64_t size = 32; size <= 128; size *= 2)
    for (int64_t n = size - 1; n <= size + 1; n++) {
      array expected = zero_array(OT_F32, SHAPE(n));
      for (int64_t i = 0; i < n; i++)
        set_number(expected, i, i + 1);
      expect_bits(
          ot_cumulative_sum(s, place(uniform_array(OT_F32, SHAPE(n), 1, 1), ROW_MAJOR), 0, 0),
          expected);
    }
  ot_tensor *x =
      ot_from_host(s, (float[]){-0.0F, 1, INFINITY, 2, -INFINITY, 3}, OT_F32, OT_LIST(6));
  expect_values(ot_cumulative_sum(s, x, 0, 0),
                array_of(OT_F32, SHAPE(6), (float[]){-0.0F, 1, INFINITY, INFINITY, NAN, NAN}));
  expect_values(ot_cumulative_sum(s, x, -1, OT_EXCLUSIVE),
                array_of(OT_F32, SHAPE(6), (float[]){0, 0, 1, INFINITY, INFINITY, NAN}));
}

static void expect_softmax(bool takes_log, int axis, array a, ot_tensor *result) {
  expect_shape(result, a.dtype, a.shape);
  array found = fetch_or_assign(result);
  lines l = gather_lines(a, 1U << axis);
  for (int64_t first = 0; first < a.count; first += l.length) {
    long double largest = -INFINITY, sum = 0;
    for (int64_t i = first; i < first + l.length; i++)
      largest = fmaxl(largest, creall(l.values[i]));
    for (int64_t i = first; i < first + l.length; i++)
      sum += expl(creall(l.values[i]) - largest);
    for (int64_t i = first; i < first + l.length; i++) {
      long double gap = creall(l.values[i]) - largest,
                  expected = takes_log ? gap - logl(sum) : expl(gap) / sum;
      /* The gap is rounded before it is exponentiated. */
      long double error = pairwise_error(a.dtype, l.length + 16) +
                          3 * rounding_of(a.dtype) * (isinf(gap) ? 0 : logl(sum) - gap);
      expect_near(found, l.places[i], expected, takes_log ? error : error * expected);
    }
  }
}

static ot_tensor *call_softmax(bool takes_log, int axis, ot_tensor *x) {
  return (takes_log ? ot_log_softmax : ot_softmax)(s, x, axis);
}

TEST(SMALL, random_softmaxes_of_random_views) {
  for (int round = 0; round < rounds(16, 600); round++, next_scope()) {
    shape dims = random_shape(1, 4, round % 3 ? 3000 : rounds(20000, 150000));
    long double centre = 500 * random_between(-1, 1), reach = random_between(1, 30);
    array a = uniform_array(OT_F16 + round / 2 % 4, dims, centre - reach, centre + reach);
    for (int64_t i = 0; i < a.count && round % 5 == 0; i += random_between(1, 4))
      set_number(a, i, -INFINITY);
    int axis = (int)random_between(0, dims.rank - 1), how = any_placement();
    describe_case("round %d: %s on axis %d, placement %d", round, shape_text(dims), axis, how);
    expect_softmax(round % 2, axis, a,
                   call_softmax(round % 2, axis, from_source(place(a, how), random_source())));
  }
}

/* From 1 MiB on, a CPU thread keeps the states of up to 1024 lines. */
TEST(NORMAL, many_long_lines_side_by_side) {
  const shape shapes[] = {DIMS(2033, 129), DIMS(255, 1031), DIMS(34, 33, 257)};
  EACH(dims, shapes) {
    int axis = dims->rank - 2;
    check_scan(random_scan(axis), OT_F32, *dims, OFFSET, FROM_TENSOR);
    check_scan(random_scan(axis), OT_I64, *dims, PITCHED, FROM_ONE_OP);
    array a = uniform_array(OT_F32, *dims, -9, 9);
    expect_softmax(false, axis, a, ot_softmax(s, place(a, ROW_MAJOR), axis));
    next_scope();
  }
}

TEST(SMALL, every_softmax_strategy) {
  const struct {
    shape dims;
    int axis;
    const char *launches;
  } strategies[] = {{DIMS(700, 8), 1, "softmax whole"},
                    {DIMS(2, 4096), 1, "softmax whole"},
                    {DIMS(50, 70), 0, "softmax whole"},
                    {DIMS(2, 9001), 1, "reduce streamed + softmax second pass"},
                    {DIMS(1500, 20), 0, "reduce split + merge + softmax second pass"}};
  EACH(strategy, strategies)
  for (int takes_log = 0; takes_log < 2; takes_log++, next_scope()) {
    array a = uniform_array(OT_F32, strategy->dims, -9, 9);
    ot_tensor *result = call_softmax(takes_log, strategy->axis, place(a, ROW_MAJOR));
    expect_launches(result, strategy->launches);
    expect_softmax(takes_log, strategy->axis, a, result);
  }
}

/* Enough lines for teams to walk along them. Every third is alike, so three references serve. */
static void check_walk(bool is_softmax, ot_dtype dtype, int64_t length, source from,
                       const char *launches) {
  enum { KINDS = 3, COPIES = 512 };
  scan c = {false, 1, random_bits() & (OT_EXCLUSIVE | OT_REVERSE)};
  array a = input_for(c, dtype, SHAPE(KINDS, length));
  ot_tensor *x =
      from_source(ot_broadcast_to(s, place(a, ROW_MAJOR), OT_LIST(COPIES, KINDS, length)), from);
  ot_tensor *result = is_softmax ? ot_softmax(s, x, 2) : ot_cumulative_sum(s, x, 2, c.flags);
  expect_launches(result, launches);
  if (is_softmax)
    expect_softmax(false, 1, a, ot_chip(s, result, 0, 0));
  else
    expect_scan(c, a, ot_chip(s, result, 0, 0));
  array found = fetch(result);
  assert_memory_equal(found.data, element_at(found, a.count), (found.count - a.count) * found.size);
}

TEST(SMALL, teams_walk_along_many_lines) {
  check_walk(false, OT_C128, 2301, FROM_TENSOR, "scan streamed");
  next_scope();
  check_walk(true, OT_F32, 8239, FROM_ONE_OP, "fused_softmax streamed");
}

TEST(NORMAL, teams_walk_along_lines_of_many_tiles) {
  check_walk(false, OT_I64, 19 * 1024 + 7, FROM_ONE_OP, "fused_scan streamed");
  next_scope();
  check_walk(true, OT_F64, 9001, FROM_TENSOR, "softmax streamed");
}

TEST(SMALL, softmax_of_infinities_is_as_in_scipy) {
  const float inputs[] = {INFINITY, 1, -INFINITY, -INFINITY, NAN, 1, -INFINITY, 3};
  ot_tensor *x = ot_from_host(s, inputs, OT_F32, OT_LIST(4, 2));
  expect_values(ot_softmax(s, x, 1),
                array_of(OT_F32, SHAPE(4, 2), (float[]){NAN, NAN, NAN, NAN, NAN, NAN, 0, 1}));
  expect_values(
      ot_log_softmax(s, x, 1),
      array_of(OT_F32, SHAPE(4, 2), (float[]){NAN, -INFINITY, NAN, NAN, NAN, NAN, -INFINITY, 0}));
}

TEST(SMALL, bad_arguments_to_scans) {
#define X(dtype) ot_empty(s, dtype, OT_LIST(2, 3))
  EXPECT_REFUSED(ot_cumulative_sum(s, NULL, 0, 0), "NULL");
  EXPECT_REFUSED(ot_cumulative_sum(s, X(OT_F32), 2, 0), "axis 2");
  EXPECT_REFUSED(ot_cumulative_sum(s, ot_scalar(s, 1), 0, 0), "axis 0");
  EXPECT_REFUSED(ot_cumulative_prod(s, X(OT_F32), 0, OT_KEEP_DIMS), "flag");
  EXPECT_REFUSED(ot_softmax(s, X(OT_I32), 0), "i32");
  EXPECT_REFUSED(ot_log_softmax(s, X(OT_C64), 0), "c64");
  EXPECT_REFUSED(ot_softmax(s, X(OT_F32), -3), "axis -3");
#undef X
}

/* The terms are 1 at every 2^22nd place, so that f16 holds each sum exactly. */
TEST(HUGE, scans_of_more_than_2_to_the_32_elements) {
  const int64_t period = 1 << 22, count = 1025 * period;
  ot_tensor *x = ot_full(s, 0, OT_F16, &count, 1), *rows = ot_reshape(s, x, OT_LIST(-1, period));
  ot_assign(s, ot_chip(s, rows, 1, 0), ot_scalar(s, 1));
  ot_tensor *expected =
      ot_expand_dims(s, ot_cast(s, ot_arange_int(s, 1, 1026, 1, OT_I32), OT_F16), 1);
  ot_tensor *along = ot_reshape(s, ot_cumulative_sum(s, x, 0, 0), OT_LIST(-1, period));
  expect_near(fetch(ot_count_nonzero(s, ot_equal(s, along, expected), OT_ALL_AXES, 0)), 0, count,
              0);
  ot_tensor *fused = ot_cumulative_sum(s, ot_add(s, rows, rows), 1, 0);
  expect_near(fetch(ot_count_nonzero(s, ot_equal(s, fused, ot_scalar(s, 2)), OT_ALL_AXES, 0)), 0,
              count, 0);
}
