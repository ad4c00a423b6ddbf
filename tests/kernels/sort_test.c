/* sort, argsort, top_k, searchsorted, unique, median and quantile. */
#include "harness/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = 4096, DISTRIBUTIONS = 6 };

static ot_dtype any_ordered_dtype(void) { return (ot_dtype)random_between(OT_BOOL, OT_F64); }

static array keys_of(ot_dtype dtype, shape dims, int distribution) {
  if (distribution < 2)
    return (distribution ? interesting_array : random_array)(dtype, dims);
  array x = zero_array(dtype, dims);
  for (int64_t i = 0; i < x.count; i++)
    set_number(x, i,
               distribution == 2   ? random_between(-2, 2)
               : distribution == 3 ? random_between(-300, 70000)
               : distribution == 4 ? x.count - i
                                   : 1);
  return x;
}

typedef struct {
  long double value;
  int64_t position;
} entry;

static int compare_values(long double a, long double b) {
  return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

static int direction;

static int compare_entries(const void *left, const void *right) {
  const entry *a = left, *b = right;
  int order = direction * compare_values(a->value, b->value);
  return order ? order : (a->position > b->position) - (a->position < b->position);
}

static void sort_line(array x, int64_t first, int64_t step, int64_t n, bool descends, entry *line) {
  for (int64_t i = 0; i < n; i++)
    line[i] = (entry){creall(get_number(x, first + i * step)), i};
  direction = descends ? -1 : 1;
  qsort(line, (size_t)n, sizeof *line, compare_entries);
}

/* The first k of each line. */
static void sort_on_host(array x, int axis, int64_t k, bool descends, array *values,
                         array *indices) {
  shape dims = x.shape;
  int64_t n = dims.dims[axis], inner = 1;
  for (int i = axis + 1; i < dims.rank; i++)
    inner *= dims.dims[i];
  dims.dims[axis] = k;
  *values = zero_array(x.dtype, dims);
  *indices = zero_array(OT_I64, dims);
  entry *line = scratch((size_t)n * sizeof *line);
  for (int64_t l = 0; k && l < x.count / n; l++) {
    int64_t first = l / inner * n * inner + l % inner, to = l / inner * k * inner + l % inner;
    sort_line(x, first, inner, n, descends, line);
    for (int64_t i = 0; i < k; i++) {
      memcpy(element_at(*values, to + i * inner), element_at(x, first + line[i].position * inner),
             x.size);
      ((int64_t *)indices->data)[to + i * inner] = line[i].position;
    }
  }
}

static void check_sort(ot_dtype dtype, shape dims, int axis, int distribution) {
  array x = keys_of(dtype, dims, distribution), values, indices;
  uint32_t flags = random_between(0, 1) ? OT_REVERSE : 0;
  describe_case("%s %s on axis %d, keys %d, flags %x", ot_dtype_name(dtype), shape_text(dims), axis,
                distribution, flags);
  sort_on_host(x, axis, dims.dims[axis], flags, &values, &indices);
  ot_tensor *given = place(x, any_placement()), *found[2];
  if (random_between(0, 1)) {
    found[0] = ot_sort(s, given, axis, flags);
    found[1] = ot_argsort(s, given, axis - dims.rank, flags);
  } else {
    ot_top_k(s, given, dims.dims[axis], axis, flags ^ OT_REVERSE, found, found + 1);
  }
  expect_bits(found[0], values);
  expect_bits(found[1], indices);
  next_scope();
}

TEST(SMALL, short_lines) {
  for (int round = 0; round < rounds(8, 150); round++) {
    shape dims = random_shape(1, 4, rounds(200, 6000));
    check_sort(any_ordered_dtype(), dims, (int)random_between(0, dims.rank - 1),
               round % DISTRIBUTIONS);
  }
}

TEST(NORMAL, lines_on_both_sides_of_each_power_of_two) {
  for (int64_t n = 2; n <= TILE; n *= 2)
    for (int more = -1; more <= 1; more++)
      check_sort(any_ordered_dtype(), SHAPE(TILE / n + 1, n + more), 1,
                 (int)random_between(0, DISTRIBUTIONS - 1));
}

TEST(SMALL, a_line_that_takes_the_radix_sort) {
  check_sort(OT_F16, SHAPE(TILE + 5), 0, 1);
  check_sort(OT_I64, SHAPE(TILE + 70), 0, 2);
}

TEST(NORMAL, long_lines) {
  for (ot_dtype dtype = OT_BOOL; dtype <= OT_F64; dtype++)
    for (int distribution = dtype % 2; distribution < DISTRIBUTIONS; distribution += 2)
      check_sort(dtype, SHAPE(random_between(1, 2), random_between(TILE + 1, 3 * TILE)), 1,
                 distribution);
  check_sort(OT_I32, SHAPE(2 * TILE, 3), 0, 0);
}

TEST(NORMAL, lines_of_many_strips) {
  check_sort(OT_I16, SHAPE(33 * TILE + 1), 0, 0);
  check_sort(OT_U8, SHAPE(2, 70 * TILE - 9), 1, 0);
}

TEST(HUGE, strips_of_many_tiles) {
  for (int distribution = 0; distribution < DISTRIBUTIONS; distribution++)
    check_sort(distribution % 2 ? OT_F32 : OT_I64,
               distribution % 3 ? SHAPE(4000001) : SHAPE(900, TILE + 99), !(distribution % 3),
               distribution);
}

TEST(HUGE, a_line_of_more_than_2_to_the_32) {
  int64_t n = ((int64_t)1 << 32) + 256 * 5;
  ot_tensor *x = ot_cast(s, ot_arange_int(s, 0, n, 1, OT_I64), OT_U8),
            *sorted = ot_sort(s, x, 0, 0);
  ot_tensor *wanted =
      ot_floor_divide(s, ot_arange_int(s, 0, n, 1, OT_I64), ot_scalar_int(s, n / 256));
  assert_int_equal(
      ot_item_int(
          s, ot_count_nonzero(s, ot_equal(s, sorted, ot_cast(s, wanted, OT_U8)), OT_ALL_AXES, 0)),
      n);
  assert_int_equal(ot_item_int(s, ot_searchsorted(s, sorted, ot_scalar_int(s, 255), OT_RIGHT)), n);
  ot_tensor *index;
  ot_assign(s, ot_chip(s, x = ot_cast(s, ot_full(s, 0, OT_I8, OT_LIST(n)), OT_I8), 0, n - 3),
            ot_scalar_int(s, 1));
  ot_top_k(s, x, 1, 0, 0, NULL, &index);
  assert_int_equal(ot_item_int(s, index), n - 3);
}

static void check_top(ot_dtype dtype, shape dims, int axis, int64_t k, int distribution) {
  array x = keys_of(dtype, dims, distribution), values, indices;
  uint32_t flags = random_between(0, 1) ? OT_REVERSE : 0, wanted = (uint32_t)random_between(1, 3);
  describe_case("top %lld of %s %s, keys %d, flags %x", (long long)k, ot_dtype_name(dtype),
                shape_text(dims), distribution, flags);
  sort_on_host(x, axis, k, !flags, &values, &indices);
  ot_tensor *found[2];
  ot_top_k(s, place(x, any_placement()), k, axis, flags, wanted & 1 ? found : NULL,
           wanted & 2 ? found + 1 : NULL);
  if (wanted & 1)
    expect_bits(found[0], values);
  if (wanted & 2)
    expect_bits(found[1], indices);
  next_scope();
}

TEST(SMALL, top_k) {
  for (int round = 0; round < rounds(3, 40); round++) {
    shape dims = random_shape(1, 3, rounds(100, 2000));
    int axis = (int)random_between(0, dims.rank - 1);
    check_top(any_ordered_dtype(), dims, axis, random_between(0, dims.dims[axis]),
              round % DISTRIBUTIONS);
  }
}

TEST(NORMAL, top_k_of_long_lines) {
  for (int round = 0; round < 18; round++)
    check_top(any_ordered_dtype(), SHAPE(random_between(1, 2), random_between(TILE, 5 * TILE)), 1,
              random_between(1, 1 << round % 9), round % DISTRIBUTIONS);
  check_top(OT_F32, SHAPE(300000), 0, 60, 1);
}

TEST(SMALL, top_k_of_a_line_that_is_narrowed) { check_top(OT_F32, SHAPE(TILE + 77), 0, 3, 1); }

TEST(NORMAL, top_k_in_several_rounds) {
  for (int distribution = 0; distribution < DISTRIBUTIONS; distribution++) {
    check_top(any_ordered_dtype(), SHAPE(random_between(70000, 200000)), 0,
              distribution % 2 ? 200 : 1, distribution);
    check_top(any_ordered_dtype(), SHAPE(4096, random_between(64, 99)), 1, 1 + distribution,
              distribution);
  }
}

TEST(NORMAL, top_k_takes_little_memory) {
  enum { LINES = 256, LENGTH = 20011 };
  ot_tensor *x = place(random_array(OT_F32, SHAPE(LINES, LENGTH)), ROW_MAJOR), *found[2];
  for (uint32_t flags = 0; flags <= OT_REVERSE; flags += OT_REVERSE) {
    ot_queue_trim(q);
    int64_t before = ot_queue_counter(q, OT_BYTES_IN_USE);
    ot_top_k(s, x, 10, 1, flags, found, found + 1);
    assert_int_equal(ot_eval(s, found, 2), OT_OK);
    assert_in_range(ot_queue_counter(q, OT_PEAK_BYTES_IN_USE) - before, 0, 1 << 20);
  }
}

TEST(NORMAL, the_smallest_come_before_groups_of_nan) {
  array x = zero_array(OT_F32, SHAPE(3 * TILE));
  for (int64_t i = 0; i < x.count; i++)
    set_number(x, i, i == 9000 ? INFINITY : i == 5001 ? 7 : NAN);
  ot_tensor *indices;
  ot_top_k(s, place(x, ROW_MAJOR), 3, 0, OT_REVERSE, NULL, &indices);
  expect_bits(indices, array_of(OT_I64, SHAPE(3), (int64_t[]){5001, 9000, 0}));
}

TEST(SMALL, searchsorted) {
  for (int round = 0; round < rounds(4, 60); round++) {
    ot_dtype dtype = any_ordered_dtype();
    int64_t n = round ? random_between(1, (int64_t)1 << random_between(1, rounds(8, 14))) : 0;
    array sorted, unused, values = keys_of(dtype, random_shape(0, 2, rounds(50, 3000)), round % 4);
    sort_on_host(keys_of(dtype, SHAPE(n), round % 4), 0, n, false, &sorted, &unused);
    array expected = zero_array(OT_I64, values.shape);
    bool is_right = random_between(0, 1);
    long double *line = scratch((size_t)n * sizeof *line);
    for (int64_t j = 0; j < n; j++)
      line[j] = creall(get_number(sorted, j));
    for (int64_t i = 0; i < values.count; i++) {
      long double x = creall(get_number(values, i));
      int64_t *found = element_at(expected, i);
      for (int64_t step = 64; step; step /= 64)
        while (*found + step <= n && compare_values(line[*found + step - 1], x) < is_right)
          *found += step;
    }
    describe_case("%s in %lld %s", shape_text(values.shape), (long long)n, ot_dtype_name(dtype));
    expect_bits(ot_searchsorted(s, place(sorted, any_placement()), place(values, any_placement()),
                                is_right ? OT_RIGHT : 0),
                expected);
    next_scope();
  }
}

TEST(SMALL, unique) {
  for (int round = 0; round < rounds(3, 40); round++) {
    array x =
        keys_of(any_ordered_dtype(), random_shape(0, 3, round % 10 == 9 ? 20000 : rounds(60, 500)),
                round % DISTRIBUTIONS);
    entry *line = scratch((size_t)x.count * sizeof *line);
    sort_line(x, 0, 1, x.count, false, line);
    array values = zero_array(x.dtype, SHAPE(x.count)), inverse = zero_array(OT_I64, x.shape);
    int64_t *first = scratch((size_t)x.count * 8), *counts = scratch((size_t)x.count * 8),
            found = 0;
    for (int64_t i = 0; i < x.count; i++) {
      if (!i || line[i].value != line[i - 1].value) {
        memcpy(element_at(values, found), element_at(x, line[i].position), x.size);
        first[found++] = line[i].position;
      }
      counts[found - 1]++;
      ((int64_t *)inverse.data)[line[i].position] = found - 1;
    }
    describe_case("%s %s", ot_dtype_name(x.dtype), shape_text(x.shape));
    ot_tensor *r[4];
    ot_unique(s, place(x, any_placement()), r, r + 1, r + 2, r + 3);
    expect_bits(r[0], array_of(x.dtype, SHAPE(found), values.data));
    expect_bits(r[1], array_of(OT_I64, SHAPE(found), first));
    expect_bits(r[2], inverse);
    expect_bits(r[3], array_of(OT_I64, SHAPE(found), counts));
    next_scope();
  }
}

TEST(SMALL, unique_complex_numbers) {
  ot_tensor *x = ot_from_host(s, (float[]){2, 1, 1, 5, 2, 0, 1, 5}, OT_C64, OT_LIST(4)), *values,
            *counts;
  ot_unique(s, x, &values, NULL, NULL, &counts);
  expect_bits(values, array_of(OT_C64, SHAPE(3), (float[]){1, 5, 2, 0, 2, 1}));
  expect_bits(counts, array_of(OT_I64, SHAPE(3), (int64_t[]){2, 1, 1}));
}

TEST(SMALL, medians_and_quantiles) {
  const double data[] = {4,        1, 3,        2,        0,      NAN,   1,     2,
                         INFINITY, 1, INFINITY, INFINITY, -1e308, 1e308, 1e308, -1e308};
  ot_tensor *x = ot_from_host(s, data, OT_F64, OT_LIST(4, 4));
  expect_values(ot_median(s, x, OT_LIST(1), OT_KEEP_DIMS),
                array_of(OT_F64, SHAPE(4, 1), (double[]){2.5, NAN, INFINITY, 0}));
  expect_values(ot_quantile(s, ot_chip(s, x, 0, 0), (double[]){0, 0.25, 1}, 3, OT_ALL_AXES, 0),
                array_of(OT_F64, SHAPE(3), (double[]){1, 1.75, 4}));
  ot_tensor *cube = ot_reshape(s, ot_arange(s, 0, 24, 1, OT_F32), OT_LIST(2, 3, 4));
  expect_values(ot_quantile(s, cube, (double[]){0.5, 1}, 2, OT_LIST(0, 2), 0),
                array_of(OT_F32, SHAPE(2, 3), (float[]){7.5F, 11.5F, 15.5F, 15, 19, 23}));
  expect_values(ot_median(s, ot_full(s, 1, OT_F32, OT_LIST(2, 0)), OT_LIST(1), 0),
                array_of(OT_F32, SHAPE(2), (float[]){NAN, NAN}));
}

TEST(SMALL, a_result_is_its_own) {
  ot_tensor *x = ot_arange(s, 3, 0, -1, OT_F32), *sorted = ot_sort(s, x, 0, 0);
  ot_assign(s, x, ot_scalar(s, 9));
  ot_assign(s, ot_chip(s, sorted, 0, 0), ot_scalar(s, 0));
  expect_bits(sorted, array_of(OT_F32, SHAPE(3), (float[]){0, 2, 3}));
}

TEST(SMALL, refusals) {
#define F32(...) ot_full(s, 0, OT_F32, OT_LIST(__VA_ARGS__))
  ot_tensor *result = F32(1);
  EXPECT_REFUSED(ot_sort(s, ot_full(s, 0, OT_C64, OT_LIST(2)), 0, 0), "ot_sort: x is c64");
  EXPECT_REFUSED(ot_argsort(s, F32(2), 1, 0), "axis 1 is outside");
  EXPECT_REFUSED(ot_sort(s, F32(2), 0, OT_RIGHT), "flags");
  EXPECT_REFUSED(ot_top_k(s, F32(2), 3, 0, 0, &result, NULL), "k is 3, but axis 0 has size 2");
  assert_null(result);
  EXPECT_REFUSED(ot_searchsorted(s, F32(2, 2), F32(2), 0), "must have rank 1");
  EXPECT_REFUSED(ot_unique(s, NULL, &result, NULL, NULL, NULL), "x is NULL");
  EXPECT_REFUSED(ot_median(s, ot_full(s, 0, OT_I32, OT_LIST(2)), OT_ALL_AXES, 0), "x is i32");
  EXPECT_REFUSED(ot_quantile(s, F32(2), (double[]){1.5}, 1, OT_ALL_AXES, 0), "fraction 0 is 1.5");
}
