/* Results of more than 32 MiB, which the CPU writes past its caches. Rows are odd and start
   anywhere in a cache line. */
#include "harness/array.h"

enum { ROWS = 2051, COLUMNS = 4099 };

static uint32_t *words(array a) { return (uint32_t *)a.data; }

static array scrambled(ot_dtype dtype, shape dims) {
  array a = zero_array(dtype, dims);
  for (uint64_t i = 0; i < a.count * a.size / 4; i++)
    words(a)[i] = i * i * 2654435761U >> 7;
  return a;
}

TEST(NORMAL, a_map) {
  array a = scrambled(OT_U32, SHAPE(ROWS, COLUMNS)), expected = zero_array(OT_U32, a.shape);
  for (int64_t i = 0; i < a.count; i++)
    words(expected)[i] = words(a)[i] + 7;
  ot_tensor *x = place(a, ROW_MAJOR);
  expect_bits(ot_add(s, x, ot_scalar_int(s, 7)), expected);
  ot_assign(s, x, ot_add(s, x, ot_scalar_int(s, 7)));
  expect_bits(x, expected);
}

TEST(NORMAL, a_transposition) {
  array a = scrambled(OT_U32, SHAPE(ROWS, COLUMNS)),
        expected = zero_array(OT_U32, SHAPE(COLUMNS, ROWS));
  for (int64_t i = 0; i < a.count; i++)
    words(expected)[i % COLUMNS * ROWS + i / COLUMNS] = words(a)[i];
  expect_bits(ot_copy(s, ot_permute_dims(s, place(a, ROW_MAJOR), OT_LIST(1, 0))), expected);
}

TEST(NORMAL, a_scan_on_each_axis) {
  const int64_t width = COLUMNS / 2;
  for (int axis = 0; axis < 2; axis++, next_scope()) {
    array a = scrambled(OT_U64, SHAPE(ROWS, width)), expected = array_of(OT_U64, a.shape, a.data);
    uint64_t *sums = (uint64_t *)expected.data;
    for (int64_t i = 0; i < a.count; i++)
      if (axis ? i % width : i / width)
        sums[i] += sums[i - (axis ? 1 : width)];
    expect_bits(ot_cumulative_sum(s, place(a, ROW_MAJOR), axis, 0), expected);
  }
}

TEST(NORMAL, a_convolution) {
  array a = scrambled(OT_U32, SHAPE(ROWS + 1, COLUMNS + 1)),
        expected = zero_array(OT_U32, SHAPE(ROWS, COLUMNS));
  for (int64_t i = 0; i < expected.count; i++) {
    const uint32_t *top = words(a) + i + i / COLUMNS, *bottom = top + COLUMNS + 1;
    words(expected)[i] = top[0] + 2 * top[1] + 3 * bottom[0] + 5 * bottom[1];
  }
  ot_tensor *kernel = ot_from_host(s, (uint32_t[]){1, 2, 3, 5}, OT_U32, OT_LIST(2, 2));
  expect_bits(ot_convolve(s, place(a, ROW_MAJOR), kernel, OT_LIST(0, 1), NULL), expected);
}
