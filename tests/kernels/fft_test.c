/* Transforms, against the sums that define them. */
#include "harness/lines.h"
#include "harness/number.h"

#include <math.h>
#include <stdlib.h>

typedef enum { FORWARD, INVERSE, FROM_REAL, TO_REAL, KINDS } kind;
typedef ot_tensor *transform(ot_scope *, ot_tensor *, const int64_t *, int64_t,
                             const ot_fft_options *);
static transform *const transforms[KINDS] = {ot_fft, ot_ifft, ot_rfft, ot_irfft};

typedef struct {
  shape shape;
  int64_t count;
  number *at;
} numbers;

static numbers new_numbers(shape dims) {
  int64_t count = zero_array(OT_BOOL, dims).count;
  return (numbers){dims, count, scratch((size_t)count * sizeof(number))};
}

/* Splits by the least factor, so that long lines can be checked too. */
static void sum_line(const number *x, int64_t step, int64_t n, const number *roots,
                     int64_t root_step, number *y) {
  int64_t factor = 2;
  while (factor < n && n % factor)
    factor++;
  if (n == 1) {
    *y = *x;
    return;
  }
  int64_t m = n / factor;
  number *parts = malloc((size_t)n * sizeof *parts);
  for (int64_t j = 0; j < factor; j++)
    sum_line(x + j * step, step * factor, m, roots, root_step * factor, parts + j * m);
  for (int64_t k = 0; k < n; k++) {
    long double re = 0, im = 0;
    for (int64_t j = 0, power = 0; j < factor; j++, power += k - (power + k >= n ? n : 0)) {
      number a = parts[j * m + k % m], b = roots[power * root_step];
      re += creall(a) * creall(b) - cimagl(a) * cimagl(b);
      im += creall(a) * cimagl(b) + cimagl(a) * creall(b);
    }
    y[k] = __builtin_complex(re, im);
  }
  free(parts);
}

static numbers transform_axis(numbers x, int axis, int64_t n, kind how, ot_fft_norm norm) {
  bool is_inverse = how == INVERSE || how == TO_REAL;
  shape dims = x.shape;
  int64_t dim = dims.dims[axis], kept = dims.dims[axis] = how == FROM_REAL ? n / 2 + 1 : n,
          inner = 1;
  for (int i = axis + 1; i < dims.rank; i++)
    inner *= dims.dims[i];
  numbers y = new_numbers(dims), work = new_numbers(SHAPE(3 * n));
  number *roots = work.at, *line = roots + n, *sums = line + n;
  long double scale = norm == OT_NORM_ORTHO                      ? sqrtl(n)
                      : is_inverse == (norm == OT_NORM_BACKWARD) ? n
                                                                 : 1;
  for (int64_t i = 0; i < n; i++)
    roots[i] = cexpl((is_inverse ? 2 : -2) * acosl(-1) * I * i / n);
  for (int64_t l = 0; l < y.count / kept; l++) {
    for (int64_t i = 0; i < n; i++)
      line[i] = how == TO_REAL && 2 * i > n ? conjl(line[n - i])
                : i < dim                   ? x.at[(l / inner * dim + i) * inner + l % inner]
                                            : 0;
    sum_line(line, 1, n, roots, 1, sums);
    for (int64_t i = 0; i < kept; i++)
      y.at[(l / inner * kept + i) * inner + l % inner] =
          (how == TO_REAL ? creall(sums[i]) : sums[i]) / scale;
  }
  return y;
}

static bool is_double(ot_dtype dtype) { return dtype == OT_F64 || dtype == OT_C128; }

/* The error's norm is within a few roundings for each doubling of the length. */
static void check(kind how, ot_dtype dtype, shape dims, const int64_t *axes, int64_t count,
                  const int64_t *lengths) {
  array x = zero_array(dtype, dims);
  numbers expected = new_numbers(dims);
  for (int64_t i = 0; i < x.count; i++) {
    set_number(
        x, i,
        __builtin_complex(random_between(-9999, 9999) / 7e3L, random_between(-9999, 9999) / 7e3L));
    expected.at[i] = get_number(x, i);
  }
  ot_fft_options options = {lengths, (ot_fft_norm)random_between(0, 2)};
  long double points = 1;
  for (int64_t turn = 0; turn < count; turn++) {
    int64_t i = how == FROM_REAL ? count - 1 - turn : turn, dim = dims.dims[axes[i]];
    kind own = i == count - 1 ? how : how % 2;
    int64_t n = lengths ? lengths[i] : own == TO_REAL ? 2 * dim - 2 : dim;
    expected = transform_axis(expected, (int)axes[i], n, own, options.norm);
    points *= n;
  }
  describe_case("kind %d of %s %s to %s", how, ot_dtype_name(dtype), shape_text(dims),
                shape_text(expected.shape));
  ot_tensor *result = transforms[how](s, place(x, any_placement()), axes, count, &options);
  ot_dtype gives = (how == TO_REAL ? OT_F32 : OT_C64) + is_double(dtype);
  expect_shape(result, gives, expected.shape);
  array found = fetch_or_assign(result);
  long double error = 0, size = 0;
  for (int64_t i = 0; i < found.count; i++) {
    error += powl(cabsl(get_number(found, i) - expected.at[i]), 2);
    size += powl(cabsl(expected.at[i]), 2);
  }
  if (!(sqrtl(error) <= sqrtl(size) * unit_in_last_place(gives, 1) * (2 + log2l(points) / 4)))
    fail_case("the error is %Lg ulp", sqrtl(error / size) / unit_in_last_place(gives, 1));
  next_scope();
}

static ot_dtype dtype_for(kind how) {
  return (ot_dtype)random_between(how == FROM_REAL || !random_between(0, 3) ? OT_F16 : OT_C64,
                                  how == FROM_REAL ? OT_F64 : OT_C128);
}

static void check_length(kind how, ot_dtype dtype, int64_t n, int64_t lines) {
  int64_t dim = how == TO_REAL ? n / 2 + 1 : n, axis = random_between(0, 1);
  check(how, dtype, axis ? SHAPE(lines, dim) : SHAPE(dim, lines), &axis, 1, &n);
}

TEST(SMALL, each_radix) {
  const int64_t lengths[] = {1, 2, 11, 24, 31, 59, 105, 127, 256};
  EACH(n, lengths)
  for (ot_dtype dtype = OT_C64; dtype <= OT_C128; dtype++)
    check_length((kind)(*n % 3 ? FORWARD : TO_REAL), dtype, *n, 3);
}

TEST(NORMAL, every_length_to_300) {
  for (int64_t n = 1; n <= 300; n++)
    for (kind how = FORWARD; how < KINDS; how++)
      if (!is_emulated() || how == n % KINDS)
        check_length(how, dtype_for(how), n, 2);
}

TEST(SMALL, any_axes_and_lengths) {
  for (int round = 0; round < rounds(4, 100); round++) {
    kind how = round % KINDS;
    shape dims = random_shape(1, 4, rounds(60, 1500));
    int64_t axes[4], lengths[4], count = random_between(1, dims.rank),
                                 first = random_between(0, dims.rank - 1);
    bool has_lengths = round % 3 == 0;
    for (int i = 0; i < count; i++) {
      axes[i] = (first + i) % dims.rank;
      lengths[i] = random_between(1, 14);
      has_lengths |= dims.dims[axes[i]] < 2;
    }
    check(how, dtype_for(how), dims, axes, count, has_lengths ? lengths : NULL);
  }
}

TEST(SMALL, two_passes) { check(FORWARD, OT_C128, SHAPE(2560), OT_LIST(0), NULL); }

TEST(NORMAL, long_lines) {
  /* On both sides of what a tile holds, and with a prime for Bluestein's method. */
  const int64_t lengths[] = {1000, 1009, 1080, 2048, 2160, 2401, 2560, 4096,  4320,
                             4374, 5040, 5120, 6561, 8192, 8640, 8748, 10403, 15625};
  EACH(n, lengths)
  for (kind how = (kind)(*n % 2); how < KINDS; how += 2)
    check_length(how, dtype_for(how), *n, random_between(1, 3));
  for (int round = 0; round < 6; round++)
    check_length(round % KINDS, dtype_for(round % KINDS),
                 random_between(18, 90) * random_between(18, 90), 1);
  check(INVERSE, OT_C64, SHAPE(2400, 3, 6), OT_LIST(2, 0), NULL);
  check(FORWARD, OT_C128, SHAPE(300, 300), OT_LIST(1), NULL);
}

/* A prime for each length that it is padded to, until no tile holds two such lines. */
TEST(NORMAL, convolutions_in_a_tile) {
  const int64_t primes[] = {379, 443, 509, 521, 761, 887, 1021, 1031, 1531, 1789, 2039, 2053};
  EACH(n, primes)
  for (ot_dtype dtype = OT_C64; dtype <= OT_C128; dtype++)
    check(FORWARD, dtype, SHAPE(*n < 1000 ? 3 : 1, *n), OT_LIST(1), NULL);
}

/* The transform of a shifted impulse is a wave, whose values are known. */
static void check_wave(ot_dtype dtype, int64_t n, int64_t lines, double tolerance) {
  int64_t shift = n / 3 + 1, step = n / 101 + 1;
  describe_case("%lld lines of %lld %s", (long long)lines, (long long)n, ot_dtype_name(dtype));
  ot_tensor *impulse =
      ot_cast(s, ot_equal(s, ot_arange_int(s, 0, n, 1, OT_I64), ot_scalar_int(s, shift)), dtype);
  ot_tensor *waves = ot_fft(s, ot_broadcast_to(s, impulse, OT_LIST(lines, n)), OT_LIST(1), NULL);
  array found = fetch(ot_slice(s, waves, 1, 0, n, step));
  for (int64_t i = 0; i < found.count; i++) {
    int64_t power = (int64_t)((__int128)(i % found.shape.dims[1]) * step * shift % n);
    if (!(cabsl(get_number(found, i) - cexpl(-2 * acosl(-1) * I * power / n)) <= tolerance))
      fail_case("sample %lld is wrong", (long long)i);
  }
  ot_tensor *back = ot_ifft(s, waves, OT_LIST(1), NULL);
  assert_true(ot_item(s, ot_max(s, ot_abs(s, ot_subtract(s, back, impulse)), OT_ALL_AXES, 0)) <=
              tolerance);
  next_scope();
}

TEST(NORMAL, three_passes_and_batches_that_share_their_room) {
  check_wave(OT_C128, 400000, 1, 4e-15);
  if (!is_emulated()) {
    check_wave(OT_C128, 1009, 1100, 4e-15);
    check_wave(OT_C128, 4099, 1700, 4e-15);
  }
}

TEST(SMALL, a_short_prime_length_needs_no_room) {
  ot_tensor *x = place(uniform_array(OT_C64, SHAPE(8, 127), -1, 1), ROW_MAJOR);
  int64_t bytes = ot_queue_counter(q, OT_BYTES_IN_USE), tables = 8 * 3 * 256;
  ot_queue_trim(q);
  ot_eval(s, OT_TENSORS(ot_fft(s, x, OT_LIST(1), NULL)));
  assert_in_range(ot_queue_counter(q, OT_PEAK_BYTES_IN_USE), 0, 2 * bytes + tables);
}

TEST(HUGE, the_longest_lines) {
  check_wave(OT_C64, 1 << 26, 2, 2e-6);
  check_wave(OT_C128, 10000019, 3, 8e-15);
  check_wave(OT_C64, (int64_t)5 << 28, 1, 2e-6);
  check_wave(OT_C64, 4096, (1 << 19) + 1, 2e-6);
}

TEST(SMALL, shifts_and_frequencies) {
  ot_tensor *k = ot_fftfreq(s, 5, 0.1, OT_F32), *middle = ot_fftshift(s, k, OT_ALL_AXES);
  expect_bits(k, array_of(OT_F32, SHAPE(5), (float[]){0, 2, 4, -4, -2}));
  expect_bits(middle, array_of(OT_F32, SHAPE(5), (float[]){-4, -2, 0, 2, 4}));
  expect_bits(ot_ifftshift(s, middle, OT_LIST(-1)), fetch(k));
  expect_bits(ot_rfftfreq(s, 4, 1, OT_F64), array_of(OT_F64, SHAPE(3), (double[]){0, 0.25, 0.5}));
}

TEST(SMALL, refusals) {
#define ONES(dtype, ...) ot_full(s, 1, dtype, OT_LIST(__VA_ARGS__))
  EXPECT_REFUSED(ot_fft(s, ONES(OT_I32, 4), OT_ALL_AXES, NULL), "x is i32");
  EXPECT_REFUSED(ot_rfft(s, ONES(OT_C64, 4), OT_ALL_AXES, NULL), "x is c64");
  EXPECT_REFUSED(ot_rfft(s, ONES(OT_F32, 4), OT_NONE, NULL), "needs an axis");
  EXPECT_REFUSED(ot_fft(s, ONES(OT_C64, 0), OT_ALL_AXES, NULL), "a transform of length 0");
  EXPECT_REFUSED(ot_irfft(s, ONES(OT_C64, 1), OT_ALL_AXES, NULL), "a transform of length 0");
  EXPECT_REFUSED(ot_fft(s, ONES(OT_C64, 4), OT_LIST(0, 0), NULL), "named twice");
  EXPECT_REFUSED(ot_fft(s, ONES(OT_C64, 4), OT_LIST(0), &(ot_fft_options){.norm = 3}),
                 "3 is not a norm");
  EXPECT_REFUSED(ot_fftfreq(s, 0, 1, OT_F32), "0 samples");
}
