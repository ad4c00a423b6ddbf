/* take, take_along_axis and inflate, and errors that the device finds. */
#include "harness/number.h"

#include <string.h>

static array random_indices(shape dims, int64_t dim) {
  array indices = zero_array((ot_dtype)random_between(OT_I8, OT_U64), dims);
  for (int64_t i = 0; i < indices.count; i++)
    set_number(indices, i, random_between(-dim, dim - 1));
  return indices;
}

static void expect_taken(ot_tensor *found, array expected) {
  if (random_between(0, 1)) {
    destination d = new_destination(expected.dtype, expected.shape, any_placement());
    ot_assign(s, d.view, found);
    expect_written(&d, expected);
  }
  expect_bits(found, expected);
  next_scope();
}

TEST(SMALL, take) {
  for (int round = 0; round < rounds(10, 200); round++) {
    array x = random_array(dtypes_by_size[round % 5], random_shape(1, 4, rounds(100, 3000)));
    int axis = (int)random_between(0, x.shape.rank - 1);
    int64_t dim = x.shape.dims[axis], inner = 1;
    array indices = random_indices(dim ? random_shape(0, 2, 30) : SHAPE(0), dim);
    shape dims = {0};
    for (int i = 0; i < x.shape.rank; i++) {
      for (int j = 0; j < (i == axis ? indices.shape.rank : 1); j++)
        dims.dims[dims.rank++] = i == axis ? indices.shape.dims[j] : x.shape.dims[i];
      inner *= i > axis ? x.shape.dims[i] : 1;
    }
    array expected = zero_array(x.dtype, dims);
    for (int64_t i = 0; i < expected.count; i++) {
      int64_t line =
          i / inner / indices.count * dim + index_at(indices, i / inner % indices.count, dim);
      memcpy(element_at(expected, i), element_at(x, line * inner + i % inner), x.size);
    }
    describe_case("%s on axis %d of %s", shape_text(indices.shape), axis, shape_text(x.shape));
    expect_taken(ot_take(s, place(x, any_placement()), place(indices, any_placement()),
                         axis - round % 2 * x.shape.rank),
                 expected);
  }
}

TEST(SMALL, take_along_axis) {
  for (int round = 0; round < rounds(10, 200); round++) {
    shape dims = random_shape(1, 4, rounds(100, 3000)), of_x = dims, of_indices = dims;
    int axis = (int)random_between(0, dims.rank - 1);
    for (int i = 0; i < dims.rank; i++)
      if (i != axis && !random_between(0, 2))
        (random_between(0, 1) ? &of_x : &of_indices)->dims[i] = 1;
    int64_t dim = of_x.dims[axis] = random_between(1, 20);
    array x = random_array(dtypes_by_size[round % 5], of_x),
          indices = random_indices(of_indices, dim);
    array expected = zero_array(x.dtype, dims);
    for (int64_t i = 0, in_x[OT_MAX_RANK], in_indices[OT_MAX_RANK]; i < expected.count; i++) {
      unravel(dims, i, in_x);
      for (int a = 0; a < dims.rank; a++) {
        in_indices[a] = in_x[a] % of_indices.dims[a];
        in_x[a] %= of_x.dims[a];
      }
      in_x[axis] = index_at(indices, ravel(of_indices, in_indices), dim);
      memcpy(element_at(expected, i), element_at(x, ravel(of_x, in_x)), x.size);
    }
    describe_case("%s on axis %d of %s", shape_text(of_indices), axis, shape_text(of_x));
    expect_taken(
        ot_take_along_axis(s, place(x, any_placement()), place(indices, any_placement()), axis),
        expected);
  }
}

TEST(SMALL, inflate) {
  for (int round = 0; round < rounds(5, 100); round++) {
    array x = random_array(dtypes_by_size[round % 5], random_shape(0, 4, rounds(50, 1000)));
    shape dims = x.shape;
    int64_t strides[OT_MAX_RANK], index[OT_MAX_RANK];
    for (int axis = 0; axis < dims.rank; axis++) {
      strides[axis] = random_between(1, 3);
      dims.dims[axis] += dims.dims[axis] ? (dims.dims[axis] - 1) * (strides[axis] - 1) : 0;
    }
    array expected = zero_array(x.dtype, dims);
    for (int64_t i = 0; i < x.count; i++) {
      unravel(x.shape, i, index);
      for (int axis = 0; axis < dims.rank; axis++)
        index[axis] *= strides[axis];
      memcpy(element_at(expected, ravel(dims, index)), element_at(x, i), x.size);
    }
    expect_taken(ot_inflate(s, place(x, any_placement()), strides, dims.rank), expected);
  }
}

/* From 10, 11, 12, 13. */
static ot_tensor *take_one(int64_t index) {
  return ot_take(s, ot_arange_int(s, 10, 14, 1, OT_I32), ot_scalar_int(s, index), 0);
}

static int32_t value_of(ot_tensor *x) { return *(int32_t *)fetch(x).data; }

/* From a scope of its own, so that the test's stays usable. */
static void expect_fault(ot_tensor *x, const char *words) {
  ot_scope *own = s;
  s = ot_scope_open(q);
  EXPECT_REFUSED(ot_to_host(s, x, scratch(64), ot_size(x) * ot_dtype_size(ot_dtype_of(x))), words);
  EXPECT_REFUSED(ot_data(s, x, 0), words);
  EXPECT_REFUSED(ot_format(s, x), words);
  ot_scope_close(s);
  s = own;
}

TEST(SMALL, a_bad_index_is_reported_by_each_read) {
  expect_fault(take_one(4), "ot_take was given index 4, outside axis 0 of size 4");
  expect_fault(take_one(-5), "index -5,");
  expect_fault(take_one(INT64_MIN), "index -9223372036854775808,");
  ot_tensor *huge = ot_cast(s, ot_full_int(s, -1, OT_I64, OT_LIST(1)), OT_U64);
  expect_fault(ot_take_along_axis(s, ot_full(s, 0, OT_F32, OT_LIST(4)), huge, 0),
               "ot_take_along_axis was given index 18446744073709551615,");
  assert_int_equal(value_of(take_one(-4)), 10);
}

TEST(SMALL, a_fault_reaches_what_is_made_from_it_and_nothing_else) {
  ot_tensor *before = take_one(0), *bad = take_one(7), *after = take_one(3);
  ot_tensor *good = ot_add(s, before, after),
            *row = ot_pack(s, OT_TENSORS(ot_negative(s, bad), good), 0);
  ot_tensor *sum = ot_sum(s, ot_abs(s, row), OT_ALL_AXES, 0),
            *dot = ot_add(s, ot_matmul(s, row, row, NULL), good);
  assert_int_equal(ot_eval(s, OT_TENSORS(before, bad, after, sum, dot)), OT_OK);
  assert_int_equal(value_of(good), 23);
  expect_fault(sum, "index 7");
  expect_fault(dot, "index 7");
  expect_fault(ot_copy(s, bad), "index 7");
  assert_int_equal(value_of(ot_add(s, good, take_one(1))), 34);
}

TEST(SMALL, a_fault_follows_an_assignment_until_it_is_overwritten) {
  ot_tensor *x = ot_arange_int(s, 0, 2, 1, OT_I32);
  assert_int_equal(ot_assign(s, ot_chip(s, x, 0, 0), take_one(9)), OT_OK);
  ot_assign(s, ot_chip(s, x, 0, 1), ot_scalar_int(s, 0));
  ot_assign(s, x, ot_negative(s, x));
  expect_fault(x, "index 9");
  ot_assign(s, x, take_one(1));
  assert_int_equal(value_of(x), 11);
  ot_scope *own = s;
  void *memory = ot_data(s, x, OT_WRITE);
  s = ot_scope_open(q);
  ot_assign(s, ot_wrap(s, memory, OT_I32, OT_NONE, NULL), take_one(8));
  assert_int_equal(ot_scope_close(s), OT_BAD_ARGUMENT);
  s = own;
}

TEST(SMALL, a_wait_reports_an_unread_fault_once) {
  ot_eval(s, OT_TENSORS(take_one(5), take_one(2)));
  next_scope();
  assert_int_equal(value_of(take_one(2)), 12);
  assert_int_equal(ot_queue_wait(q), OT_BAD_ARGUMENT);
  assert_non_null(strstr(ot_queue_message(q), "index 5"));
  assert_int_equal(ot_queue_wait(q), OT_OK);
}

TEST(NORMAL, more_deferred_errors_than_there_are_slots) {
  ot_tensor *results[300];
  for (int i = 0; i < COUNT(results); i++) {
    results[i] = take_one(i % 2 ? 100 + i : 1);
    ot_eval(s, &results[i], 1);
  }
  for (int i = 0; i < COUNT(results); i += 2) {
    assert_int_equal(value_of(results[i]), 11);
    char words[] = {
        'x', ' ', (char)('1' + i / 100), (char)('0' + i / 10 % 10), (char)('1' + i % 10), '\0'};
    expect_fault(results[i + 1], words);
  }
}

#define I32(...) ot_full_int(s, 0, OT_I32, OT_LIST(__VA_ARGS__))

TEST(SMALL, refusals) {
  EXPECT_REFUSED(ot_take(s, I32(3), ot_scalar(s, 1), 0), "the indices are f64");
  EXPECT_REFUSED(ot_take(s, I32(3), NULL, 0), "indices is NULL");
  EXPECT_REFUSED(ot_take(s, I32(3), I32(1), 1), "axis 1 is outside");
  EXPECT_REFUSED(ot_take(s, I32(0, 2), I32(1), 0), "axis 0 of shape (0, 2) is empty");
  EXPECT_REFUSED(ot_take_along_axis(s, I32(3, 2), I32(3), 0), "do not fit");
  EXPECT_REFUSED(ot_take_along_axis(s, I32(3, 2), I32(3, 3), 0), "do not fit");
  EXPECT_REFUSED(ot_inflate(s, I32(3), OT_LIST(0)), "stride 0 is 0");
  EXPECT_REFUSED(ot_inflate(s, I32(3), OT_LIST(INT64_MAX)), "too large");
  EXPECT_REFUSED(ot_inflate(s, I32(3), OT_LIST(1, 1)), "2 strides were given for rank 1");
}
