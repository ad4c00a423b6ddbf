#include "harness/number.h"

#include <math.h>
#include <omptensor/device/limits.h>
#include <omptensor/device/random.h>
#include <stdlib.h>
#include <string.h>

/* Random123's kat_vectors. */
TEST(SMALL, philox_gives_its_published_answers) {
  const struct {
    uint32_t key[2];
    ot_random_block counter, answer;
  } table[] = {
      {{0, 0}, {{0, 0, 0, 0}}, {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}}},
      {{~0U, ~0U}, {{~0U, ~0U, ~0U, ~0U}}, {{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}}},
      {{0xa4093822, 0x299f31d0},
       {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}},
       {{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}}};
  EACH(row, table) {
    ot_random_block found = ot_philox(row->key[0], row->key[1], row->counter);
    assert_memory_equal(&found, &row->answer, sizeof found);
  }
  expect_bits(ot_random_uniform(s, 0, 0, OT_F32, OT_LIST(4)),
              array_of(OT_F32, SHAPE(4),
                       (float[]){0x.6627e8p0F, 0x.e169c5p0F, 0x.bc57acp0F, 0x.9b00dbp0F}));
}

/* Bytes [first, first + bytes) of element n, in a stream of elements of `size` bytes. */
static uint64_t stream_bits(uint64_t seed, uint64_t n, size_t size, size_t first, size_t bytes) {
  uint64_t block = n / (16 / size), bits = 0;
  ot_random_block words = ot_philox(seed, seed >> 32, (ot_random_block){{block, block >> 32}});
  memcpy(&bits, (char *)&words + n % (16 / size) * size + first, bytes);
  return bits;
}

static array uniform_on_host(uint64_t seed, uint64_t offset, ot_dtype dtype, shape dims) {
  static const int precision[] = {11, 8, 24, 53, 24, 53};
  array a = zero_array(dtype, dims);
  size_t part = a.size / (dtype_is_complex(dtype) ? 2 : 1);
  int kept = precision[dtype - OT_F16];
  for (int64_t i = 0; i < a.count; i++) {
    long double parts[2] = {0};
    for (size_t k = 0; k * part < a.size; k++)
      parts[k] =
          ldexpl(stream_bits(seed, offset + i, a.size, k * part, part) >> (8 * part - kept), -kept);
    set_number(a, i, __builtin_complex(parts[0], parts[1]));
  }
  return a;
}

TEST(SMALL, uniform_values_are_the_documented_bits_at_any_offset_and_through_any_view) {
  const uint64_t offsets[] = {0, 1, 6, ((uint64_t)1 << 34) - 3, UINT64_MAX - 7, UINT64_MAX - 4};
  shape dims = SHAPE(rounds(4, 72), rounds(9, 97));
  for (ot_dtype dtype = OT_F16; dtype <= OT_C128; dtype++)
    EACH(offset, offsets) {
      uint64_t seed = random_bits();
      describe_case("%s from %llu", ot_dtype_name(dtype), (unsigned long long)*offset);
      array expected = uniform_on_host(seed, *offset, dtype, dims);
      ot_tensor *x = ot_random_uniform(s, seed, *offset, dtype, dims.dims, 2);
      ot_tensor *widened = ot_cast(s, x, dtype_is_complex(dtype) ? OT_C128 : OT_F64);
      ot_tensor *turned = ot_copy(s, ot_permute_dims(s, x, OT_LIST(1, 0)));
      expect_bits(ot_cast(s, widened, dtype), expected);
      expect_bits(ot_permute_dims(s, turned, OT_LIST(1, 0)), expected);
      expect_bits(x, expected);
      next_scope();
    }
}

static long double normal_cdf(long double x) { return erfcl(-x / sqrtl(2)) / 2; }
static long double uniform_cdf(long double x) { return x; }

TEST(SMALL, normal_values_are_the_quantiles_of_their_bits) {
  for (ot_dtype dtype = OT_F32; dtype <= OT_F64; dtype++) {
    array found = fetch(ot_random_normal(s, 5, 3, dtype, OT_LIST(rounds(4, 72), rounds(9, 997))));
    for (int64_t i = 0; i < found.count; i++) {
      long double x = creall(get_number(found, i)), density = expl(-x * x / 2) / sqrtl(2 * M_PI);
      long double p =
          ldexpl(stream_bits(5, 3 + i, found.size, 0, found.size) + 0.5L, -8 * (int)found.size);
      long double error = x < 0 ? normal_cdf(x) - p : normal_cdf(-x) - (1 - p);
      if (!(fabsl(error / density) <= 8 * unit_in_last_place(dtype, fmaxl(fabsl(x), 1))))
        fail_case("element %lld is %Lg, for the quantile %Lg", (long long)i, x, p);
    }
  }
  for (int shift = 0; shift < 32; shift++) {
    long double p = ((0x7fffffffU >> shift) + 0.5L) * 0x1p-32L;
    assert_true(fabsl(normal_cdf(ot_normal_f32(0x7fffffffU >> shift)) / p - 1) < 2e-5);
  }
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* `grain` allows for the steps of a short dtype. The bounds are about five standard errors. */
static void check_distribution(ot_tensor *x, long double (*cdf)(long double), const double *moments,
                               double grain) {
  array sample = fetch(ot_cast(s, x, OT_F64));
  double *values = (double *)sample.data, n = (double)sample.count, sums[4] = {0}, lagged = 0;
  for (int64_t i = 0; i < sample.count; i++) {
    for (int k = 0; k < 4; k++)
      sums[k] += pow(values[i], k + 1) / n;
    lagged += i ? (values[i] - moments[0]) * (values[i - 1] - moments[0]) / n : 0;
  }
  for (int k = 0; k < 4; k++)
    assert_true(fabs(sums[k] - moments[k]) < 5 * sqrt(moments[2 * k + 1] / n) + grain);
  assert_true(fabs(lagged) < 5 * moments[1] / sqrt(n));
  qsort(values, sample.count, sizeof *values, compare);
  for (int64_t i = 0; i < sample.count; i++)
    if (fabsl(cdf(values[i]) - ((double)i + 0.5) / n) > 2.3 / sqrt(n) + grain)
      fail_case("Kolmogorov-Smirnov fails at %g", values[i]);
  assert_true(cdf != uniform_cdf || (values[0] >= 0 && values[sample.count - 1] < 1));
}

TEST(NORMAL, moments_and_kolmogorov_smirnov) {
  const double uniform[] = {1 / 2.0, 1 / 3.0, 1 / 4.0, 1 / 5.0, 1 / 6.0, 1 / 7.0, 1 / 8.0, 1 / 9.0};
  const double normal[] = {0, 1, 0, 3, 0, 15, 0, 105};
  for (ot_dtype dtype = OT_F16; dtype <= OT_F64; dtype++, next_scope()) {
    describe_case("%s", ot_dtype_name(dtype));
    double grain = ot_limits_of(dtype).epsilon / 2;
    check_distribution(ot_random_uniform(s, 11, 0, dtype, OT_LIST(1000000)), uniform_cdf, uniform,
                       grain);
    check_distribution(ot_random_normal(s, 12, 0, dtype, OT_LIST(1000, 1000)), normal_cdf, normal,
                       grain);
  }
}

TEST(SMALL, bounded_integers) {
  const struct {
    ot_dtype dtype;
    int64_t low, high;
  } table[] = {{OT_BOOL, 0, 2},
               {OT_I8, -128, 128},
               {OT_U16, 7, 8},
               {OT_I32, -3, 4},
               {OT_I64, INT64_MIN, INT64_MAX}};
  EACH(row, table) {
    array expected = zero_array(row->dtype, SHAPE(rounds(50, 7001)));
    unsigned __int128 range = (__int128)row->high - row->low;
    for (int64_t i = 0; i < expected.count; i++) {
      unsigned __int128 further =
          range >> 32 ? range * stream_bits(~(uint64_t)9, 1 + i, 8, 0, 8) >> 64 : 0;
      set_wrapped(expected, i,
                  row->low + (__int128)((range * stream_bits(9, 1 + i, 8, 0, 8) + further) >> 64));
    }
    expect_bits(ot_random_integers(s, 9, 1, row->low, row->high, row->dtype, &expected.count, 1),
                expected);
  }
  EXPECT_REFUSED(ot_random_integers(s, 0, 0, 3, 3, OT_I8, OT_NONE), "[3, 3) is empty");
  EXPECT_REFUSED(ot_random_integers(s, 0, 0, 0, 129, OT_I8, OT_NONE), "128 is out of range");
  EXPECT_REFUSED(ot_random_uniform(s, 0, 0, OT_I8, OT_NONE), "cannot give i8");
  EXPECT_REFUSED(ot_random_normal(s, 0, 0, OT_C64, OT_NONE), "cannot give c64");
}

TEST(NORMAL, integers_of_a_wide_range_have_no_bias) {
  enum { COUNT = 30000 };
  array drawn = fetch(ot_random_integers(s, 1, 0, 0, 3LL << 61, OT_I64, OT_LIST(COUNT)));
  int counts[3] = {0};
  for (int i = 0; i < COUNT; i++)
    counts[((const int64_t *)drawn.data)[i] % 3]++;
  EACH(count, counts) assert_in_range(*count, COUNT / 3 - 400, COUNT / 3 + 400);
}

TEST(SMALL, limits_of_every_dtype) {
  for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++) {
    ot_limits limits = ot_limits_of(dtype);
    array a = zero_array(dtype, SHAPE(2));
    if (dtype_is_float(dtype)) {
      long double top_step = unit_in_last_place(dtype, limits.max);
      set_number(a, 0, limits.max);
      set_number(a, 1, limits.max + top_step);
      assert_true(get_number(a, 0) == -limits.lowest && get_number(a, 1) == limits.infinity);
      assert_true(limits.epsilon == unit_in_last_place(dtype, 1) && isnan(limits.nan));
      assert_true((long double)limits.min * limits.epsilon == unit_in_last_place(dtype, 0));
    } else {
      set_number(a, 0, dtype == OT_BOOL ? 0 : -INFINITY);
      set_number(a, 1, INFINITY);
      assert_true(get_number(a, 0) == limits.lowest_integer &&
                  get_number(a, 1) == limits.max_integer);
    }
  }
}
