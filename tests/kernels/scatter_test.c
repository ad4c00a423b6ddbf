/* scatter, scatter_along_axis, bincount, histogram and segment_reduce. */
#include "harness/number.h"

#include <math.h>

/* A dtype that the combination takes. */
static ot_dtype dtype_for(ot_combine how) {
  bool is_arithmetic = how == OT_COMBINE_ADD || how == OT_COMBINE_MULTIPLY;
  return (ot_dtype)random_between(is_arithmetic ? OT_I8 : OT_BOOL,
                                  how >= OT_COMBINE_MAX ? OT_F64 : OT_C128);
}

/* Values that combine exactly in any order. */
static array exact_values(ot_dtype dtype, shape dims, ot_combine how) {
  if (how != OT_COMBINE_ADD && how != OT_COMBINE_MULTIPLY)
    return interesting_array(dtype, dims);
  array x = zero_array(dtype, dims);
  for (int64_t i = 0; i < x.count; i++)
    if (!dtype_is_float(dtype))
      set_wrapped(x, i, (int64_t)(random_bits() | 1));
    else if (how == OT_COMBINE_ADD)
      set_number(x, i, (double)random_between(-3, 3) + I * (double)random_between(-3, 3));
    else
      set_number(x, i,
                 (dtype_is_complex(dtype) && random_between(0, 1) ? I : 1) *
                     (random_between(0, 1) ? 1.0 : -1.0));
  return x;
}

static number join(ot_combine how, ot_dtype dtype, number a, number b) {
  long double x = creall(a), y = creall(b);
  if (how >= OT_COMBINE_MAX)
    return isnan(x) || isnan(y) ? NAN : (x < y) == (how == OT_COMBINE_MIN) ? x : y;
  if (how == OT_COMBINE_SET || dtype_is_float(dtype))
    return how == OT_COMBINE_SET ? b : how == OT_COMBINE_ADD ? a + b : a * b;
  uint64_t i = (uint64_t)(__int128)x, j = (uint64_t)(__int128)y;
  return how == OT_COMBINE_ADD ? i + j : i * j;
}

static number *numbers_of(array x) {
  number *all = scratch((size_t)x.count * sizeof *all);
  for (int64_t i = 0; i < x.count; i++)
    all[i] = get_number(x, i);
  return all;
}

/* The signs of zeros may differ. */
static void expect_numbers(ot_tensor *x, ot_dtype dtype, shape dims, const number *expected) {
  expect_shape(x, dtype, dims);
  array found = fetch(x), wanted = zero_array(dtype, dims);
  for (int64_t i = 0; i < found.count; i++) {
    if (dtype_is_float(dtype))
      set_number(wanted, i, expected[i]);
    else
      set_wrapped(wanted, i, (__int128)creall(expected[i]));
    number a = get_number(found, i), b = get_number(wanted, i);
    if (a != b && !(isnan(creall(a) + cimagl(a)) && isnan(creall(b) + cimagl(b))))
      fail_case("element %lld is %Lg, not %Lg", (long long)i, creall(a), creall(b));
  }
}

static array random_indices(shape dims, int64_t dim) {
  array indices = zero_array((ot_dtype)random_between(OT_I8, OT_U64), dims);
  int64_t hot = random_between(0, dim - 1),
          hot_percent = (int64_t[]){0, 0, 70, 100}[random_between(0, 3)];
  for (int64_t i = 0; i < indices.count; i++)
    set_number(indices, i,
               random_between(0, 99) < hot_percent ? hot : random_between(-dim, dim - 1));
  return indices;
}

/* With `is_along`, the indices have the rank of `dims`. */
static void check_scatter(shape dims, int axis, shape of_indices, bool is_along, ot_combine how) {
  int64_t dim = dims.dims[axis], inner = 1;
  array x = exact_values(dtype_for(how), dims, how), indices = random_indices(of_indices, dim);
  shape of_updates = {0};
  for (int i = 0; i < dims.rank; i++) {
    for (int j = 0; j < (i == axis && !is_along ? of_indices.rank : 1); j++)
      of_updates.dims[of_updates.rank++] =
          i != axis ? dims.dims[i] : of_indices.dims[is_along ? i : j];
    inner *= i > axis ? dims.dims[i] : 1;
  }
  bool is_uniform = !random_between(0, 5);
  array updates = exact_values(x.dtype, is_uniform ? (shape){0} : of_updates, how);
  number *expected = numbers_of(x);
  for (int64_t i = 0, index[OT_MAX_RANK], count = zero_array(OT_BOOL, of_updates).count; i < count;
       i++) {
    int64_t n = is_along ? of_indices.dims[axis] : indices.count, own = i / inner % n;
    unravel(of_updates, i, index);
    for (int a = 0; a < dims.rank && is_along; a++)
      index[a] %= of_indices.dims[a];
    number *slot = &expected[(i / inner / n * dim +
                              index_at(indices, is_along ? ravel(of_indices, index) : own, dim)) *
                                 inner +
                             i % inner];
    *slot = join(how, x.dtype, *slot, get_number(updates, i % updates.count));
  }
  uint32_t flags = how != OT_COMBINE_SET && random_between(0, 1) ? OT_ANY_ORDER : 0;
  describe_case("%s on axis %d of %s %s, by %d, along %d, flags %x", shape_text(of_indices), axis,
                ot_dtype_name(x.dtype), shape_text(dims), how, is_along, flags);
  destination d = new_destination(x.dtype, dims, any_placement());
  ot_assign(s, d.view, place(x, ROW_MAJOR));
  (is_along ? ot_scatter_along_axis : ot_scatter)(s, d.view, place(indices, any_placement()),
                                                  place(updates, any_placement()), axis, how,
                                                  flags);
  expect_numbers(d.view, x.dtype, dims, expected);
  expect_written(&d, fetch(d.view));
  next_scope();
}

TEST(SMALL, scatter) {
  for (int round = 0; round < rounds(10, 300); round++) {
    shape dims = random_shape(1, 3, rounds(40, 400));
    int axis = (int)random_between(0, dims.rank - 1);
    dims.dims[axis] += !dims.dims[axis];
    check_scatter(dims, axis, random_shape(0, 2, rounds(20, 60)), false,
                  OT_COMBINE_SET + round % 5);
  }
}

TEST(SMALL, scatter_along_axis) {
  for (int round = 0; round < rounds(5, 150); round++) {
    shape dims = random_shape(1, 4, rounds(40, 400)), of_indices = dims;
    int axis = (int)random_between(0, dims.rank - 1);
    for (int i = 0; i < dims.rank; i++)
      of_indices.dims[i] = i == axis              ? random_between(0, 12)
                           : random_between(0, 2) ? dims.dims[i]
                                                  : 1;
    dims.dims[axis] += !dims.dims[axis];
    check_scatter(dims, axis, of_indices, true, OT_COMBINE_SET + round % 5);
  }
}

TEST(NORMAL, many_updates) {
  const int64_t dims[] = {1, 3, 64, 65, 256, 2048, 2049, 40000};
  EACH(dim, dims)
  for (ot_combine how = OT_COMBINE_SET; how <= OT_COMBINE_MIN; how++)
    check_scatter(SHAPE(*dim), 0, SHAPE(random_between(4000, 12000)), false, how);
}

static ot_tensor *f32_list(const float *values, int64_t count) {
  return ot_from_host(s, values, OT_F32, &count, 1);
}

TEST(SMALL, a_sum_is_as_accurate_as_a_running_one) {
  for (int64_t dim = 3; dim <= 30; dim += 27) {
    ot_tensor *x =
        ot_pad(s, f32_list((float[]){-1e8F, 0, -0.0F}, 3), OT_LIST(0, dim - 3), ot_scalar(s, 0));
    ot_scatter(s, x, ot_from_host(s, (int32_t[]){0, 1, 0, 1}, OT_I32, OT_LIST(4)),
               f32_list((float[]){1e8F, 0x1p-140F, 1, 0x1p-141F}, 4), 0, OT_COMBINE_ADD, 0);
    expect_bits(ot_slice(s, x, 0, 0, 3, 1),
                array_of(OT_F32, SHAPE(3), (float[]){1, 0x3p-141F, -0.0F}));
  }
}

TEST(NORMAL, a_sum_has_the_same_bits_on_every_run) {
  array updates = uniform_array(OT_F64, SHAPE(30000), -1, 1),
        indices = random_indices(updates.shape, 50), first;
  for (int run = 0; run < 3; run++) {
    ot_tensor *x = ot_full(s, 0, OT_F64, OT_LIST(50));
    ot_scatter(s, x, place(indices, ROW_MAJOR), place(updates, ROW_MAJOR), 0, OT_COMBINE_ADD, 0);
    if (run)
      expect_bits(x, first);
    first = fetch(x);
  }
}

TEST(SMALL, operands_may_lie_in_the_destination) {
  for (int is_pending = 0; is_pending < 2; is_pending++) {
    ot_tensor *x = ot_from_host(s, (int64_t[]){1, 2, 3, 0}, OT_I64, OT_LIST(4)),
              *before = ot_negative(s, x);
    ot_scatter(s, x, x, is_pending ? ot_abs(s, x) : x, 0, OT_COMBINE_ADD, 0);
    expect_bits(x, array_of(OT_I64, SHAPE(4), (int64_t[]){1, 3, 5, 3}));
    expect_bits(before, array_of(OT_I64, SHAPE(4), (int64_t[]){-1, -2, -3, 0}));
  }
}

TEST(SMALL, a_few_updates_do_not_copy_the_destination) {
  ot_tensor *x = ot_full(s, 1, OT_F32, OT_LIST(20000)),
            *indices = ot_arange_int(s, 0, 3, 1, OT_I32);
  ot_eval(s, &x, 1);
  int64_t before = ot_queue_counter(q, OT_BYTES_MOVED);
  ot_scatter(s, x, indices, ot_take(s, x, indices, 0), 0, OT_COMBINE_ADD, 0);
  assert_in_range(ot_queue_counter(q, OT_BYTES_MOVED) - before, 0, 2000);
  assert_true(ot_item(s, ot_sum(s, x, OT_ALL_AXES, 0)) == 20003);
}

static void expect_fault(ot_tensor *x, const char *words) {
  EXPECT_REFUSED(ot_data(s, x, 0), words);
}

TEST(SMALL, a_bad_index_writes_nothing_and_is_reported) {
  for (int route = 0; route < 4; route++) {
    ot_tensor *memory = ot_retain(ot_full(s, 0, OT_F32, OT_LIST(3)));
    ot_tensor *x = ot_wrap(s, ot_data(s, memory, OT_WRITE), OT_F32, OT_LIST(3), NULL);
    ot_tensor *indices =
        ot_from_host(s, (int64_t[]){1, 3, 3, 3}, OT_I64, OT_LIST(route == 3 ? 2 : 4));
    ot_scatter(s, x, indices, ot_arange(s, 1, 1 + (double)ot_size(indices), 1, OT_F32), 0,
               route ? OT_COMBINE_ADD : OT_COMBINE_SET, route == 1 ? OT_ANY_ORDER : 0);
    expect_fault(x, "ot_scatter was given index 3, outside axis 0 of size 3");
    expect_bits(memory, array_of(OT_F32, SHAPE(3), (float[]){0, 1, 0}));
    ot_release(memory);
  }
  expect_fault(ot_bincount(s, ot_full_int(s, -1, OT_I8, OT_LIST(2)), NULL, 4, 0),
               "ot_bincount was given index -1,");
}

TEST(SMALL, counting_takes_no_memory_but_the_result) {
  enum { BINS = 1024 };
  ot_tensor *indices = place(array_of(OT_I32, SHAPE(3), (int32_t[]){1023, 5, 1023}), ROW_MAJOR);
  ot_queue_trim(q);
  int64_t before = ot_queue_counter(q, OT_BYTES_IN_USE);
  ot_tensor *counts = ot_bincount(s, indices, NULL, BINS, 0);
  assert_int_equal(ot_eval(s, &counts, 1), OT_OK);
  assert_in_range(ot_queue_counter(q, OT_PEAK_BYTES_IN_USE) - before, BINS * 8, BINS * 9);
  int64_t expected[BINS] = {[5] = 1, [1023] = 2};
  expect_bits(counts, array_of(OT_I64, SHAPE(BINS), expected));
}

TEST(SMALL, counts_are_assigned_to_any_view) {
  ot_tensor *indices = place(array_of(OT_I32, SHAPE(3), (int32_t[]){2, 0, 2}), ROW_MAJOR);
  ot_tensor *all =
      place(array_of(OT_I64, SHAPE(6), (int64_t[]){-1, -1, -1, -1, -1, -1}), ROW_MAJOR);
  ot_assign(s, ot_flip(s, ot_slice(s, all, 0, 1, OT_END, 2), OT_ALL_AXES),
            ot_bincount(s, indices, NULL, 3, 0));
  expect_bits(all, array_of(OT_I64, SHAPE(6), (int64_t[]){-1, 2, -1, 0, -1, 1}));
}

TEST(SMALL, bincount) {
  for (int round = 0; round < rounds(4, 40); round++) {
    int64_t bins = random_between(1, 1 << round % 14);
    array indices = zero_array(OT_I32, random_shape(0, 2, rounds(300, 20000)));
    array weights = exact_values(dtype_for(OT_COMBINE_ADD), indices.shape, OT_COMBINE_ADD);
    number *expected = scratch((size_t)bins * sizeof *expected);
    for (int64_t i = 0; i < indices.count; i++) {
      int32_t bin = ((int32_t *)indices.data)[i] = (int32_t)random_between(0, bins - 1);
      expected[bin] =
          round % 2 ? join(OT_COMBINE_ADD, weights.dtype, expected[bin], get_number(weights, i))
                    : expected[bin] + 1;
    }
    describe_case("%s into %lld, by %s", shape_text(indices.shape), (long long)bins,
                  ot_dtype_name(weights.dtype));
    ot_tensor *given = round % 2 ? place(weights, any_placement()) : NULL;
    expect_numbers(ot_bincount(s, place(indices, any_placement()), given, bins,
                               round % 4 == 1 ? OT_ANY_ORDER : 0),
                   given ? ot_dtype_of(ot_sum(s, given, OT_NONE, 0)) : OT_I64, SHAPE(bins),
                   expected);
    next_scope();
  }
}

TEST(SMALL, histogram) {
  const double data[] = {-0.1, 0, 0.1, 0.2, 0.3, 0.30000000000000004, 0.99, 1, 1.01, NAN, INFINITY};
  ot_tensor *x = ot_from_host(s, data, OT_F64, OT_LIST(COUNT(data)));
  expect_bits(ot_histogram(s, x, NULL, 0, 1, 10, 0),
              array_of(OT_I64, SHAPE(10), (int64_t[]){1, 1, 2, 1, 0, 0, 0, 0, 0, 2}));
  x = ot_arange_int(s, -2, 9, 1, OT_I8);
  expect_bits(ot_histogram(s, x, ot_cast(s, x, OT_F32), 0, 6, 2, 0),
              array_of(OT_F32, SHAPE(2), (float[]){3, 18}));
}

static void check_segments(shape dims, int64_t segments, ot_combine how) {
  array x = exact_values(dtype_for(how), dims, how),
        offsets = zero_array(random_between(0, 1) ? OT_I64 : OT_I32, SHAPE(segments + 1));
  int64_t rows = dims.dims[0], width = rows ? x.count / rows : 0,
          at = random_between(0, 1) * random_between(0, rows / 4);
  bool is_mixed = random_between(0, 1), is_extreme = how >= OT_COMBINE_MAX;
  dims.dims[0] = segments;
  array result = zero_array(x.dtype, dims);
  width = segments ? result.count / segments : width;
  number *expected = scratch((size_t)result.count * sizeof *expected);
  if (result.count)
    set_number(result, 0,
               !is_extreme             ? (double)(how == OT_COMBINE_MULTIPLY)
               : how == OT_COMBINE_MIN ? INFINITY
               : x.dtype == OT_BOOL    ? 0
                                       : -INFINITY);
  for (int64_t j = 0; j <= segments; j++) {
    set_number(offsets, j, at);
    int64_t length = !is_mixed ? random_between(0, 2 * rows / (segments + 1) + 1)
                     : random_between(0, segments / 2) ? random_between(0, 3) / 3
                                                       : random_between(0, rows);
    int64_t end = at + length < rows ? at + length : rows;
    for (int64_t c = 0; c < width && j < segments; c++) {
      number total = get_number(result, 0);
      for (int64_t row = at; row < end; row++)
        total = join(how, x.dtype, total, get_number(x, row * width + c));
      expected[j * width + c] = total;
    }
    at = end;
  }
  describe_case("%lld segments of %s %s, by %d", (long long)segments, ot_dtype_name(x.dtype),
                shape_text(x.shape), how);
  ot_tensor *given = place(x, any_placement());
  expect_numbers(ot_segment_reduce(s, given, place(offsets, any_placement()), how),
                 is_extreme ? x.dtype : ot_dtype_of(ot_sum(s, given, OT_NONE, 0)), dims, expected);
  next_scope();
}

TEST(SMALL, segment_reduce) {
  for (int round = 0; round < rounds(8, 200); round++)
    check_segments(random_shape(1, 3, rounds(200, 5000)), random_between(0, 40),
                   OT_COMBINE_ADD + round % 4);
  check_segments(SHAPE(140, 65), 3, OT_COMBINE_ADD);
}

TEST(NORMAL, segments_of_many_tiles) {
  const shape shapes[] = {DIMS(20000),    DIMS(9000, 3), DIMS(700, 64), DIMS(900, 65),
                          DIMS(300, 200), DIMS(3),       DIMS(300000)};
  EACH(dims, shapes)
  for (int round = 0; round < 4; round++)
    check_segments(*dims,
                   round % 2         ? random_between(1, 5)
                   : dims->rank == 1 ? 9000
                                     : 400,
                   OT_COMBINE_ADD + (round + (int)(dims - shapes)) % 4);
}

TEST(SMALL, bad_offsets_are_reported) {
  const int64_t bad[][4] = {
      {0, 3, 2, 4}, {-1, 0, 1, 2}, {0, 1, 2, 5}, {INT64_MAX, INT64_MIN, 0, 0}};
  const char *const words[] = {"within [0, 4], for segment 1", "segment 0", "segment 2",
                               "do not ascend"};
  for (int i = 0; i < COUNT(bad); i++)
    expect_fault(ot_segment_reduce(s, ot_full(s, 1, OT_F32, OT_LIST(4)),
                                   ot_from_host(s, bad[i], OT_I64, OT_LIST(4)), OT_COMBINE_ADD),
                 words[i]);
}

TEST(NORMAL, wild_offsets_write_nothing_out_of_bounds) {
  for (int round = 0; round < 4; round++) {
    array offsets = round % 2 ? random_array(OT_I64, SHAPE(9000))
                              : uniform_array(OT_I64, SHAPE(9000), 0, 20000);
    expect_fault(ot_segment_reduce(s, ot_full(s, 1, OT_F64, OT_LIST(20000, round + 1)),
                                   place(offsets, ROW_MAJOR), OT_COMBINE_ADD),
                 "do not ascend");
  }
}

TEST(SMALL, inputs_fuse) {
  ot_tensor *x = place(uniform_array(OT_F32, SHAPE(1000), 0, 0.99), ROW_MAJOR);
  ot_tensor *bins = ot_cast(s, ot_floor(s, ot_multiply(s, x, ot_scalar(s, 4))), OT_I64);
  ot_tensor *offsets = ot_from_host(s, (int64_t[]){0, 10, 1000}, OT_I64, OT_LIST(3));
  ot_tensor *product =
      ot_multiply(s, x, ot_take(s, x, ot_cast(s, ot_multiply(s, x, ot_scalar(s, 9)), OT_I32), 0));
  int64_t before = ot_queue_counter(q, OT_BYTES_MOVED);
  assert_int_equal(ot_item_int(s, ot_sum(s, ot_bincount(s, bins, NULL, 4, 0), OT_ALL_AXES, 0)),
                   1000);
  assert_in_range(ot_queue_counter(q, OT_BYTES_MOVED) - before, 4000, 4200);
  expect_one_launch(ot_segment_reduce(s, product, offsets, OT_COMBINE_ADD), "segment_reduce");
}

typedef struct {
  ot_tensor *x, *indices;
} deposit;

static ot_status add_ones(ot_scope *step, void *context) {
  const deposit *d = context;
  return ot_scatter(step, d->x, d->indices, ot_scalar(step, 1), 0, OT_COMBINE_ADD, 0);
}

TEST(NORMAL, a_scatter_can_be_recorded) {
  deposit d = {ot_full(s, 0, OT_F64, OT_LIST(2)),
               ot_cast(s, ot_cast(s, ot_arange_int(s, 0, 9000, 1, OT_I32), OT_BOOL), OT_I32)};
  ot_recording *r = ot_record(s, add_ones, &d);
  ot_replay(s, r, 2);
  ot_recording_release(r);
  expect_bits(d.x, array_of(OT_F64, SHAPE(2), (double[]){3, 3 * 8999}));
}

TEST(HUGE, more_than_2_to_the_32_elements) {
  int64_t n = ((int64_t)1 << 32) + 6;
  ot_tensor *parity = ot_bitwise_and(s, ot_arange_int(s, 0, n, 1, OT_I64), ot_scalar_int(s, 1));
  expect_bits(ot_bincount(s, parity, NULL, 3, 0),
              array_of(OT_I64, SHAPE(3), (int64_t[]){n / 2, n / 2, 0}));
  ot_tensor *offsets = ot_from_host(s, (int64_t[]){0, 4, 4, n - 2, n}, OT_I64, OT_LIST(5));
  expect_bits(ot_segment_reduce(s, ot_full(s, 1, OT_I64, OT_LIST(n)), offsets, OT_COMBINE_ADD),
              array_of(OT_I64, SHAPE(4), (int64_t[]){4, 0, n - 6, 2}));
  ot_tensor *x = ot_full(s, 0, OT_U8, OT_LIST(n));
  ot_scatter(s, x, ot_full_int(s, -1, OT_I64, OT_LIST(3)), ot_scalar_int(s, 2), 0, OT_COMBINE_ADD,
             0);
  assert_int_equal(ot_item_int(s, ot_chip(s, x, 0, n - 1)), 6);
}

TEST(SMALL, refusals) {
#define ZEROS(dtype, ...) ot_full(s, 0, dtype, OT_LIST(__VA_ARGS__))
  EXPECT_REFUSED(
      ot_scatter(s, ZEROS(OT_F32, 3), ZEROS(OT_F32, 2), ZEROS(OT_F32, 2), 0, OT_COMBINE_SET, 0),
      "the indices are f32");
  EXPECT_REFUSED(
      ot_scatter(s, ZEROS(OT_F32, 3), ZEROS(OT_I8, 2), ZEROS(OT_F64, 2), 0, OT_COMBINE_SET, 0),
      "updates is f64");
  EXPECT_REFUSED(
      ot_scatter(s, ZEROS(OT_F32, 3), ZEROS(OT_I8, 2), ZEROS(OT_F32, 3), 0, OT_COMBINE_SET, 0),
      "do not broadcast to (2)");
  EXPECT_REFUSED(
      ot_scatter(s, ZEROS(OT_F32, 0), ZEROS(OT_I8, 2), ZEROS(OT_F32, 2), 0, OT_COMBINE_SET, 0),
      "is empty");
  EXPECT_REFUSED(
      ot_scatter(s, ZEROS(OT_C64, 3), ZEROS(OT_I8, 2), ZEROS(OT_C64, 2), 0, OT_COMBINE_MAX, 0),
      "does not take c64");
  EXPECT_REFUSED(ot_scatter(s, ZEROS(OT_F32, 3), ZEROS(OT_I8, 2), ZEROS(OT_F32, 2), 0, 0, 0),
                 "0 is not a way");
  EXPECT_REFUSED(ot_scatter_along_axis(s, ZEROS(OT_F32, 3, 2), ZEROS(OT_I8, 2), ZEROS(OT_F32, 1), 0,
                                       OT_COMBINE_ADD, 0),
                 "the rank");
  EXPECT_REFUSED(ot_scatter_along_axis(s, ZEROS(OT_F32, 3, 1), ZEROS(OT_I8, 2, 2), ZEROS(OT_F32, 1),
                                       0, OT_COMBINE_ADD, 0),
                 "do not fit");
  EXPECT_REFUSED(ot_bincount(s, ZEROS(OT_I8, 2), NULL, -1, 0), "-1 bins");
  EXPECT_REFUSED(ot_histogram(s, ZEROS(OT_F32, 2), NULL, 1, 1, 3, 0), "must ascend");
  EXPECT_REFUSED(ot_segment_reduce(s, ZEROS(OT_F32, 2), ZEROS(OT_I8, 0), OT_COMBINE_ADD),
                 "at least one");
  EXPECT_REFUSED(ot_segment_reduce(s, ZEROS(OT_F32, 2), ZEROS(OT_I8, 2), OT_COMBINE_SET),
                 "OT_COMBINE_SET");
}
