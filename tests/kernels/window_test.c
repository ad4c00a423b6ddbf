/* Convolution, sliding windows and patches. */
#include "harness/lines.h"
#include "harness/products.h"

#include <math.h>
#include <string.h>

/* A window, and the options that ask for it. */
typedef struct {
  shape sizes;
  int64_t axes[OT_MAX_RANK], strides[OT_MAX_RANK], dilations[OT_MAX_RANK], widths[OT_MAX_RANK][2];
  ot_padding padding;
  bool flips;
} window;

static const ot_convolve_options *options_for(const window *w) {
  ot_convolve_options *o = scratch(sizeof *o);
  *o = (ot_convolve_options){sizeof *o,  w->padding,
                             w->flips,   w->padding == OT_PADDING_EXPLICIT ? w->widths[0] : NULL,
                             w->strides, w->dilations};
  return o;
}

static window plain_window(shape sizes, const int64_t *axes) {
  window w = {sizes};
  for (int i = 0; i < sizes.rank; i++) {
    w.axes[i] = axes[i];
    w.strides[i] = w.dilations[i] = 1;
  }
  return w;
}

/* Counts the positions one by one. For same padding it also finds the widths. */
static shape positions_of(shape dims, window *w) {
  for (int i = 0; i < w->sizes.rank; i++) {
    int64_t *dim = &dims.dims[w->axes[i]], span = (w->sizes.dims[i] - 1) * w->dilations[i] + 1,
            count = 0;
    bool is_same = w->padding == OT_PADDING_SAME;
    while (count * w->strides[i] + (is_same ? 1 : span - w->widths[i][0] - w->widths[i][1]) <= *dim)
      count++;
    int64_t missing = (count - 1) * w->strides[i] + span - *dim;
    if (is_same)
      w->widths[i][0] = missing > 0 ? missing / 2 : 0;
    *dim = count;
  }
  return dims;
}

/* The element of the input under a tap of the window at `position`, or -1 in the padding. */
static int64_t element_under(shape dims, const window *w, const int64_t *position,
                             const int64_t *tap) {
  int64_t index[OT_MAX_RANK];
  memcpy(index, position, dims.rank * sizeof *index);
  for (int i = 0; i < w->sizes.rank; i++) {
    int64_t *at = &index[w->axes[i]], j = w->flips ? w->sizes.dims[i] - 1 - tap[i] : tap[i];
    *at = *at * w->strides[i] + j * w->dilations[i] - w->widths[i][0];
    if (*at < 0 || *at >= dims.dims[w->axes[i]])
      return -1;
  }
  return ravel(dims, index);
}

static void describe_window(ot_dtype dtype, shape dims, const window *w) {
  describe_case("%s %s by %s from axis %d, stride %d, dilation %d, padding %d",
                ot_dtype_name(dtype), shape_text(dims), shape_text(w->sizes), (int)w->axes[0],
                (int)w->strides[0], (int)w->dilations[0], w->padding);
}

/* Checks every element if that is quick, else the last and a random sample. */
static void check_convolution_of(array x, window w, placement how) {
  enum { MAX_TERMS = 1 << 19 };
  describe_window(x.dtype, x.shape, &w);
  array kernel = operand_array(x.dtype, w.sizes);
  ot_tensor *y = ot_convolve(s, place(x, how), place(kernel, any_placement()), w.axes, w.sizes.rank,
                             options_for(&w));
  expect_shape(y, x.dtype, positions_of(x.shape, &w));
  array found = fetch_or_assign(y);
  const exact_sum *weights = exact_elements(kernel);
  bool samples = found.count * kernel.count > MAX_TERMS;
  const exact_sum *values = samples ? NULL : exact_elements(x);
  for (int64_t n = 0; n < (samples ? MAX_TERMS / 8 / kernel.count + 1 : found.count); n++) {
    int64_t at = samples && n ? random_between(0, found.count - 1) : found.count - 1 - n;
    int64_t position[OT_MAX_RANK], tap[OT_MAX_RANK];
    unravel(found.shape, at, position);
    exact_sum total = {0};
    for (int64_t t = 0; t < kernel.count; t++) {
      unravel(w.sizes, t, tap);
      int64_t under = element_under(x.shape, &w, position, tap);
      if (under < 0)
        continue;
      array one = {x.dtype, {0}, 1, x.size, element_at(x, under)};
      exact_sum term = exact_product(values ? &values[under] : exact_elements(one), &weights[t]);
      add_exactly(&total, &term);
    }
    expect_sum(found, at, &total, summing_error(x.dtype, kernel.count));
  }
}

static void check_convolution(ot_dtype dtype, shape dims, window w, placement how) {
  check_convolution_of(operand_array(dtype, dims), w, how);
  next_scope();
}

/* On neighbouring axes from `first` on, or if that is -1, on any. */
static window random_window(shape dims, int rank, int first, int64_t max_taps) {
  window w = {{rank}, .padding = (ot_padding)random_between(0, 2), .flips = !random_between(0, 3)};
  uint32_t taken = 0;
  for (int i = 0; i < rank; i++) {
    do
      w.axes[i] = first < 0 ? random_between(0, dims.rank - 1) : first + i;
    while (taken >> w.axes[i] & 1);
    taken |= 1U << w.axes[i];
    w.strides[i] = random_between(0, 2) ? 1 : random_between(2, random_between(0, 4) ? 3 : 40);
    w.dilations[i] = random_between(0, 2) ? 1 : random_between(2, random_between(0, 4) ? 3 : 40);
    for (int side = 0; side < 2 && w.padding == OT_PADDING_EXPLICIT; side++)
      w.widths[i][side] = random_between(0, 5);
    int64_t padded = dims.dims[w.axes[i]] + w.widths[i][0] + w.widths[i][1];
    int64_t most = w.padding == OT_PADDING_SAME ? 9 : padded / w.dilations[i] + 1;
    int64_t limit = random_between(0, 4) && max_taps > 8 ? 8 : max_taps;
    w.sizes.dims[i] = random_between(1, most < limit ? most : limit);
    max_taps /= w.sizes.dims[i];
  }
  return w;
}

TEST(SMALL, every_dtype) {
  EACH(dtype, number_dtypes) {
    check_convolution(*dtype, SHAPE(20, 37), plain_window(SHAPE(3, 2), (int64_t[]){0, 1}),
                      ROW_MAJOR);
    check_convolution(*dtype, SHAPE(9, 10), random_window(SHAPE(9, 10), 2, -1, 6), SCATTERED);
  }
}

TEST(SMALL, every_size_of_a_block_of_taps) {
  for (int64_t taps = 1; taps <= rounds(8, 16); taps++)
    check_convolution(taps % 2 ? OT_F32 : OT_F16, SHAPE(70, 32),
                      plain_window(SHAPE(taps), (int64_t[]){0}), ROW_MAJOR);
}

TEST(SMALL, random_convolutions) {
  for (int round = 0; round < rounds(12, 400); round++) {
    shape dims = random_shape(0, 5, rounds(300, 20000));
    window w =
        random_window(dims, (int)random_between(dims.rank > 0, dims.rank), -1, rounds(12, 150));
    check_convolution(number_dtypes[random_between(0, round % 3 ? 5 : 13)], dims, w,
                      any_placement());
  }
}

TEST(NORMAL, kernels_that_take_many_passes) {
  check_convolution(OT_F32, SHAPE(9000), plain_window(SHAPE(1001), (int64_t[]){0}), OFFSET);
  check_convolution(OT_F64, SHAPE(90, 100), plain_window(SHAPE(61, 47), (int64_t[]){0, 1}),
                    ROW_MAJOR);
  check_convolution(OT_I32, SHAPE(33, 35), plain_window(SHAPE(33, 35), (int64_t[]){0, 1}),
                    COLUMN_MAJOR);
  check_convolution(OT_C128, SHAPE(5, 6, 5, 6, 7),
                    plain_window(SHAPE(2, 3, 2, 3, 4), (int64_t[]){4, 3, 2, 1, 0}), PITCHED);
  window far = plain_window(SHAPE(3), (int64_t[]){0});
  far.dilations[0] = 30000;
  check_convolution(OT_F16, SHAPE(70000), far, ROW_MAJOR);
  far.strides[0] = 1001;
  far.padding = OT_PADDING_SAME;
  check_convolution(OT_F32, SHAPE(70000), far, ROW_MAJOR);
}

static void check_eigens_cases(int64_t first, int64_t last) {
  for (placement how = ROW_MAJOR; how <= COLUMN_MAJOR; how++) {
    array x = operand_array(OT_F32, SHAPE(first, 37, 11, 137));
    check_convolution_of(x, plain_window(SHAPE(4), (int64_t[]){1}), how);
    check_convolution_of(x, plain_window(SHAPE(3, 4), (int64_t[]){1, 2}), how);
    check_convolution_of(x, plain_window(SHAPE(4), (int64_t[]){how == ROW_MAJOR ? 3 : 0}), how);
    next_scope();
    check_convolution(OT_F32, SHAPE(first, 37, 11, 137, last),
                      plain_window(SHAPE(3, 4, 2), (int64_t[]){1, 2, 3}), how);
  }
}

TEST(NORMAL, eigens_cases_with_shorter_batches) { check_eigens_cases(5, 3); }
TEST(HUGE, eigens_cases) { check_eigens_cases(74, 17); }

TEST(NORMAL, ones_by_three_ones) {
  ot_tensor *y = ot_convolve(s, ot_full(s, 1, OT_F32, OT_LIST(70002)),
                             ot_full(s, 1, OT_F32, OT_LIST(3)), OT_LIST(-1), NULL);
  expect_bits(y, fetch(ot_full(s, 3, OT_F32, OT_LIST(70000))));
}

TEST(HUGE, a_convolution_past_2_to_the_32_elements) {
  const int64_t length = ((int64_t)1 << 32) + 1000;
  ot_tensor *x = ot_cast(s, ot_arange_int(s, 0, length, 1, OT_I64), OT_U8);
  ot_tensor *y = ot_convolve(s, x, ot_full_int(s, 1, OT_U8, OT_LIST(2)), OT_LIST(0), NULL);
  array end = fetch(ot_slice(s, y, 0, -2000, OT_END, 1));
  for (int64_t i = 0; i < end.count; i++)
    assert_int_equal((uint8_t)end.data[i], (uint8_t)(2 * (length - 2001 + i) + 1));
}

TEST(SMALL, known_values) {
  ot_tensor *x = ot_arange_int(s, 1, 6, 1, OT_I32),
            *kernel = ot_from_host(s, (int32_t[]){1, 10}, OT_I32, OT_LIST(2));
  expect_bits(ot_convolve(s, x, kernel, OT_LIST(0), NULL),
              array_of(OT_I32, SHAPE(4), (int32_t[]){21, 32, 43, 54}));
  ot_convolve_options o = {sizeof o, OT_PADDING_SAME, .flip = 1};
  expect_bits(ot_convolve(s, x, kernel, OT_LIST(0), &o),
              array_of(OT_I32, SHAPE(5), (int32_t[]){12, 23, 34, 45, 50}));
}

TEST(SMALL, an_infinity_reaches_only_its_own_windows) {
  array x = zero_array(OT_F32, SHAPE(40, 33)), expected = zero_array(OT_F32, SHAPE(32, 33));
  set_number(x, 20 * 33, INFINITY);
  for (int64_t row = 12; row <= 20; row++)
    set_number(expected, row * 33, INFINITY);
  expect_bits(
      ot_convolve(s, place(x, ROW_MAJOR), ot_full(s, 1, OT_F32, OT_LIST(9)), OT_LIST(0), NULL),
      expected);
}

/* The positions' axes, and then the window's. */
static array expected_windows(array x, window *w) {
  shape dims = positions_of(x.shape, w);
  for (int i = 0; i < w->sizes.rank; i++)
    dims.dims[dims.rank++] = w->sizes.dims[i];
  array all = zero_array(x.dtype, dims);
  for (int64_t i = 0, index[OT_MAX_RANK]; i < all.count; i++) {
    unravel(dims, i, index);
    int64_t under = element_under(x.shape, w, index, index + x.shape.rank);
    if (under >= 0)
      memcpy(element_at(all, i), element_at(x, under), x.size);
  }
  return all;
}

TEST(SMALL, sliding_windows_and_patches) {
  for (int round = 0; round < rounds(8, 200); round++) {
    int kind = round % 4, rank = kind == 2 ? 2 : 3;
    array x = random_array(dtypes_by_size[round % 5],
                           random_shape(kind < 2 ? 0 : rank + 1, 5, rounds(100, 2000)));
    rank = kind == 0 ? (int)random_between(0, x.shape.rank) : kind == 1 ? x.shape.rank : rank;
    int first = kind == 0 ? -1 : kind == 1 ? 0 : x.shape.rank - rank - 1;
    window w = random_window(x.shape, rank, first, 20);
    w.widths[0][1] %= 2;
    w.sizes.dims[0] = w.padding == OT_PADDING_EXPLICIT
                          ? 1 + (x.shape.dims[w.axes[0]] >= w.dilations[0])
                          : w.sizes.dims[0];
    describe_window(x.dtype, x.shape, &w);
    ot_tensor *input = place(x, any_placement());
    const ot_convolve_options *o = options_for(&w);
    array expected = expected_windows(x, &w);
    if (kind == 0) {
      expect_bits(ot_sliding_window_view(s, input, w.axes, w.sizes.dims, rank, o), expected);
    } else {
      /* The channels move behind the window, and the positions become one axis. */
      shape dims = x.shape;
      dims.rank++;
      dims.dims[first] = 1;
      for (int i = 0; i < rank; i++) {
        dims.dims[first] *= expected.shape.dims[first + i];
        dims.dims[first + 1 + i] = w.sizes.dims[i];
      }
      int64_t channels = kind > 1 ? dims.dims[x.shape.rank] = x.shape.dims[x.shape.rank - 1] : 1;
      int64_t taps = zero_array(OT_U8, w.sizes).count;
      array patches = zero_array(x.dtype, dims);
      for (int64_t i = 0; i < patches.count; i++) {
        int64_t channel = i % channels, tap = i / channels % taps, position = i / channels / taps;
        memcpy(element_at(patches, i),
               element_at(expected, (position * channels + channel) * taps + tap), x.size);
      }
      ot_tensor *found = (kind == 1   ? ot_extract_patches
                          : kind == 2 ? ot_extract_image_patches
                                      : ot_extract_volume_patches)(s, input, w.sizes.dims, rank, o);
      destination d = new_destination(x.dtype, dims, SCATTERED);
      ot_assign(s, d.view, found);
      expect_written(&d, patches);
      expect_bits(found, patches);
    }
    next_scope();
  }
}

#define F32(...) ot_full(s, 1, OT_F32, OT_LIST(__VA_ARGS__))
#define OPTIONS(...) (&(ot_convolve_options){sizeof(ot_convolve_options), __VA_ARGS__})

TEST(SMALL, windows_that_do_not_overlap_can_be_written) {
  ot_tensor *x = ot_arange_int(s, 0, 5, 1, OT_I8);
  ot_assign(
      s,
      ot_sliding_window_view(s, x, (int64_t[]){0}, OT_LIST(2), OPTIONS(.strides = (int64_t[]){3})),
      ot_scalar_int(s, 9));
  expect_bits(x, array_of(OT_I8, SHAPE(5), (int8_t[]){9, 9, 2, 9, 9}));
  EXPECT_REFUSED(
      ot_assign(s, ot_sliding_window_view(s, F32(5), (int64_t[]){0}, OT_LIST(2), NULL), F32(1)),
      "overlaps itself");
  const ot_convolve_options *pads = OPTIONS(OT_PADDING_SAME, .strides = (int64_t[]){2});
  EXPECT_REFUSED(
      ot_assign(s, ot_sliding_window_view(s, F32(5), (int64_t[]){0}, OT_LIST(2), pads), F32(1)),
      "read-only");
}

TEST(SMALL, refusals) {
  expect_shape(ot_convolve(s, F32(3), F32(4), OT_LIST(0), NULL), OT_F32, SHAPE(0));
  EXPECT_REFUSED(ot_convolve(s, F32(3), F32(5), OT_LIST(0), NULL),
                 "spans 5 on axis 0, which has 3");
  EXPECT_REFUSED(ot_convolve(s, F32(3), F32(0), OT_LIST(0), NULL), "window's size on axis 0 is 0");
  EXPECT_REFUSED(ot_convolve(s, F32(3, 3), F32(2), OT_LIST(0, 1), NULL),
                 "2 axes were given for a kernel of shape (2)");
  EXPECT_REFUSED(ot_convolve(s, F32(3, 3), F32(2, 2), OT_LIST(1, -1), NULL), "named twice");
  EXPECT_REFUSED(ot_convolve(s, F32(3), NULL, OT_LIST(0), NULL), "the kernel is NULL");
  EXPECT_REFUSED(ot_convolve(s, F32(3), ot_cast(s, F32(1), OT_F16), OT_LIST(0), NULL),
                 "x is f32 and the kernel is f16");
  EXPECT_REFUSED(ot_convolve(s, F32(3), F32(2), OT_LIST(0), OPTIONS(3)),
                 "3 is not a kind of padding");
  EXPECT_REFUSED(ot_convolve(s, F32(3), F32(2), OT_LIST(0), OPTIONS(OT_PADDING_EXPLICIT)),
                 "given together");
  EXPECT_REFUSED(ot_convolve(s, F32(3), F32(2), OT_LIST(0),
                             OPTIONS(OT_PADDING_EXPLICIT, .widths = (int64_t[]){0, -1})),
                 "padding on axis 0 is -1");
  EXPECT_REFUSED(ot_convolve(s, F32(3), F32(2), OT_LIST(0), OPTIONS(.strides = (int64_t[]){0})),
                 "stride on axis 0 is 0");
  EXPECT_REFUSED(ot_convolve(s, F32(3), F32(999), OT_LIST(0),
                             OPTIONS(OT_PADDING_SAME, .dilations = (int64_t[]){1LL << 56})),
                 "spans more than");
  EXPECT_REFUSED(ot_extract_patches(s, F32(3, 3), OT_LIST(2), NULL),
                 "1 sizes were given for 2 axes");
  EXPECT_REFUSED(ot_extract_image_patches(s, F32(3, 3), OT_LIST(2, 2), NULL),
                 "needs at least 3 axes");
  EXPECT_REFUSED(ot_extract_volume_patches(s, F32(3, 3, 3, 3), NULL, 3, NULL), "sizes is NULL");
}
