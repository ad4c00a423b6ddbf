/* nonzero, compress, assignment under a mask, repeat, and padding with a tensor's own elements. */
#include "harness/number.h"

#include <math.h>
#include <string.h>

static array random_mask(shape dims) {
  array mask = zero_array(OT_BOOL, dims);
  int64_t percent = (int64_t[]){0, 2, 50, 98, 100}[random_between(0, 4)];
  for (int64_t i = 0; i < mask.count; i++)
    mask.data[i] = (char)(random_between(0, 99) < percent);
  return mask;
}

static shape any_shape(int round) {
  return random_shape(0, 4, round % 10 == 9 ? 40000 : rounds(100, 1000));
}

TEST(SMALL, nonzero) {
  for (int round = 0; round < rounds(4, 80); round++) {
    array mask = random_mask(any_shape(round)),
          x = round % 2 ? mask : zero_array(OT_F32, mask.shape);
    int64_t rank = x.shape.rank, count = 0, *indices = scratch((size_t)(x.count * rank) * 8);
    for (int64_t i = 0; i < x.count; i++) {
      if (x.dtype == OT_F32)
        set_number(x, i, !mask.data[i] ? -0.0 : i % 2 ? NAN : 1e-40);
      if (mask.data[i])
        unravel(x.shape, i, indices + rank * count++);
    }
    describe_case("%s", shape_text(x.shape));
    expect_bits(ot_nonzero(s, place(x, any_placement())),
                array_of(OT_I64, SHAPE(count, rank), indices));
    next_scope();
  }
}

TEST(SMALL, compress_and_its_inverse) {
  for (int round = 0; round < rounds(4, 80); round++) {
    array x = random_array(dtypes_by_size[round % 5], any_shape(round));
    shape first = x.shape, chosen = {1, {0}};
    first.rank = (int)random_between(0, x.shape.rank);
    array mask = random_mask(first);
    for (int64_t i = 0; i < mask.count; i++)
      chosen.dims[0] += mask.data[i];
    for (int axis = first.rank; axis < x.shape.rank; axis++)
      chosen.dims[chosen.rank++] = x.shape.dims[axis];
    shape of_source = chosen;
    of_source.dims[0] = round % 3 ? chosen.dims[0] : 1;
    array kept = zero_array(x.dtype, chosen), source = random_array(x.dtype, of_source),
          after = array_of(x.dtype, x.shape, x.data);
    for (int64_t i = 0, at = 0; i < x.count; i++)
      if (mask.data[i / (x.count / mask.count)]) {
        memcpy(element_at(kept, at), element_at(x, i), x.size);
        memcpy(element_at(after, i), element_at(source, at++ % source.count), x.size);
      }
    describe_case("%s by %s", shape_text(x.shape), shape_text(first));
    destination d = new_destination(x.dtype, x.shape, any_placement());
    ot_assign(s, d.view, place(x, ROW_MAJOR));
    ot_tensor *selected = ot_compress(s, d.view, place(mask, any_placement()));
    ot_assign_masked(s, d.view, place(mask, any_placement()), place(source, any_placement()));
    expect_bits(selected, kept);
    expect_written(&d, after);
    next_scope();
  }
}

TEST(HUGE, a_mask_of_more_than_2_to_the_32) {
  int64_t n = ((int64_t)1 << 32) + 77, step = 1000003;
  ot_tensor *places = ot_arange_int(s, 0, n, 1, OT_I64);
  ot_tensor *mask = ot_equal(s, ot_remainder(s, places, ot_scalar_int(s, step)),
                             ot_scalar_int(s, (n - 1) % step));
  array expected = fetch(ot_arange_int(s, (n - 1) % step, n, step, OT_I64));
  expect_bits(ot_compress(s, places, mask), expected);
  expect_bits(ot_chip(s, ot_nonzero(s, mask), 1, 0), expected);
}

/* Element i of the axis is sources[i] of `x`. */
static array gather_on_host(array x, int axis, const int64_t *sources, int64_t count) {
  shape dims = x.shape;
  dims.dims[axis] = count;
  array result = zero_array(x.dtype, dims);
  for (int64_t i = 0, index[OT_MAX_RANK]; i < result.count; i++) {
    unravel(dims, i, index);
    index[axis] = sources[index[axis]];
    memcpy(element_at(result, i), element_at(x, ravel(x.shape, index)), x.size);
  }
  return result;
}

TEST(SMALL, repeat) {
  for (int round = 0; round < rounds(3, 45); round++) {
    array x = random_array(dtypes_by_size[round % 5], random_shape(1, 3, rounds(40, 1000)));
    int axis = (int)random_between(0, x.shape.rank - 1);
    int64_t dim = x.shape.dims[axis], times = random_between(0, 3), count = 0,
            *sources = scratch((size_t)dim * 3 * 8);
    array repeats = zero_array((ot_dtype)random_between(OT_I8, OT_U64), SHAPE(dim));
    for (int64_t i = 0; i < dim; i++) {
      int64_t own = round % 3 ? times : random_between(0, 3);
      set_number(repeats, i, own);
      while (own--)
        sources[count++] = i;
    }
    describe_case("axis %d of %s", axis, shape_text(x.shape));
    ot_tensor *given = round % 3 == 1 ? ot_scalar_int(s, times)
                       : round % 3    ? ot_full_int(s, times, OT_I32, OT_LIST(1))
                                      : place(repeats, any_placement());
    expect_bits(ot_repeat(s, place(x, any_placement()), given, axis),
                gather_on_host(x, axis, sources, count));
    next_scope();
  }
}

static int64_t source_of(ot_pad_mode mode, int64_t i, int64_t dim) {
  while (i < 0 || i >= dim)
    i = dim == 1                 ? 0
        : mode == OT_PAD_EDGE    ? (i < 0 ? 0 : dim - 1)
        : mode == OT_PAD_REFLECT ? (i < 0 ? -i : 2 * dim - 2 - i)
                                 : i + (i < 0 ? dim : -dim);
  return i;
}

TEST(SMALL, pad_with_own_elements) {
  for (int round = 0; round < rounds(6, 120); round++) {
    array x = random_array(dtypes_by_size[round % 5],
                           random_shape(0, rounds(2, 6), rounds(30, 200))),
          expected = x;
    ot_pad_mode mode = OT_PAD_EDGE + round % 3;
    int64_t widths[2 * OT_MAX_RANK] = {0}, sources[256];
    for (int axis = 0; axis < x.shape.rank && x.count; axis++) {
      int64_t *own = &widths[(size_t)2 * axis], dim = x.shape.dims[axis],
              most = x.shape.rank > 2 ? 2 : 20;
      own[0] = random_between(0, most);
      own[1] = random_between(0, most);
      for (int64_t i = 0; i < dim + own[0] + own[1]; i++)
        sources[i] = source_of(mode, i - own[0], dim);
      expected = gather_on_host(expected, axis, sources, dim + own[0] + own[1]);
    }
    describe_case("%s to %s in mode %d", shape_text(x.shape), shape_text(expected.shape), mode);
    ot_tensor *padded =
        ot_pad_with(s, place(x, any_placement()), widths, (int64_t)2 * x.shape.rank, mode);
    expect_bits(round % 2 ? padded
                          : ot_flip(s, ot_copy(s, ot_flip(s, padded, OT_ALL_AXES)), OT_ALL_AXES),
                expected);
    next_scope();
  }
}

TEST(SMALL, a_stencil_reads_through_its_padding) {
  ot_tensor *x = ot_from_host(s, (float[]){1, 2, 4, 8}, OT_F32, OT_LIST(4));
  ot_tensor *padded = ot_pad_with(s, x, OT_LIST(1, 1), OT_PAD_REFLECT);
  ot_tensor *sums = ot_add(s, ot_slice(s, padded, 0, 0, 4, 1), ot_slice(s, padded, 0, 2, 6, 1));
  expect_one_launch(sums, "map");
  expect_bits(sums, array_of(OT_F32, SHAPE(4), (float[]){4, 5, 10, 8}));
}

TEST(SMALL, refusals) {
#define FULL(value, dtype, ...) ot_full_int(s, value, dtype, OT_LIST(__VA_ARGS__))
  EXPECT_REFUSED(ot_compress(s, FULL(0, OT_F32, 3), FULL(0, OT_I8, 3)), "the mask is i8");
  EXPECT_REFUSED(ot_compress(s, FULL(0, OT_F32, 3), FULL(0, OT_BOOL, 3, 1)), "first dims");
  EXPECT_REFUSED(ot_assign_masked(s, FULL(0, OT_F32, 3), FULL(1, OT_BOOL, 3), FULL(0, OT_F32, 2)),
                 "ot_assign_masked: updates of shape (2) do not broadcast to (3)");
  EXPECT_REFUSED(ot_repeat(s, FULL(0, OT_F32, 3), FULL(-1, OT_I32, 3), 0), "-1, which is negative");
  EXPECT_REFUSED(ot_repeat(s, FULL(0, OT_F32, 3), FULL(1, OT_I32, 2), 0), "do not fit");
  EXPECT_REFUSED(ot_repeat(s, FULL(0, OT_F32, 3), FULL(INT64_MAX, OT_I64, 3), 0), "too many");
  EXPECT_REFUSED(ot_repeat(s, FULL(0, OT_F32, 3), ot_scalar_int(s, INT64_MAX), 0), "too many");
  EXPECT_REFUSED(ot_pad_with(s, FULL(0, OT_F32, 0), OT_LIST(1, 0), OT_PAD_EDGE), "axis 0 is empty");
  EXPECT_REFUSED(ot_pad_with(s, FULL(0, OT_F32, 2), OT_LIST(1, 0), 0), "0 is not a mode");
}
