/* matmul and tensordot, and the kernels under them. */
#include "harness/lines.h"
#include "harness/products.h"

#include <math.h>
#include <string.h>

typedef struct {
  int64_t batches, rows, columns, depth;
} sizes;

#define OPTIONS(...) (&(ot_contract_options){sizeof(ot_contract_options), __VA_ARGS__})

static void describe_product(ot_dtype dtype, sizes n, int a_placement, int b_placement) {
  describe_case("%s, %lld of %lld x %lld, depth %lld, placements %d and %d", ot_dtype_name(dtype),
                (long long)n.batches, (long long)n.rows, (long long)n.columns, (long long)n.depth,
                a_placement, b_placement);
}

/* Checks every element if that is quick, else the last and a random sample. */
static void expect_product(array found, array a, array b, sizes n, long double error) {
  enum { MAX_TERMS = 1 << 19 };
  const exact_sum *left = exact_elements(a), *right = exact_elements(b);
  bool samples = found.count * n.depth > MAX_TERMS;
  for (int64_t i = 0; i < (samples ? MAX_TERMS / n.depth + 1 : found.count); i++) {
    int64_t at = samples && i ? random_between(0, found.count - 1) : found.count - 1 - i;
    int64_t line = at / n.columns, batch = line / n.rows, column = at % n.columns;
    exact_sum total = {0};
    for (int64_t k = 0; k < n.depth; k++) {
      exact_sum term = exact_product(&left[line * n.depth + k],
                                     &right[(batch * n.depth + k) * n.columns + column]);
      add_exactly(&total, &term);
    }
    expect_sum(found, at, &total, error);
  }
}

/* COLUMN_MAJOR transposes each matrix, and leaves the batch outermost. */
static ot_tensor *place_matrices(array a, placement how) {
  if (how != COLUMN_MAJOR)
    return place(a, how);
  ot_tensor *transposed = ot_copy(s, ot_permute_dims(s, place(a, ROW_MAJOR), OT_LIST(0, 2, 1)));
  return ot_permute_dims(s, transposed, OT_LIST(0, 2, 1));
}

static void check_product(ot_dtype dtype, sizes n, placement a_how, placement b_how,
                          const ot_contract_options *options) {
  ot_dtype gives = options && options->dtype ? options->dtype : dtype;
  if (n.rows * n.columns > 16 && (lacks_unit_for(dtype) || lacks_unit_for(gives)))
    return;
  describe_product(dtype, n, a_how, b_how);
  array a = operand_array(dtype, SHAPE(n.batches, n.rows, n.depth));
  array b = operand_array(dtype, SHAPE(n.batches, n.depth, n.columns));
  ot_tensor *c = ot_matmul(s, place_matrices(a, a_how), place_matrices(b, b_how), options);
  expect_shape(c, gives, SHAPE(n.batches, n.rows, n.columns));
  long double error =
      summing_error(ot_dtype_size(gives) > ot_dtype_size(dtype) ? gives : dtype, n.depth);
  expect_product(fetch_or_assign(c), a, b, n, options && options->allow_tf32 ? 0x1p-10 : error);
  next_scope();
}

TEST(SMALL, every_dtype_in_both_directions) {
  EACH(dtype, number_dtypes) {
    check_product(*dtype, (sizes){1, 24, 40, 48}, ROW_MAJOR, ROW_MAJOR, NULL);
    check_product(*dtype, (sizes){1, 24, 16, 40}, COLUMN_MAJOR, COLUMN_MAJOR, NULL);
    check_product(*dtype, (sizes){2, 19, 21, 13}, any_placement(), any_placement(), NULL);
    check_product(*dtype, (sizes){5, 3, 2, 11}, any_placement(), any_placement(), NULL);
  }
}

TEST(SMALL, results_of_another_dtype) {
  static const ot_dtype pairs[][2] = {
      {OT_F16, OT_F32}, {OT_BF16, OT_F32}, {OT_F16, OT_BF16}, {OT_F32, OT_F16},  {OT_F16, OT_F64},
      {OT_F32, OT_F64}, {OT_F64, OT_F32},  {OT_C64, OT_C128}, {OT_C128, OT_C64}, {OT_I8, OT_I32},
      {OT_U8, OT_I64},  {OT_I32, OT_I64},  {OT_U32, OT_U64},  {OT_I64, OT_I16},  {OT_I16, OT_U8}};
  EACH(pair, pairs) {
    check_product((*pair)[0], (sizes){1, 18, 24, 32}, any_placement(), ROW_MAJOR,
                  OPTIONS((*pair)[1]));
    check_product((*pair)[0], (sizes){1, 2, 2, 40}, ROW_MAJOR, any_placement(),
                  OPTIONS((*pair)[1]));
  }
}

TEST(SMALL, tf32_only_when_asked) {
  check_product(OT_F32, (sizes){1, 32, 24, 40}, ROW_MAJOR, COLUMN_MAJOR, OPTIONS(0, 1));
  check_product(OT_C64, (sizes){1, 17, 24, 9}, COLUMN_MAJOR, ROW_MAJOR, OPTIONS(0, 1));
  array a = operand_array(OT_F32, SHAPE(32, 32)), identity = zero_array(OT_F32, a.shape);
  for (int64_t i = 0; i < 32; i++)
    set_number(identity, 33 * i, 1);
  expect_bits(ot_matmul(s, place(a, ROW_MAJOR), place(identity, ROW_MAJOR), NULL), a);
}

TEST(SMALL, deep_products_are_split) {
  static const ot_dtype dtypes[] = {OT_F16, OT_F32, OT_C128, OT_I16, OT_I64};
  EACH(dtype, dtypes) {
    check_product(*dtype, (sizes){1, 9, 12, rounds(1100, 9001)}, ROW_MAJOR, any_placement(), NULL);
    check_product(*dtype, (sizes){1, 1, 2, rounds(2100, 100003)}, any_placement(), ROW_MAJOR, NULL);
  }
}

TEST(NORMAL, random_sizes_and_views) {
  static const int64_t edges[] = {1,  2,  7,  8,  15, 16,  17,  31,  32, 33,
                                  48, 63, 64, 65, 96, 127, 128, 129, 136};
  for (int round = 0; round < 200; round++) {
    sizes n = {random_between(0, 3) ? 1 : random_between(2, 3), 0, 0, 0};
    for (int64_t *size = &n.rows; size <= &n.depth; size++)
      *size = edges[random_between(0, COUNT(edges) - 1)];
    check_product(number_dtypes[random_between(0, round % 3 ? 5 : 13)], n, any_placement(),
                  any_placement(), NULL);
  }
}

/* Whole numbers from -2 to 2, whose products every dtype sums exactly. */
static array small_integers(shape dims) {
  array a = random_array(OT_I8, dims);
  for (int64_t i = 0; i < a.count; i++)
    a.data[i] = (char)((unsigned char)a.data[i] % 5 - 2);
  return a;
}

/* RDNA 3's WMMA is reported to lose a last bit even where every partial sum is a small integer. */
static float slack_of_unit(ot_dtype dtype, int64_t depth) {
  bool is_wmma = (dtype == OT_F16 || dtype == OT_BF16) && strstr(ot_queue_device_name(q), "(gfx11");
  return is_wmma ? (float)fminl(0.25, summing_error(OT_F32, depth) * 4 * depth) : 0;
}

/* Freivalds's check of every element: C x = A (B x), for a random x, modulo 2^64. Each must be
   within `slack` of its integer. */
static void expect_exact_product(array c, array a, array b, sizes n, float slack) {
  uint64_t *x = scratch(n.columns * sizeof *x), *bx = scratch(n.depth * sizeof *bx);
  for (int64_t j = 0; j < n.columns; j++)
    x[j] = random_bits();
  const int8_t *left = (int8_t *)a.data, *right = (int8_t *)b.data;
  const float *found = (float *)c.data;
  for (int64_t batch = 0; batch < n.batches; batch++) {
    memset(bx, 0, n.depth * sizeof *bx);
    for (int64_t k = 0; k < n.depth; k++)
      for (int64_t j = 0; j < n.columns; j++)
        bx[k] += *right++ * x[j];
    for (int64_t i = 0; i < n.rows; i++) {
      uint64_t difference = 0;
      for (int64_t k = 0; k < n.depth; k++)
        difference += *left++ * bx[k];
      for (int64_t j = 0; j < n.columns; j++, found++)
        difference -= fabsf(*found) < 1e9 && fabsf(*found - rintf(*found)) <= slack
                          ? lrintf(*found) * x[j]
                          : random_bits();
      if (difference)
        fail_case("row %lld of matrix %lld is wrong\n%s", (long long)i, (long long)batch,
                  take_trace());
    }
  }
}

static ot_tensor *place_as(array a, ot_dtype dtype, bool transposes) {
  ot_tensor *x = place(a, ROW_MAJOR);
  if (!transposes)
    return ot_cast(s, x, dtype);
  return ot_permute_dims(s, ot_cast(s, ot_permute_dims(s, x, OT_LIST(0, 2, 1)), dtype),
                         OT_LIST(0, 2, 1));
}

/* Halves give f32, and then must give the same, rounded. Returns the launches of the first. */
static const char *check_exactly(ot_dtype dtype, sizes n, int transposes, bool allows_tf32) {
  next_scope();
  describe_product(dtype, n, transposes & 1, transposes >> 1);
  array a = small_integers(SHAPE(n.batches, n.rows, n.depth)),
        b = small_integers(SHAPE(n.batches, n.depth, n.columns));
  ot_tensor *x = place_as(a, dtype, transposes & 1), *y = place_as(b, dtype, transposes >> 1);
  bool is_half = dtype == OT_F16 || dtype == OT_BF16;
  ot_tensor *c = ot_matmul(s, x, y, OPTIONS(is_half ? OT_F32 : 0, allows_tf32));
  ot_eval(s, OT_TENSORS(x, y));
  take_trace();
  ot_eval(s, &c, 1);
  const char *launches = take_trace();
  expect_exact_product(fetch(ot_cast(s, c, OT_F32)), a, b, n, slack_of_unit(dtype, n.depth));
  if (is_half)
    expect_bits(ot_matmul(s, x, y, NULL), fetch(ot_cast(s, c, dtype)));
  return launches;
}

static void expect_kernel(const char *launches, const char *kernel) {
  bool has_blas = strstr(launches, "product_cblas"),
       has_gemm_override = strstr(launches, "product_sm90");
  if (wants_portable_products() ? !strstr(launches, kernel)
                                : !strstr(launches, kernel) && !has_blas && !has_gemm_override)
    fail_case("expected %s, got %s", kernel, launches);
}

/* With 132 tiles, which is what makes a GPU choose large ones. */
TEST(NORMAL, large_tiles) {
  static const ot_dtype dtypes[] = {OT_F16, OT_BF16, OT_F32, OT_F64, OT_C64, OT_C128};
  EACH(dtype, dtypes)
  for (int round = 0; round < 4 && !lacks_unit_for(*dtype); round++) {
    int64_t columns = (round == 3 ? 250 : 256) / (dtype_is_complex(*dtype) ? 2 : 1);
    sizes n = {1, round == 2 ? 507 : 512, columns, round == 1 ? 390 : 416};
    if (is_on_gpu())
      n = (sizes){33, n.rows / 2, n.columns, n.depth};

    const char *launches = check_exactly(*dtype, n, (round + *dtype) % 4, round == 2);
    if (!dtype_is_complex(*dtype))
      expect_kernel(launches, "product_large");
  }
}

TEST(HUGE, inner_tiles_in_every_direction) {
  for (int round = 0; round < 24; round++) {
    int form = round / 8;
    sizes n = {33, 256, 256, round & 4 ? 388 : 416};
    expect_kernel(check_exactly(form ? OT_F32 : OT_F64, n, round % 4, form == 2), "product_large");
  }
}

TEST(NORMAL, each_size_from_32_to_255) {
  for (int64_t size = 32; size < 256; size++) {
    ot_dtype dtype = size % 2 ? OT_F32 : OT_F16;
    int transposes = (int)(size / 2 % 4);
    check_exactly(dtype, (sizes){1, size, 32, 32}, transposes, false);
    check_exactly(dtype, (sizes){1, 32, size, 32}, transposes, false);
    check_exactly(dtype, (sizes){1, 32, 32, size}, transposes, false);
  }
}

static const int64_t eigen_sizes[] = {31,  39,  63,  64,  65,   127,  129, 255,
                                      257, 511, 512, 513, 1023, 1024, 1025};

TEST(NORMAL, each_of_eigens_sizes_on_each_side) {
  for (int i = 0; i < COUNT(eigen_sizes); i++) {
    int64_t size = eigen_sizes[i], other = eigen_sizes[i % 7], third = eigen_sizes[i % 5];
    check_exactly(OT_F32, (sizes){1, size, other, third}, i % 4, false);
    check_exactly(OT_F16, (sizes){1, third, size, other}, i % 4, false);
    check_exactly(OT_F64, (sizes){1, other, third, size}, i % 4, false);
  }
}

TEST(HUGE, every_triple_of_eigens_sizes) {
  int round = 0;
  EACH(rows, eigen_sizes)
  EACH(columns, eigen_sizes)
  EACH(depth, eigen_sizes) {
    check_exactly(number_dtypes[round / 4 % 4], (sizes){1, *rows, *columns, *depth}, round % 4,
                  false);
    round++;
  }
}

TEST(HUGE, every_shape_of_the_sm90_kernel) {
  static const sizes shapes[] = {{1, 2304, 4096, 448},  {1, 2000, 3000, 1000}, {1, 1408, 1536, 520},
                                 {1, 1024, 1024, 1024}, {1, 64, 8192, 2048},   {1, 64, 40000, 512},
                                 {1, 8200, 64, 2048},   {1, 4096, 4096, 64},   {1, 128, 256, 65536},
                                 {300, 128, 128, 128},  {7, 1001, 999, 1003}};
  EACH(n, shapes)
  for (int transposes = 0; transposes < 4; transposes++) {
    const char *launches =
        check_exactly(number_dtypes[random_between(0, 1)], *n, transposes, false);
    if (strstr(ot_queue_device_name(q), "H100") && !wants_portable_products() &&
        !strstr(launches, "product_sm90"))
      fail_case("the sm_90 kernel did not run: %s", launches);
    if (n->rows * n->columns < 7000000)
      check_exactly(OT_F32, *n, transposes, true);
  }
}

/* As a convolution with many channels does, against the same product of a copy of the windows. */
TEST(HUGE, windows_are_read_in_place) {
  static const int64_t layers[][4] = {
      {16, 56, 128, 128}, {64, 14, 64, 200}, {6, 32, 192, 64}, {9, 27, 72, 40}};
  for (int i = 0; i < 8; i++) {
    const int64_t *n = layers[i / 2];
    ot_dtype dtype = i % 2 ? OT_F32 : OT_BF16;
    ot_tensor *x =
        ot_cast(s, place(small_integers(SHAPE(n[0], n[1], n[1], n[2])), ROW_MAJOR), dtype);
    ot_tensor *w = ot_cast(s, place(small_integers(SHAPE(n[3], 3, 3, n[2])), ROW_MAJOR), dtype);
    ot_tensor *windows = ot_sliding_window_view(
        s, x, (int64_t[]){1, 2}, OT_LIST(3, 3),
        &(ot_convolve_options){sizeof(ot_convolve_options), .padding = OT_PADDING_SAME});
    ot_tensor *rows =
        ot_copy(s, ot_cast(s, ot_permute_dims(s, windows, OT_LIST(0, 1, 2, 4, 5, 3)), OT_F64));
    ot_tensor *expected =
        ot_einsum(s, "nhwijc,oijc->nhwo", OT_TENSORS(rows, ot_cast(s, w, OT_F64)), NULL);
    expect_values(ot_einsum(s, "nhwcij,oijc->nhwo", OT_TENSORS(windows, w), OPTIONS(OT_F32, 1)),
                  fetch(ot_cast(s, expected, OT_F32)));
    next_scope();
  }
}

TEST(HUGE, more_than_2_to_the_32_elements) {
  const int64_t side = 65600;
  ot_tensor *column =
      ot_cast(s, ot_reshape(s, ot_arange_int(s, 0, 2 * side, 1, OT_I64), OT_LIST(side, 2)), OT_U8);
  ot_tensor *square = ot_matmul(s, column, ot_permute_dims(s, column, OT_LIST(1, 0)), NULL);
  ot_tensor *ones = ot_full_int(s, 1, OT_U8, OT_LIST(side)),
            *flat = ot_reshape(s, square, OT_LIST(-1));
  array last = fetch(ot_chip(s, square, 0, -1)),
        sums = fetch(ot_matmul(s, square, ones, OPTIONS(OT_U64)));
  uint64_t row = 0, squares = 0;
  for (int64_t i = 0; i < side; i++) {
    uint8_t expected = (uint8_t)((2 * side - 2) * 2 * i + (2 * side - 1) * (2 * i + 1));
    assert_int_equal((uint8_t)last.data[i], expected);
    row += expected;
  }
  assert_int_equal(((uint64_t *)sums.data)[side - 1], row);
  for (int64_t i = 0; i < 128; i++)
    for (int64_t j = 0; j < 128; j++) {
      uint64_t x = (uint8_t)(4 * i * j + (2 * i + 1) * (2 * j + 1));
      squares += x * x * ((side - i + 127) / 128) * ((side - j + 127) / 128);
    }
  assert_int_equal(*(uint64_t *)fetch(ot_matmul(s, flat, flat, OPTIONS(OT_U64))).data, squares);
}

TEST(SMALL, vectors_batches_and_empty_axes) {
  array a = array_of(OT_F32, SHAPE(2, 3), (float[]){1, 2, 3, 4, 5, 6});
  ot_tensor *x = place(a, ROW_MAJOR), *row = ot_chip(s, x, 0, 0), *column = ot_chip(s, x, 1, 0);
  expect_bits(ot_matmul(s, x, row, NULL), array_of(OT_F32, SHAPE(2), (float[]){14, 32}));
  expect_bits(ot_matmul(s, column, x, NULL), array_of(OT_F32, SHAPE(3), (float[]){17, 22, 27}));
  expect_bits(ot_matmul(s, row, row, NULL), array_of(OT_F32, (shape){0}, (float[]){14}));
  expect_bits(
      ot_matmul(s, ot_reshape(s, x, OT_LIST(2, 1, 1, 3)), ot_reshape(s, x, OT_LIST(2, 3, 1)), NULL),
      array_of(OT_F32, SHAPE(2, 2, 1, 1), (float[]){14, 32, 32, 77}));
  expect_bits(ot_tensordot(s, column, column, NULL, NULL, 0, NULL),
              array_of(OT_F32, SHAPE(2, 2), (float[]){1, 4, 4, 16}));
  expect_bits(ot_tensordot(s, x, x, (int64_t[]){-1, 0}, OT_LIST(1, -2), NULL),
              array_of(OT_F32, (shape){0}, (float[]){91}));
  EACH(dtype, number_dtypes) {
    ot_tensor *tall = ot_empty(s, *dtype, OT_LIST(20, 0)),
              *wide = ot_empty(s, *dtype, OT_LIST(0, 20));
    expect_bits(ot_matmul(s, tall, wide, NULL), zero_array(*dtype, SHAPE(20, 20)));
    expect_bits(ot_matmul(s, wide, tall, NULL), zero_array(*dtype, SHAPE(0, 0)));
  }
}

TEST(SMALL, what_lies_beside_an_operand_does_not_leak_in) {
  static const ot_dtype dtypes[] = {OT_BF16, OT_F32, OT_F64};
  EACH(dtype, dtypes) {
    if (lacks_unit_for(*dtype))
      continue;
    ot_tensor *memory = ot_copy(s, ot_full(s, NAN, *dtype, OT_LIST(32, 32)));
    ot_tensor *x = ot_slice(s, ot_slice(s, memory, 0, 0, 21, 1), 1, 0, 21, 1);
    ot_assign(s, x, ot_scalar(s, 1));
    expect_bits(ot_matmul(s, x, x, NULL), fetch(ot_full(s, 21, *dtype, OT_LIST(21, 21))));
  }
}

TEST(NORMAL, the_same_bits_on_every_run) {
  ot_tensor *a = place(operand_array(OT_F32, SHAPE(40, 9000)), ROW_MAJOR);
  array first = fetch(ot_tensordot(s, a, a, (int64_t[]){1}, OT_LIST(1), NULL));
  for (int run = 0; run < 3; run++)
    expect_bits(ot_tensordot(s, a, a, (int64_t[]){1}, OT_LIST(1), NULL), first);
}

static ot_tensor *factor(ot_dtype dtype, double value) {
  return dtype_is_float(dtype) ? ot_scalar(s, value) : ot_scalar_int(s, (int64_t)value + 2);
}

enum { SCALED_FORMS = 6 };

static ot_tensor *scale_and_add(int form, ot_tensor *product, ot_tensor *c) {
  ot_dtype dtype = ot_dtype_of(c);
  switch (form) {
  case 0:
    return ot_add(s, ot_multiply(s, factor(dtype, 1.7), product),
                  ot_multiply(s, c, factor(dtype, -0.3)));
  case 1: return ot_add(s, c, product);
  case 2: return ot_multiply(s, product, factor(dtype, 0.1));
  case 3: return ot_subtract(s, c, ot_multiply(s, factor(dtype, 3.3), product));
  case 4: return ot_subtract(s, product, c);
  default: return ot_add(s, product, ot_chip(s, c, 0, 0));
  }
}

/* Against the elementwise ops on the stored product. */
static void check_scaling(ot_dtype dtype, int64_t side, int64_t depth, int form) {
  if (side > 4 && lacks_unit_for(dtype))
    return;
  describe_case("%s, side %lld, depth %lld, form %d", ot_dtype_name(dtype), (long long)side,
                (long long)depth, form);
  ot_tensor *a = ot_cast(s, place(small_integers(SHAPE(side, depth)), ROW_MAJOR), dtype);
  ot_tensor *b = ot_cast(s, place(small_integers(SHAPE(depth, side)), ROW_MAJOR), dtype);
  array start = operand_array(dtype, SHAPE(side, side));
  destination c =
      new_destination(dtype, start.shape, random_between(0, 1) ? ROW_MAJOR : any_placement());
  ot_tensor *stored = ot_matmul(s, a, b, NULL);
  ot_assign(s, c.view, place(start, ROW_MAJOR));
  ot_eval(s, OT_TENSORS(a, b, stored));
  if (form == SCALED_FORMS - 1)
    start = fetch(ot_broadcast_to(s, ot_chip(s, c.view, 0, 0), start.shape.dims, 2));
  array expected = fetch(scale_and_add(form, stored, place(start, ROW_MAJOR)));
  take_trace();
  if (form < SCALED_FORMS - 1 && random_between(0, 2)) {
    ot_assign(s, c.view, scale_and_add(form, ot_matmul(s, a, b, NULL), c.view));
    expect_written(&c, expected);
  } else {
    expect_bits(scale_and_add(form, ot_matmul(s, a, b, NULL), c.view), expected);
  }
  const char *launches = take_trace();
  if (strstr(launches, "=multiply") || strstr(launches, "=add(") ||
      !strstr(launches, form == 2 ? ", scaled" : ", added"))
    fail_case("the scaling was not fused: %s", launches);
  next_scope();
}

TEST(SMALL, scaling_and_adding_round_as_elementwise_ops_do) {
  EACH(dtype, number_dtypes)
  for (int round = 0; round < rounds(1, SCALED_FORMS); round++) {
    int form = (round + *dtype) % SCALED_FORMS;
    check_scaling(*dtype, round % 2 ? 19 : 24, 16, form);
    check_scaling(*dtype, 3, 9, form);
    if (largest_size > SMALL)
      check_scaling(*dtype, 12, 2000, form);
  }
}

TEST(SMALL, a_bias_is_added_to_whole_and_partial_tiles) {
  static const ot_dtype floats[] = {OT_F16, OT_BF16, OT_F32, OT_F64};
  EACH(dtype, floats)
  for (int round = 0; round < rounds(2, 6); round++)
    check_scaling(*dtype, 24 + 16 * round, 16, SCALED_FORMS - 1);
}

TEST(HUGE, scaling_in_large_products) {
  for (int i = 0; i < 4 * SCALED_FORMS; i++)
    check_scaling(number_dtypes[i % 4], i % 3 ? 1408 : 1001, 256, i / 4);
}

TEST(SMALL, accumulating_takes_one_launch_and_no_memory) {
  ot_tensor *a = place(operand_array(OT_I32, SHAPE(24, 24)), ROW_MAJOR), *c = ot_copy(s, a);
  ot_eval(s, &c, 1);
  ot_queue_trim(q);
  int64_t launches = ot_queue_counter(q, OT_LAUNCHES), bytes = ot_queue_counter(q, OT_BYTES_IN_USE);
  ot_assign(s, c, scale_and_add(0, ot_matmul(s, a, a, NULL), c));
  assert_int_equal(ot_queue_counter(q, OT_LAUNCHES), launches + 1);
  assert_int_equal(ot_queue_counter(q, OT_PEAK_BYTES_IN_USE), bytes);
}

TEST(SMALL, destinations_that_overlap_the_operands) {
  array start = operand_array(OT_I32, SHAPE(20, 20));
  for (int form = 0; form < 4; form++) {
    ot_tensor *x = place(start, ROW_MAJOR), *other = place(start, ROW_MAJOR), *results[2];
    for (int i = 0; i < 2; i++) {
      ot_tensor *c = i ? x : other, *p = ot_matmul(s, form < 2 ? c : other, other, NULL);
      if (!i)
        ot_eval(s, &p, 1);
      results[i] = !form ? p : ot_add(s, p, form == 3 ? p : ot_permute_dims(s, c, OT_LIST(1, 0)));
    }
    array expected = fetch(results[0]);
    ot_assign(s, x, results[1]);
    expect_bits(x, expected);
  }
}

TEST(NORMAL, a_product_that_two_results_need_runs_once) {
  ot_tensor *a = place(operand_array(OT_I32, SHAPE(24, 24)), ROW_MAJOR),
            *p = ot_matmul(s, a, a, NULL);
  take_trace();
  ot_eval(s, OT_TENSORS(ot_add(s, p, a), ot_subtract(s, p, a)));
  const char *first = strstr(take_trace(), "product_");
  assert_non_null(first);
  assert_null(strstr(first + 1, "product_"));
}

TEST(NORMAL, lack_of_memory_leaves_nothing_behind) {
  array a = small_integers(SHAPE(1, 70, 4100)), b = small_integers(SHAPE(1, 4100, 60));
  ot_tensor *x = ot_retain(place(fetch(place_as(a, OT_F32, false)), SCATTERED)),
            *y = ot_retain(place_as(b, OT_F32, true));
  ot_eval(s, OT_TENSORS(x, y));
  int64_t held = ot_queue_counter(q, OT_BYTES_IN_USE);
  ot_status status = OT_OUT_OF_MEMORY;
  for (int64_t room = 1024; status != OT_OK; room *= 2) {
    assert_int_equal(status, OT_OUT_OF_MEMORY);
    ot_queue_limit_memory(q, held + room);
    ot_scope *inner = ot_scope_open(q);
    ot_eval(inner, OT_TENSORS(ot_matmul(inner, x, y, NULL)));
    status = ot_scope_close(inner);
    assert_int_equal(ot_queue_counter(q, OT_BYTES_IN_USE), held);
  }
  ot_queue_limit_memory(q, 0);
  expect_exact_product(fetch(ot_matmul(s, x, y, NULL)), a, b, (sizes){1, 70, 60, 4100}, 0);
  ot_release(x);
  ot_release(y);
}

#define F32(...) ot_full(s, 1, OT_F32, OT_LIST(__VA_ARGS__))

TEST(SMALL, refusals) {
  EXPECT_REFUSED(ot_matmul(s, F32(2, 3), F32(4, 5), NULL),
                 "axis 1 of a, of shape (2, 3), does not match axis 0 of b");
  EXPECT_REFUSED(ot_matmul(s, F32(2, 1), F32(4, 5), NULL), "does not match");
  EXPECT_REFUSED(ot_matmul(s, F32(2, 2, 3), F32(3, 3, 5), NULL), "do not broadcast");
  EXPECT_REFUSED(ot_matmul(s, F32(2), ot_scalar(s, 1), NULL), "b has rank 0");
  EXPECT_REFUSED(ot_matmul(s, F32(2), NULL, NULL), "b is NULL");
  EXPECT_REFUSED(ot_matmul(s, F32(2), ot_cast(s, F32(2), OT_F64), NULL), "a is f32 and b is f64");
  EXPECT_REFUSED(ot_matmul(s, ot_cast(s, F32(2), OT_BOOL), ot_cast(s, F32(2), OT_BOOL), NULL),
                 "a is bool");
  EXPECT_REFUSED(ot_matmul(s, F32(2), F32(2), OPTIONS(OT_I32)), "f32 operands cannot give i32");
  EXPECT_REFUSED(ot_matmul(s, F32(2), F32(2), OPTIONS(99)), "99 is not a dtype");
  EXPECT_REFUSED(ot_matmul(s, F32(2), F32(2), &(ot_contract_options){0}), "size is 0");
  EXPECT_REFUSED(ot_matmul(s, F32(1LL << 40, 1), F32(1, 1LL << 40), NULL), "beyond the limit");
  EXPECT_REFUSED(ot_tensordot(s, F32(2, 2), F32(2, 2), (int64_t[]){0, -2}, OT_LIST(0, 1), NULL),
                 "named twice");
  EXPECT_REFUSED(ot_tensordot(s, F32(2), F32(2), (int64_t[]){0}, OT_LIST(1), NULL),
                 "axis 1 is outside");
  EXPECT_REFUSED(ot_tensordot(s, F32(2), F32(2), NULL, OT_ALL_AXES, NULL), "count of a_axes is -1");
  EXPECT_REFUSED(ot_tensordot(s, F32(1, 1, 1, 1, 1, 1, 1, 1, 1), F32(1, 1, 1, 1, 1, 1, 1, 1), NULL,
                              NULL, 0, NULL),
                 "rank 17");
  EXPECT_REFUSED(
      ot_matmul(s, F32(2), F32(2), &(ot_contract_options){sizeof(ot_contract_options) + 8}),
      "set it to that of the struct");
}

TEST(NORMAL, a_matrix_times_a_vector_in_any_layout) {
  static const ot_dtype dtypes[] = {OT_F32, OT_F64, OT_C64, OT_C128, OT_F16};
  for (int round = 0; round < (is_emulated() ? 10 : 100); round++) {
    int64_t length = random_between(7, 120), depth = random_between(4000, 9000) / length;
    sizes n = {random_between(1, 2), round % 2 ? 1 : length, round % 2 ? length : 1, depth};
    check_product(dtypes[round % COUNT(dtypes)], n, any_placement(), any_placement(), NULL);
  }
}

TEST(NORMAL, a_broadcast_operand_costs_no_more_than_its_own_elements) {
  sizes n = {1, 150, 200, 100};
  for (int64_t rows = 1; rows <= n.depth; rows += n.depth - 1) {
    array a = small_integers(SHAPE(1, n.rows, n.depth)), column = small_integers(SHAPE(rows, 1));
    array b = zero_array(OT_I8, SHAPE(1, n.depth, n.columns));
    for (int64_t i = 0; i < b.count; i++)
      b.data[i] = column.data[i / n.columns % rows];
    ot_tensor *x = place_as(a, OT_F64, false), *y = ot_cast(s, place(column, ROW_MAJOR), OT_F64);
    ot_tensor *c = ot_matmul(s, x, ot_broadcast_to(s, y, b.shape.dims, 3), NULL);
    expect_exact_product(fetch(ot_cast(s, c, OT_F32)), a, b, n, 0);
    assert_true(ot_stride(c, -1) == 1 && ot_queue_counter(q, OT_PEAK_BYTES_IN_USE) < 1 << 20);
  }
}
