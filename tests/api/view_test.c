/* Views, copies, tile, pad and roll, against index arithmetic on the host. */
#include "harness/array.h"
#include "harness/tuned.h"

#include <string.h>

/* A tensor, and the array that it should equal. */
typedef struct {
  ot_tensor *x;
  array a;
} pair;

/* Sets `result` to an array of shape `dims` whose element at index `to` is the one of `source` at
   the index that the statements leave in `from`, which starts as a copy of `to`. */
#define GATHER(result, source, dims, ...)                                                          \
  do {                                                                                             \
    array gathered = zero_array((source).dtype, dims);                                             \
    for (int64_t i = 0; i < gathered.count; i++) {                                                 \
      int64_t to[OT_MAX_RANK + 1] = {0}, from[OT_MAX_RANK + 1];                                    \
      unravel(dims, i, to);                                                                        \
      memcpy(from, to, sizeof to);                                                                 \
      __VA_ARGS__;                                                                                 \
      memcpy(element_at(gathered, i), element_at(source, ravel((source).shape, from)),             \
             gathered.size);                                                                       \
    }                                                                                              \
    (result) = gathered;                                                                           \
  } while (0)

static pair random_pair(ot_dtype dtype, shape dims, placement how) {
  array a = random_array(dtype, dims);
  return (pair){place(a, how), a};
}

static int any_axis(pair p) { return (int)random_between(0, p.a.shape.rank - 1); }

static shape without_axis(shape dims, int axis) {
  for (dims.rank--; axis < dims.rank; axis++)
    dims.dims[axis] = dims.dims[axis + 1];
  return dims;
}

static pair permuted(pair p, const int64_t *axes) {
  shape dims = p.a.shape;
  for (int k = 0; k < dims.rank; k++)
    dims.dims[k] = p.a.shape.dims[axes[k]];
  GATHER(p.a, p.a, dims, for (int k = 0; k < dims.rank; k++) from[axes[k]] = to[k]);
  return (pair){ot_permute_dims(s, p.x, axes, dims.rank), p.a};
}

static pair permute(pair p) {
  int64_t axes[OT_MAX_RANK] = {0};
  for (int k = 0; k < p.a.shape.rank; k++) {
    int64_t other = random_between(0, k);
    axes[k] = axes[other];
    axes[other] = k;
  }
  return permuted(p, axes);
}

static pair flip(pair p) {
  int axis = any_axis(p);
  shape dims = p.a.shape;
  GATHER(p.a, p.a, dims, from[axis] = dims.dims[axis] - 1 - to[axis]);
  return (pair){ot_flip(s, p.x, OT_LIST(axis - dims.rank)), p.a};
}

static pair slice(pair p) {
  int axis = any_axis(p);
  shape dims = p.a.shape;
  int64_t n = dims.dims[axis], step = random_between(1, 3), start = random_between(0, n / 3);
  int64_t stop = n - random_between(0, n / 3);
  dims.dims[axis] = (stop - start + step - 1) / step;
  GATHER(p.a, p.a, dims, from[axis] = start + step * to[axis]);
  return (pair){ot_slice(s, p.x, axis, start, stop, step), p.a};
}

static pair chip(pair p) {
  int axis = any_axis(p);
  if (p.a.shape.rank < 2 || !p.a.shape.dims[axis])
    return p;
  int64_t index = random_between(0, p.a.shape.dims[axis] - 1);
  ot_tensor *x = ot_chip(s, p.x, axis, index - random_between(0, 1) * p.a.shape.dims[axis]);
  shape dims = without_axis(p.a.shape, axis);
  GATHER(p.a, p.a, dims, from[axis] = index;
         for (int k = axis; k < dims.rank; k++) from[k + 1] = to[k]);
  return (pair){x, p.a};
}

static pair diagonal(pair p) {
  shape dims = p.a.shape;
  if (dims.rank < 2)
    return p;
  int64_t offset = random_between(-2, 2), length = 0, last = dims.rank - 1;
  int64_t row = offset < 0 ? -offset : 0, column = offset > 0 ? offset : 0;
  while (row + length < dims.dims[last] && column + length < dims.dims[0])
    length++;
  dims = without_axis(dims, 0);
  dims.dims[last - 1] = length;
  GATHER(p.a, p.a, dims, memcpy(from + 1, to, last * sizeof *to); from[last] = row + to[last - 1];
         from[0] = column + to[last - 1]);
  return (pair){ot_diagonal(s, p.x, offset, -1, 0), p.a};
}

static pair reshape(pair p) {
  shape dims = {(int)random_between(1, 4), {0}};
  int64_t left = p.a.count;
  for (int k = 1; k < dims.rank; k++) {
    for (dims.dims[k] = random_between(1, 24); left % dims.dims[k];)
      dims.dims[k]--;
    left /= dims.dims[k];
  }
  dims.dims[0] = -1;
  p.x = ot_reshape(s, p.x, dims.dims, dims.rank);
  dims.dims[0] = left;
  p.a.shape = dims;
  return p;
}

static pair broadcast(pair p) {
  int axis = (int)random_between(0, p.a.shape.rank);
  shape dims = p.a.shape;
  memmove(dims.dims + axis + 1, dims.dims + axis, (dims.rank++ - axis) * sizeof *dims.dims);
  dims.dims[axis] = 1;
  p.a.shape = dims;
  dims.dims[axis] = random_between(1, 3);
  GATHER(p.a, p.a, dims, from[axis] = 0);
  return (pair){ot_broadcast_to(s, ot_expand_dims(s, p.x, axis), dims.dims, dims.rank), p.a};
}

static pair tile(pair p) {
  shape dims = p.a.shape;
  int64_t repetitions[OT_MAX_RANK] = {0};
  for (int k = 0; k < dims.rank; k++)
    dims.dims[k] *= repetitions[k] = random_between(0, 2) ? 1 : random_between(2, 3);
  GATHER(p.a, p.a, dims, for (int k = 0; k < dims.rank; k++) from[k] %= p.a.shape.dims[k]);
  return (pair){ot_tile(s, p.x, repetitions, dims.rank), p.a};
}

static pair roll(pair p) {
  shape dims = p.a.shape;
  int64_t axes[] = {any_axis(p), any_axis(p)};
  int64_t shifts[] = {random_between(-99, 99), random_between(-3, 3)};
  GATHER(
      p.a, p.a, dims, for (int k = 0; k < 2; k++) {
        int64_t n = dims.dims[axes[k]];
        from[axes[k]] = (from[axes[k]] - shifts[k] + 100 * n) % n;
      });
  return (pair){ot_roll(s, p.x, shifts, 2, axes, 2), p.a};
}

static pair pad(pair p) {
  shape dims = p.a.shape;
  int64_t widths[2 * OT_MAX_RANK] = {0}, index[OT_MAX_RANK] = {0};
  for (int k = 0; k < 2 * dims.rank; k++)
    dims.dims[k / 2] += widths[k] = random_between(0, 1) * random_between(0, 2);
  pair value = random_pair(p.a.dtype, (shape){0}, OFFSET);
  array padded;
  GATHER(padded, value.a, dims, (void)from);
  for (int64_t i = 0; i < p.a.count; i++) {
    unravel(p.a.shape, i, index);
    for (int64_t k = 0; k < dims.rank; k++)
      index[k] += widths[2 * k];
    memcpy(element_at(padded, ravel(dims, index)), element_at(p.a, i), padded.size);
  }
  return (pair){ot_pad(s, p.x, widths, (int64_t)2 * dims.rank, value.x), padded};
}

static pair copy(pair p) { return (pair){ot_copy(s, p.x), p.a}; }

/* Not a plain copy, so that the views after it go through the elementwise machine. */
static pair change_sign(pair p) {
  if (p.a.dtype < OT_I8 || p.a.dtype > OT_U64)
    return p;
  p.a.dtype += p.a.dtype < OT_U8 ? OT_U8 - OT_I8 : OT_I8 - OT_U8;
  return (pair){ot_cast(s, p.x, p.a.dtype), p.a};
}

TEST(SMALL, random_chains_of_views_and_moves) {
  pair (*const steps[])(pair) = {permute, permute,   flip, slice, chip, diagonal,    reshape,
                                 copy,    broadcast, tile, roll,  pad,  change_sign, change_sign};
  for (int round = 0; round < rounds(25, 1500); round++) {
    int64_t limit = rounds(500, 20000);
    pair p = random_pair((ot_dtype)random_between(OT_BOOL, OT_C128), random_shape(1, 5, limit),
                         any_placement());
    describe_case("round %d, from %s", round, shape_text(p.a.shape));
    for (int64_t left = random_between(1, 5); left && p.a.count <= limit; left--)
      p = steps[random_between(0, COUNT(steps) - 1)](p);
    if (round % 2) {
      expect_bits(p.x, p.a);
    } else {
      destination d = new_destination(p.a.dtype, p.a.shape, any_placement());
      ot_assign(s, d.view, p.x);
      expect_written(&d, p.a);
    }
    next_scope();
  }
}

TEST(SMALL, transpositions_choose_their_kernel) {
  const struct {
    ot_dtype dtype;
    shape dims;
    int64_t axes[4];
    const char *kernel;
  } table[] = {
      {OT_F32, DIMS(70, 68), {1, 0}, "interleave_to_whole_4"},
      {OT_F16, DIMS(131, 129), {1, 0}, "interleave_to_whole_2"},
      {OT_U8, DIMS(2, 9, 8, 48), {0, 3, 1, 2}, "interleave_to_pieces_1"},
      {OT_U8, DIMS(3, 1001), {1, 0}, "interleave_to_whole_1"},
      {OT_F16, DIMS(1001, 3), {1, 0}, "interleave_to_pieces_2"},
      {OT_F32, DIMS(65, 63), {1, 0}, "interleave_to_pieces_4"},
      {OT_F32, DIMS(65, 64), {1, 0}, "interleave_to_whole_4"},
      {OT_C128, DIMS(19, 21), {1, 0}, "interleave_to_whole_4"},
      {OT_U8, DIMS(2, tuned().copy.min_interleaved_bytes / 2), {1, 0}, "interleave"},
      {OT_U8, DIMS(2, tuned().copy.min_interleaved_bytes / 2 - 1), {1, 0}, "map"},
      {OT_U8, DIMS(5, 6, MAX_INTERLEAVED_RUN), {1, 0, 2}, "interleave"},
      {OT_U8, DIMS(5, 6, MAX_INTERLEAVED_RUN + 1), {1, 0, 2}, "strided"},
      {OT_U8, DIMS(3, 4, 15), {1, 0, 2}, "map"},
      {OT_U8, DIMS(3, 4, 16), {1, 0, 2}, "strided"},
  };
  EACH(row, table) {
    describe_case("%s", shape_text(row->dims));
    pair p = copy(permuted(random_pair(row->dtype, row->dims, ROW_MAJOR), row->axes));
    expect_one_launch(p.x, row->kernel);
    expect_bits(p.x, p.a);
  }
}

TEST(NORMAL, random_large_transpositions) {
  for (int round = 0; round < 150; round++) {
    shape dims = random_shape(2, 4, 150000);
    describe_case("round %d, from %s", round, shape_text(dims));
    pair p = permute(random_pair(dtypes_by_size[round % 5], dims, round % 3 ? ROW_MAJOR : PITCHED));
    destination d = new_destination(p.a.dtype, p.a.shape, round % 4 ? ROW_MAJOR : OFFSET);
    ot_assign(s, d.view, p.x);
    expect_written(&d, p.a);
    next_scope();
  }
}

TEST(SMALL, short_rows_go_through_tiles) {
  for (int size = 0; size < COUNT(dtypes_by_size); size++, next_scope()) {
    describe_case("%s", ot_dtype_name(dtypes_by_size[size]));
    pair p = random_pair(dtypes_by_size[size], SHAPE(1201 >> size, 5, 3), ROW_MAJOR), flipped = p,
         rolled = p;
    shape dims = p.a.shape;
    GATHER(flipped.a, p.a, dims, from[0] = dims.dims[0] - 1 - to[0]; from[2] = 2 - to[2]);
    flipped.x = ot_copy(s, ot_flip(s, p.x, OT_LIST(0, 2)));
    GATHER(rolled.a, p.a, dims, from[1] = (to[1] + 3) % 5; from[2] = (to[2] + 1) % 3);
    rolled.x = ot_roll(s, p.x, OT_LIST(2, -1), OT_LIST(1, 2));
    pair padded = {ot_pad(s, p.x, OT_LIST(0, 0, 0, 0, 1, 2),
                          ot_chip(s, ot_reshape(s, p.x, OT_LIST(-1)), 0, 0)),
                   p.a};
    dims.dims[2] += 3;
    GATHER(padded.a, p.a, dims, if (--from[2] < 0 || from[2] > 2) memset(from, 0, sizeof from));
    const pair results[] = {copy(permuted(p, (int64_t[]){0, 2, 1})), flipped, rolled, padded};
    EACH(result, results) {
      expect_one_launch(result->x, "rearrange");
      expect_bits(result->x, result->a);
    }
  }
}

TEST(NORMAL, random_large_moves_of_short_axes) {
  pair (*const steps[])(pair) = {permute, flip, flip, tile, roll, pad, slice, broadcast};
  for (int round = 0; round < 400; round++, next_scope()) {
    shape dims = {(int)random_between(2, 6), {0}};
    int64_t count = 1, longest = random_between(0, dims.rank - 1);
    for (int k = 0; k < dims.rank; k++)
      count *= dims.dims[k] = random_between(1, k % 2 ? 6 : 12);
    dims.dims[longest] *= 20000 / count + 1;
    describe_case("round %d, from %s", round, shape_text(dims));
    pair p = random_pair(dtypes_by_size[round % 5], dims, round % 3 ? ROW_MAJOR : any_placement());
    for (int64_t left = random_between(1, 2); left; left--)
      p = steps[random_between(0, COUNT(steps) - 1)](p);
    destination d = new_destination(p.a.dtype, p.a.shape, round % 4 ? ROW_MAJOR : any_placement());
    ot_assign(s, d.view, p.x);
    expect_written(&d, p.a);
  }
}

TEST(NORMAL, the_highest_rank) {
  shape dims = {OT_MAX_RANK, {2, 1, 2, 2, 1, 2, 3, 1, 2, 2, 1, 2, 1, 2, 2, 1}};
  pair p = roll(tile(change_sign(permute(random_pair(OT_I16, dims, SCATTERED)))));
  expect_bits(p.x, p.a);
  EXPECT_REFUSED(ot_expand_dims(s, p.x, 0), "rank 17 is above the limit of 16");
}

static ot_tensor *digits(void) {
  return ot_from_host(s, (int8_t[]){0, 1, 2, 3, 4, 5}, OT_I8, OT_LIST(6));
}

TEST(SMALL, slices_follow_python) {
  const struct {
    int64_t start, stop, step, count;
    int8_t values[6];
  } table[] = {{0, OT_END, 1, 6, {0, 1, 2, 3, 4, 5}},
               {OT_END, OT_BEFORE_START, -1, 6, {5, 4, 3, 2, 1, 0}},
               {-2, OT_END, 1, 2, {4, 5}},
               {-100, -4, 1, 2, {0, 1}},
               {4, 0, -3, 2, {4, 1}},
               {5, -1, -1, 0, {0}},
               {3, 2, 1, 0, {0}},
               {-100, OT_BEFORE_START, -1, 0, {0}},
               {1, OT_END, INT64_MAX, 1, {1}},
               {OT_END, OT_BEFORE_START, INT64_MIN, 1, {5}}};
  EACH(row, table) {
    expect_bits(ot_slice(s, digits(), 0, row->start, row->stop, row->step),
                array_of(OT_I8, SHAPE(row->count), row->values));
  }
}

TEST(SMALL, shapes_follow_numpy) {
  ot_tensor *x = ot_reshape(s, digits(), OT_LIST(1, 2, 1, 3));
  expect_shape(ot_squeeze(s, x, OT_ALL_AXES), OT_I8, SHAPE(2, 3));
  expect_shape(ot_squeeze(s, x, OT_LIST(-2)), OT_I8, SHAPE(1, 2, 3));
  expect_shape(ot_tile(s, x, OT_LIST(0, 2)), OT_I8, SHAPE(1, 2, 0, 6));
  expect_shape(ot_diagonal(s, x, INT64_MIN, 1, 3), OT_I8, SHAPE(1, 1, 0));
  expect_bits(ot_tile(s, digits(), OT_LIST(2, 1)),
              array_of(OT_I8, SHAPE(2, 6), (int8_t[]){0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5}));
  expect_bits(ot_roll(s, ot_flip(s, x, OT_LIST(1)), OT_LIST(2), OT_ALL_AXES),
              array_of(OT_I8, SHAPE(1, 2, 1, 3), (int8_t[]){1, 2, 3, 4, 5, 0}));
  expect_bits(ot_pad(s, ot_empty(s, OT_F32, OT_LIST(0)), OT_LIST(1, 1), ot_scalar(s, 2.5)),
              array_of(OT_F32, SHAPE(2), (float[]){2.5F, 2.5F}));
  assert_int_equal(ot_stride(ot_flip(s, x, OT_ALL_AXES), 1), -3);
}

TEST(SMALL, views_refuse_bad_input) {
  EXPECT_REFUSED(ot_reshape(s, digits(), OT_LIST(4, -1)), "do not make shape (4, -1)");
  EXPECT_REFUSED(ot_reshape(s, digits(), OT_LIST(-1, -1)), "both -1");
  EXPECT_REFUSED(ot_reshape(s, digits(), OT_LIST(-2, -3)), "negative");
  EXPECT_REFUSED(ot_reshape(s, ot_empty(s, OT_I8, OT_LIST(0)), OT_LIST(0, -1)), "do not make");
  EXPECT_REFUSED(ot_permute_dims(s, digits(), OT_LIST(0, 1)), "2 axes were given for rank 1");
  EXPECT_REFUSED(ot_flip(s, digits(), OT_LIST(0, -1)), "axis 0 is named twice");
  EXPECT_REFUSED(ot_slice(s, digits(), 0, 0, 1, 0), "step is 0");
  EXPECT_REFUSED(ot_chip(s, digits(), 0, -7), "index -7");
  EXPECT_REFUSED(ot_broadcast_to(s, digits(), OT_LIST(6, 2)), "(6) does not broadcast to (6, 2)");
  EXPECT_REFUSED(ot_diagonal(s, digits(), 0, 0, -1), "named twice");
  EXPECT_REFUSED(ot_squeeze(s, digits(), OT_LIST(0)), "does not have size 1");
  EXPECT_REFUSED(ot_tile(s, digits(), OT_LIST(-1)), "negative");
  EXPECT_REFUSED(ot_tile(s, digits(), OT_LIST(INT64_MAX)), "too many");
  EXPECT_REFUSED(ot_pad(s, digits(), OT_LIST(1), ot_scalar_int(s, 0)), "needs 2 widths");
  EXPECT_REFUSED(ot_pad(s, digits(), OT_LIST(1, -1), ot_scalar_int(s, 0)), "negative");
  EXPECT_REFUSED(ot_pad(s, digits(), OT_LIST(1, 1), digits()), "rank 0");
  EXPECT_REFUSED(ot_roll(s, digits(), OT_LIST(1, 2), OT_LIST(0)), "2 shifts do not fit 1 axes");
}
