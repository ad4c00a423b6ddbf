/* concat, pack, split and unpack. Each case cuts a random whole into pieces on the host, and then
   checks both directions. */
#include "harness/array.h"
#include "harness/tuned.h"

#include <string.h>

typedef struct {
  ot_dtype dtype;
  shape whole;
  int axis;
  int64_t count;
  const int64_t *sizes; /* NULL to pack and unpack */
  placement pieces_placed, whole_placed;
  const char *kernel; /* if set, each direction is one launch of it */
} join_case;

static array cut_piece(array whole, int axis, int64_t start, int64_t size, bool drops_axis) {
  shape dims = whole.shape;
  size_t step = whole.size;
  for (int i = axis + 1; i < dims.rank; i++)
    step *= dims.dims[i];
  dims.dims[axis] = size;
  array piece = zero_array(whole.dtype, dims);
  for (size_t row = 0; row * size * step < piece.count * piece.size; row++)
    memcpy(piece.data + row * size * step,
           whole.data + (row * whole.shape.dims[axis] + start) * step, size * step);
  for (int i = axis; drops_axis && i < dims.rank - 1; i++)
    piece.shape.dims[i] = dims.dims[i + 1];
  piece.shape.rank -= drops_axis;
  return piece;
}

static ot_tensor *join(const join_case *c, ot_tensor **pieces) {
  return (c->sizes ? ot_concat : ot_pack)(s, pieces, c->count, c->axis);
}

static void check_split(const join_case *c, ot_tensor *whole, const array *pieces, uint32_t flags) {
  ot_tensor **parts = (ot_tensor **)scratch(c->count * sizeof(ot_tensor *));
  if (c->sizes)
    ot_split(s, whole, c->axis, c->sizes, c->count, flags, parts);
  else
    ot_unpack(s, whole, c->axis, c->count, flags, parts);
  if (c->kernel && flags)
    expect_one_launch(parts[0], c->kernel);
  int64_t step = flags ? 1 : c->count / rounds(1, 8) + 1;
  for (int64_t i = 0; i < c->count; i += step)
    expect_bits(parts[i], pieces[i]);
}

static void check_case(join_case c) {
  describe_case("%s %s axis %d, %lld pieces%s, placed %d and %d", ot_dtype_name(c.dtype),
                shape_text(c.whole), c.axis, (long long)c.count, c.sizes ? "" : " packed",
                c.pieces_placed, c.whole_placed);
  int axis = c.axis < 0 ? c.axis + c.whole.rank : c.axis;
  array whole = random_array(c.dtype, c.whole), *pieces = scratch(c.count * sizeof *pieces);
  ot_tensor **inputs = (ot_tensor **)scratch(c.count * sizeof(ot_tensor *));
  for (int64_t i = 0, start = 0; i < c.count; start += c.sizes ? c.sizes[i] : 1, i++) {
    pieces[i] = cut_piece(whole, axis, start, c.sizes ? c.sizes[i] : 1, !c.sizes);
    inputs[i] = place(pieces[i], c.pieces_placed);
  }
  if (c.whole_placed == ROW_MAJOR) {
    ot_tensor *joined = join(&c, inputs);
    if (c.kernel)
      expect_one_launch(joined, c.kernel);
    expect_bits(joined, whole);
  } else {
    destination d = new_destination(c.dtype, c.whole, c.whole_placed);
    ot_assign(s, d.view, join(&c, inputs));
    expect_written(&d, whole);
  }
  ot_tensor *placed = place(whole, c.whole_placed);
  check_split(&c, placed, pieces, OT_COPY);
  check_split(&c, placed, pieces, 0);
  next_scope();
}

static void check_both_orders(join_case c) {
  check_case(c);
  c.pieces_placed = c.whole_placed = COLUMN_MAJOR;
  c.kernel = NULL;
  check_case(c);
}

enum { MAX_PIECES = 5000 };
static int64_t sizes[MAX_PIECES];

/* `count` pieces whose sizes along the axis are in [low, high]. */
static join_case concat_case(ot_dtype dtype, shape dims, int axis, int64_t count, int64_t low,
                             int64_t high) {
  int64_t *total = &dims.dims[axis < 0 ? axis + dims.rank : axis];
  *total = 0;
  for (int64_t i = 0; i < count; i++)
    *total += sizes[i] = random_between(low, high);
  return (join_case){dtype, dims, axis, count, sizes};
}

static join_case pack_case(ot_dtype dtype, shape dims, int axis) {
  return (join_case){dtype, dims, axis, dims.dims[axis < 0 ? axis + dims.rank : axis]};
}

TEST(SMALL, concat_on_every_axis_of_every_rank) {
  for (int rank = 1; rank <= rounds(2, 5); rank++)
    for (int axis = -rank; axis < rank; axis++)
      check_both_orders(concat_case(OT_F32, (shape){rank, {3, 2, 4, 1, 5}}, axis, 3, 1, 4));
}

TEST(NORMAL, concat_of_1_to_19_inputs) {
  for (int count = 1; count < 20; count++)
    check_both_orders(concat_case(dtypes_by_size[count % 5], SHAPE(9, 0, 3), 1, count, 1, 7));
}

TEST(NORMAL, concat_of_5000_inputs_is_one_launch) {
  for (int axis = 0; axis < 2; axis++) {
    join_case c = concat_case(OT_F32, SHAPE(7, 13), axis, 5000, axis ? 13 : 7, axis ? 13 : 7);
    c.kernel = axis ? "interleave" : "strided";
    check_both_orders(c);
  }
}

TEST(NORMAL, concat_with_empty_prefixes_and_suffixes) {
  for (int code = 0; code < 81; code++) {
    int64_t two[] = {code % 3, code / 3 % 3};
    shape dims = SHAPE(code / 9 % 3, two[0] + two[1], code / 27);
    check_both_orders((join_case){OT_I16, dims, 1, 2, two});
  }
  check_case((join_case){OT_F32, SHAPE(0), 0, 1, (int64_t[]){0}});
}

TEST(NORMAL, pack_on_every_axis) {
  const shape results[] = {DIMS(2),        DIMS(3, 2),       DIMS(4, 3, 2),
                           DIMS(8, 2, 10), DIMS(4, 1, 2, 2), DIMS(100, 24, 24, 3),
                           DIMS(3, 0),     DIMS(0, 1, 2),    DIMS(2, 3, 4, 5, 10)};
  EACH(dims, results) {
    for (int axis = 0; axis < dims->rank; axis++)
      if (dims->dims[axis])
        check_both_orders(pack_case(OT_F32, *dims, axis % 2 ? axis : axis - dims->rank));
  }
  assert_int_equal(ot_unpack(s, ot_empty(s, OT_F32, OT_LIST(0)), 0, 0, OT_COPY, NULL), OT_OK);
}

TEST(NORMAL, split_shapes) {
  check_both_orders((join_case){OT_F32, SHAPE(6, 7, 9), 0, 3, (int64_t[]){2, 2, 2}});
  check_both_orders((join_case){OT_F32, SHAPE(6, 7, 9), 2, 3, (int64_t[]){3, 3, 3}});
  check_both_orders((join_case){OT_F32, SHAPE(8, 0, 21), 0, 2, (int64_t[]){4, 4}});
  check_both_orders((join_case){OT_F32, SHAPE(8, 0, 21), 1, 2, (int64_t[]){0, 0}});
  check_both_orders((join_case){OT_F32, SHAPE(8, 0, 21), 2, 3, (int64_t[]){7, 7, 7}});
  check_both_orders(concat_case(OT_F32, SHAPE(9, 0), 1, 1000, 1, 2));
  check_both_orders((join_case){OT_F32, SHAPE(90, 11), 1, 17, (int64_t[17]){[3] = 4, [16] = 7}});
  check_both_orders(
      (join_case){OT_F32, SHAPE(1, 64, 32768), 1, 7, (int64_t[]){32, 16, 8, 4, 2, 1, 1}});
}

TEST(SMALL, split_infers_sizes) {
  array whole = random_array(OT_I32, SHAPE(4, 4));
  ot_tensor *x = place(whole, ROW_MAJOR), *parts[2] = {0};
  ot_split(s, x, 0, OT_LIST(4), OT_COPY, parts);
  expect_bits(parts[0], whole);
  for (int64_t last = 3; last <= 4; last++) {
    ot_split(s, x, 1, OT_LIST(-1, last), OT_COPY, parts);
    expect_bits(parts[0], cut_piece(whole, 1, 0, 4 - last, false));
    expect_bits(parts[1], cut_piece(whole, 1, 4 - last, last, false));
  }
  ot_split(s, x, -1, NULL, 2, 0, parts);
  expect_bits(parts[1], cut_piece(whole, 1, 2, 2, false));
  ot_split(s, ot_empty(s, OT_F32, OT_LIST(0)), 0, OT_LIST(0, -1), OT_COPY, parts);
  expect_bits(parts[0], zero_array(OT_F32, SHAPE(0)));
  expect_bits(parts[1], zero_array(OT_F32, SHAPE(0)));
}

TEST(SMALL, split_skips_parts_that_nobody_can_read) {
  array whole = random_array(OT_F16, SHAPE(300, 9));
  ot_scope *inner = ot_scope_open(q);
  ot_tensor *parts[3] = {0};
  ot_split(inner, place(whole, ROW_MAJOR), 1, NULL, 3, OT_COPY, parts);
  ot_retain(parts[0]);
  ot_retain(parts[2]);
  ot_scope_close(inner);
  for (int64_t i = 0; i < 3; i += 2) {
    expect_bits(parts[i], cut_piece(whole, 1, 3 * i, 3, false));
    ot_release(parts[i]);
  }
}

TEST(SMALL, pack_takes_scalars) {
  ot_tensor *one = ot_from_host(s, &(float){1}, OT_F32, OT_NONE);
  expect_bits(ot_pack(s, OT_TENSORS(ot_scalar_int(s, 7), one, ot_scalar(s, 0.5)), 0),
              array_of(OT_F32, SHAPE(3), (float[]){7, 1, 0.5F}));
}

TEST(SMALL, every_interleave_kernel_aligned_or_not) {
  for (int size = 0; size < 3; size++)
    for (placement how = ROW_MAJOR; how <= OFFSET; how += OFFSET) {
      join_case cases[] = {pack_case(dtypes_by_size[size], SHAPE(1001, 3), 1),
                           concat_case(dtypes_by_size[size], SHAPE(37, 0), 1, 45, 9, 30)};
      EACH(c, cases) {
        c->pieces_placed = c->whole_placed = how;
        c->kernel = "interleave";
        check_case(*c);
      }
    }
}

TEST(SMALL, both_sides_of_each_threshold) {
  const struct {
    int64_t rows, width;
    const char *kernel;
  } table[] = {{9, MAX_INTERLEAVED_WIDTH, "interleave"},
               {9, MAX_INTERLEAVED_WIDTH + 1, "strided"},
               {tuned().copy.min_interleaved_bytes / 2, 1, "interleave"},
               {tuned().copy.min_interleaved_bytes / 2 - 1, 1, "strided"},
               {5, tuned().copy.min_unaligned_run - 1, "strided"},
               {5, tuned().copy.min_unaligned_run, "strided"},
               {1, STRIDED_TILE_ITEMS * 16 - 16, "strided"},
               {1, STRIDED_TILE_ITEMS * 16, "strided"},
               {1, STRIDED_TILE_ITEMS * 16 + 1, "strided"}};
  EACH(row, table) {
    join_case c = concat_case(OT_U8, SHAPE(row->rows, 0), 1, 2, row->width, row->width);
    c.kernel = row->kernel;
    check_case(c);
  }
  for (int64_t rows = 3; rows <= 4; rows++) {
    join_case c = concat_case(OT_U8, SHAPE(rows, 0), 1, 9, 100, 100);
    c.kernel = rows == 3 ? "strided" : "interleave";
    check_case(c);
  }
}

TEST(NORMAL, rows_around_a_interleave_tile) {
  for (int size = 0; size < 5; size++)
    for (int64_t extra = -1; extra <= 1; extra++)
      check_case(pack_case(dtypes_by_size[size],
                           SHAPE((INTERLEAVE_TILE_CHUNKS * 8 >> size) + extra, 2), 1));
}

TEST(NORMAL, narrow_pieces_beside_wide_ones_get_a_launch_once_they_are_large) {
  for (int large = 0; large < 2; large++) {
    int64_t rows = tuned().copy.min_own_launch_bytes / 256 - !large;
    ot_tensor *narrow = ot_empty(s, OT_U8, OT_LIST(rows, 128));
    ot_tensor *wide = ot_empty(s, OT_U8, OT_LIST(rows, 600));
    int64_t before = ot_queue_counter(q, OT_LAUNCHES);
    ot_eval(s, OT_TENSORS(ot_concat(s, OT_TENSORS(narrow, wide, narrow), 1)));
    assert_int_equal(ot_queue_counter(q, OT_LAUNCHES) - before, 1 + large);
    check_case((join_case){OT_U8, SHAPE(rows, 856), 1, 3, (int64_t[]){128, 600, 128}});
  }
}

TEST(SMALL, random_shapes_strides_and_axes) {
  for (int round = 0; round < rounds(12, 400); round++) {
    shape dims = random_shape(1, 5, rounds(150, 4000));
    int axis = random_between(0, 1) ? -1 : (int)random_between(0, dims.rank - 1);
    ot_dtype dtype = (ot_dtype)random_between(OT_BOOL, OT_C128);
    int64_t widest = (int64_t)1 << random_between(0, rounds(3, 7));
    join_case c =
        concat_case(dtype, dims, axis, random_between(1, rounds(6, 40) / (widest > 8 ? 5 : 1)),
                    random_between(0, 1) * widest, widest);
    if (widest == 1 && c.whole.dims[axis < 0 ? dims.rank - 1 : axis] == c.count)
      c.sizes = NULL;
    c.pieces_placed = random_between(0, 1) ? ROW_MAJOR : any_placement();
    c.whole_placed = any_placement();
    check_case(c);
  }
}

static ot_tensor *blank(shape dims) { return ot_empty(s, OT_F32, dims.dims, dims.rank); }

TEST(SMALL, joins_refuse_bad_input) {
  shape cube = SHAPE(1, 2, 1);
  EXPECT_REFUSED(ot_concat(s, OT_TENSORS(blank(cube), blank(SHAPE(1, 2))), 0),
                 "ot_concat: tensor 1 has rank 2, but tensor 0 has rank 3");
  EXPECT_REFUSED(ot_concat(s, OT_TENSORS(blank(cube), blank(SHAPE(3, 2, 1))), 1),
                 "(3, 2, 1), but tensor 0 has (1, 2, 1)");
  EXPECT_REFUSED(ot_concat(s, OT_TENSORS(blank(cube)), 3), "axis 3 is outside [-3, 3)");
  EXPECT_REFUSED(ot_concat(s, OT_TENSORS(blank(cube)), -4), "axis -4");
  EXPECT_REFUSED(ot_concat(s, OT_TENSORS(blank((shape){0}), blank((shape){0})), 0), "rank 0");
  EXPECT_REFUSED(ot_concat(s, OT_NONE, 0), "no tensors");
  EXPECT_REFUSED(ot_concat(s, OT_TENSORS(blank(cube), NULL), 0), "tensor 1 is NULL");
  EXPECT_REFUSED(
      ot_concat(s, OT_TENSORS(ot_empty(s, OT_I8, OT_LIST(1)), ot_empty(s, OT_I32, OT_LIST(1))), 0),
      "is i32, but those before it are i8");
  EXPECT_REFUSED(ot_pack(s, OT_TENSORS(blank(SHAPE(0, 3)), blank(SHAPE(1, 3))), 0), "(1, 3)");
  EXPECT_REFUSED(ot_pack(s, OT_TENSORS(blank(cube)), 4), "outside [-4, 4)");
  ot_tensor *vast = ot_full(s, 0, OT_U8, OT_LIST((int64_t)1 << 56));
  EXPECT_REFUSED(ot_concat(s, OT_TENSORS(vast, vast), 0), "limit");
}

TEST(SMALL, splits_refuse_bad_input) {
  ot_tensor *parts[3] = {0};
  EXPECT_REFUSED(ot_split(s, blank(SHAPE(4)), 0, OT_LIST(-1, -2), 0, parts), "size 1 is -2");
  EXPECT_REFUSED(ot_split(s, blank(SHAPE(4)), 0, OT_LIST(-1, -1), 0, parts), "both -1");
  EXPECT_REFUSED(ot_split(s, blank(SHAPE(2)), 0, OT_LIST(3, -1), 0, parts), "only 2");
  EXPECT_REFUSED(ot_split(s, blank(SHAPE(2)), 0, OT_LIST(INT64_MAX, INT64_MAX, 4), 0, parts),
                 "size 0 is 9223372036854775807");
  EXPECT_REFUSED(ot_split(s, blank(SHAPE(1, 10)), 1, OT_LIST(4), 0, parts), "add up to 4");
  EXPECT_REFUSED(ot_split(s, blank(SHAPE(10)), 0, NULL, 3, 0, parts), "does not divide");
  EXPECT_REFUSED(ot_split(s, blank(SHAPE(10)), 0, NULL, 0, 0, parts), "count of parts is 0");
  EXPECT_REFUSED(ot_split(s, blank(SHAPE(2)), 0, NULL, 2, OT_WRITE, parts), "flags 0x2000");
  EXPECT_REFUSED(ot_split(s, blank(SHAPE(2)), 0, NULL, 2, 0, NULL), "parts is NULL");
  EXPECT_REFUSED(ot_unpack(s, blank(SHAPE(2)), 0, 3, 0, parts), "count is 3");
  EXPECT_REFUSED(ot_unpack(s, blank((shape){0}), 0, 1, 0, parts), "outside [0, 0)");
  assert_null(parts[0]);
}

/* The expected bytes repeat with a prime period, so that no index error can hide. */
enum { PERIOD = 1000003 };

static ot_tensor *periodic(array period, int64_t count) {
  ot_tensor *tiled = ot_tile(s, place(period, ROW_MAJOR), OT_LIST(count / PERIOD + 1));
  return ot_slice(s, tiled, 0, 0, count, 1);
}

static void expect_periodic(ot_tensor *x, array period) {
  const int64_t slab = (int64_t)64 * PERIOD;
  char *found = scratch(slab * period.size);
  for (int64_t start = 0; start < ot_size(x); start += slab) {
    ot_tensor *part = ot_slice(s, x, 0, start, start + slab, 1);
    size_t bytes = ot_size(part) * period.size, step = PERIOD * period.size;
    assert_int_equal(ot_to_host(s, part, found, bytes), OT_OK);
    for (size_t at = 0; at < bytes; at += step)
      if (memcmp(found + at, period.data, bytes - at < step ? bytes - at : step) != 0)
        fail_case("the elements differ after %zu", start + at / period.size);
  }
}

TEST(HUGE, concat_past_2_to_the_31_elements) {
  int64_t count = ((int64_t)1 << 31) + 6;
  array period = random_array(OT_I8, SHAPE(PERIOD)), tail = random_array(OT_I8, SHAPE(1024));
  ot_tensor *joined = ot_concat(s, OT_TENSORS(periodic(period, count), place(tail, OFFSET)), 0);
  expect_bits(ot_slice(s, joined, 0, count, OT_END, 1), tail);
  expect_periodic(ot_slice(s, joined, 0, 0, count, 1), period);
}

TEST(HUGE, pack_of_more_than_2_to_the_32_bytes) {
  int64_t count = ((int64_t)1 << 28) + 5;
  array first = random_array(OT_I64, SHAPE(PERIOD)), second = random_array(OT_I64, SHAPE(PERIOD));
  ot_tensor *packed = ot_pack(s, OT_TENSORS(periodic(first, count), periodic(second, count)), 1);
  expect_periodic(ot_chip(s, packed, 1, 0), first);
  expect_periodic(ot_chip(s, packed, 1, 1), second);
}

TEST(HUGE, cast_past_2_to_the_32_elements) {
  array period = random_array(OT_I8, SHAPE(PERIOD));
  expect_periodic(ot_cast(s, periodic(period, ((int64_t)1 << 32) + 3), OT_U8), period);
}
