/* Maps, generators and reductions made from scalar functions. The same functions, called in a plain
   loop, give what is expected. */
#include "harness/lines.h"

#include <omptensor/device/custom.h>
#include <omptensor/device/half.h>
#include <string.h>

static uint8_t scramble(uint8_t x) { return (uint8_t)(x * 37 + 11); }
static float quarter(ot_f16 x) { return ot_widen_f16(x) / 4; }
static int16_t blend(uint8_t a, int64_t b, uint32_t c) { return (int16_t)(a * 3L + (b >> 50) + c); }
static ot_c128 join(double re, ot_c128 z) { return (ot_c128){re, z.re}; }
static int32_t share(int32_t a, int32_t b) { return a / b; }

OT_DEFINE_MAP(scrambled, scramble, uint8_t, uint8_t);
OT_DEFINE_MAP(quarters, quarter, float, ot_f16);
OT_DEFINE_MAP3(blended, blend, int16_t, uint8_t, int64_t, uint32_t);
OT_DEFINE_MAP2(joined, join, ot_c128, double, ot_c128);
OT_DEFINE_MAP2(shares, share, int32_t, int32_t, int32_t);

#define AT(type, a, i) (((type *)(a).data)[i])

static ot_tensor *anywhere(array a) {
  return place(a, random_between(0, 1) ? ROW_MAJOR : any_placement());
}

static void expect_result(ot_tensor *x, array expected) {
  if (random_between(0, 1)) {
    expect_bits(x, expected);
    return;
  }
  destination d = new_destination(expected.dtype, expected.shape, any_placement());
  ot_assign(s, d.view, x);
  expect_written(&d, expected);
}

/* An operand that broadcasts to `dims`; `stretched` gets its value for each result. */
static ot_tensor *broadcast_operand(ot_dtype dtype, shape dims, array *stretched) {
  shape own = dims;
  for (int i = 0, odds = (int)random_between(0, 3); i < dims.rank; i++)
    own.dims[i] = random_between(1, 3) <= odds ? 1 : dims.dims[i];
  array a = random_array(dtype, own);
  *stretched = zero_array(dtype, dims);
  for (int64_t i = 0, index[OT_MAX_RANK]; i < stretched->count; i++) {
    unravel(dims, i, index);
    for (int axis = 0; axis < dims.rank; axis++)
      index[axis] = own.dims[axis] == 1 ? 0 : index[axis];
    memcpy(element_at(*stretched, i), element_at(a, ravel(own, index)), a.size);
  }
  return anywhere(a);
}

static void check_maps(shape dims) {
  describe_case("shape %s", shape_text(dims));
  array bytes = random_array(OT_U8, dims), halves = uniform_array(OT_F16, dims, -9, 9);
  array pairs = random_array(OT_C128, dims), longs, words, doubles;
  ot_tensor *x = anywhere(bytes), *y = broadcast_operand(OT_I64, dims, &longs);
  ot_tensor *z = broadcast_operand(OT_U32, dims, &words);
  ot_tensor *re = broadcast_operand(OT_F64, dims, &doubles);
  array expected[] = {zero_array(OT_U8, dims), zero_array(OT_F32, dims), zero_array(OT_I16, dims),
                      zero_array(OT_C128, dims)};
  for (int64_t i = 0; i < bytes.count; i++) {
    AT(uint8_t, expected[0], i) = scramble(AT(uint8_t, bytes, i));
    set_number(expected[1], i, get_number(halves, i) / 4);
    AT(int16_t, expected[2], i) =
        blend(AT(uint8_t, bytes, i), AT(int64_t, longs, i), AT(uint32_t, words, i));
    AT(ot_c128, expected[3], i) = join(AT(double, doubles, i), AT(ot_c128, pairs, i));
  }
  expect_result(scrambled(s, x), expected[0]);
  expect_result(quarters(s, anywhere(halves)), expected[1]);
  expect_result(blended(s, x, y, z), expected[2]);
  expect_result(joined(s, re, anywhere(pairs)), expected[3]);
  next_scope();
}

TEST(SMALL, maps_of_any_views) {
  for (int round = 0; round < rounds(3, 150); round++)
    check_maps(random_shape(0, 5, rounds(300, 20000)));
}

TEST(SMALL, maps_around_a_block_of_runs) {
  static const int64_t counts[] = {4097, 0,    1,    15,   16,   17,   255,
                                   1023, 1024, 1025, 4095, 4096, 70001};
  for (int i = 0; i < rounds(1, COUNT(counts)); i++)
    check_maps(SHAPE(counts[i]));
}

/* On the CPU, a division by a padding of zeros would trap. */
TEST(SMALL, scalars_short_runs_and_updates_in_place) {
  ot_tensor *x = ot_from_host(s, (int32_t[]){1, 2, 3, 4, 6}, OT_I32, OT_LIST(5));
  ot_assign(s, x, shares(s, ot_scalar_int(s, 12), x));
  expect_bits(x, array_of(OT_I32, SHAPE(5), (int32_t[]){12, 6, 4, 3, 2}));
}

TEST(SMALL, custom_ops_are_lazy) {
  ot_tensor *x = place(random_array(OT_U8, SHAPE(9)), ROW_MAJOR);
  take_trace();
  ot_tensor *y = scrambled(s, x);
  assert_string_equal(take_trace(), "");
  ot_eval(s, &y, 1);
  assert_non_null(strstr(take_trace(), ": scrambled"));
}

typedef struct {
  int64_t weights[3];
  char more[100000]; /* longer than any plan that a queue keeps */
} digits;

static int16_t weigh(const int64_t *index, const digits *p) {
  return (int16_t)(index[0] * p->weights[0] + index[1] * p->weights[1] + index[2] * p->weights[2] +
                   p->more[sizeof p->more - 1]);
}

static double constant(const int64_t *index, const double *value) { return *value; }

OT_DEFINE_GENERATOR(weighed, weigh, int16_t, 3, digits);
OT_DEFINE_GENERATOR(one_value, constant, double, 0, double);

TEST(SMALL, generators) {
  for (int round = 0; round < rounds(3, 60); round++) {
    static digits p;
    memcpy(p.weights, (int64_t[]){1000, -100, 1}, sizeof p.weights);
    p.more[sizeof p.more - 1] = 7;
    array expected = zero_array(OT_I16, random_shape(3, 3, rounds(300, 9000)));
    for (int64_t i = 0, index[OT_MAX_RANK]; i < expected.count; i++) {
      unravel(expected.shape, i, index);
      AT(int16_t, expected, i) = weigh(index, &p);
    }
    ot_tensor *x = weighed(s, expected.shape.dims, 3, &p);
    p.weights[0] = 0;
    expect_result(x, expected);
  }
  expect_bits(one_value(s, OT_NONE, &(double){2.5}), array_of(OT_F64, (shape){0}, &(double){2.5}));
  expect_bits(one_value(s, OT_NONE, NULL), zero_array(OT_F64, (shape){0}));
}

typedef struct {
  uint64_t count, sum;
  uint8_t largest;
  uint64_t ballast[5]; /* two of these are too many registers for AMD's arguments */
} tally;

static uint32_t mix(uint32_t a, uint32_t b) { return a + b + a * b; }
static tally no_tally(void) { return (tally){0, 0, 0}; }

static tally merge_tallies(tally a, tally b) {
  return (tally){a.count + b.count, a.sum + b.sum, a.largest > b.largest ? a.largest : b.largest};
}

static tally add_to_tally(tally t, uint8_t x) { return merge_tallies(t, (tally){1, x, x}); }
static uint64_t sum_up(tally t) { return t.count * 1000003 + t.sum * 257 + t.largest; }

OT_DEFINE_REDUCTION(mixed, mix, uint32_t, 0);
OT_DEFINE_REDUCER(tallied, uint64_t, uint8_t, tally, no_tally, add_to_tally, merge_tallies, sum_up);

static void check_reductions(shape dims, uint32_t axes) {
  describe_case("shape %s, axes %#x", shape_text(dims), axes);
  uint32_t flags = random_between(0, 1) ? OT_KEEP_DIMS : 0;
  shape kept = {0};
  for (int axis = 0; axis < dims.rank; axis++)
    if (flags || !(axes >> axis & 1))
      kept.dims[kept.rank++] = axes >> axis & 1 ? 1 : dims.dims[axis];
  array words = random_array(OT_U32, dims), bytes = random_array(OT_U8, dims);
  for (int64_t i = 0; i < words.count; i++)
    AT(uint32_t, words, i) *= 2; /* or the outcome would soon be -1 */
  array mixes = zero_array(OT_U32, kept), tallies = zero_array(OT_U64, kept);
  lines all = gather_lines(bytes, axes);
  for (int64_t line = 0; line < mixes.count; line++) {
    tally t = no_tally();
    for (int64_t i = line * all.length; i < (line + 1) * all.length; i++) {
      t = add_to_tally(t, AT(uint8_t, bytes, all.places[i]));
      AT(uint32_t, mixes, line) =
          mix(AT(uint32_t, mixes, line), AT(uint32_t, words, all.places[i]));
    }
    AT(uint64_t, tallies, line) = sum_up(t);
  }
  int64_t list[OT_MAX_RANK], count = list_axes(axes, list);
  expect_result(mixed(s, anywhere(words), list, count, flags), mixes);
  expect_result(tallied(s, anywhere(bytes), list, count, flags), tallies);
  next_scope();
}

TEST(SMALL, reductions_over_any_axes) {
  for (int round = 0; round < rounds(4, 200); round++) {
    shape dims = random_shape(0, 5, rounds(500, 30000));
    check_reductions(dims, random_axes(dims.rank));
  }
  check_reductions(SHAPE(3, 0), 2);
  check_reductions(SHAPE(3, 0), 1);
  check_reductions(SHAPE(3, 1600), 2);
  check_reductions(SHAPE(200, 5), 1);
}

TEST(NORMAL, reductions_of_many_passes) {
  static const int64_t lengths[] = {63, 64, 65, 256, 2047, 2048, 2049, 8192, 140000, 600000};
  EACH(length, lengths) {
    check_reductions(SHAPE(2, *length), 2);
    check_reductions(SHAPE(*length, 2), 1);
  }
}

TEST(NORMAL, lack_of_memory_leaves_nothing_behind) {
  ot_tensor *x = place(random_array(OT_U8, SHAPE(100000)), OFFSET);
  ot_eval(s, &x, 1);
  int64_t held = ot_queue_counter(q, OT_BYTES_IN_USE);
  ot_queue_limit_memory(q, held + 2048);
  ot_scope *inner = ot_scope_open(q);
  ot_eval(inner, OT_TENSORS(tallied(inner, x, OT_ALL_AXES, 0)));
  assert_int_equal(ot_scope_close(inner), OT_OUT_OF_MEMORY);
  assert_int_equal(ot_queue_counter(q, OT_BYTES_IN_USE), held);
}

TEST(HUGE, more_than_2_to_the_32_elements) {
  const int64_t count = (1LL << 32) + 16;
  ot_tensor *x =
      scrambled(s, ot_broadcast_to(s, ot_full_int(s, 1, OT_U8, OT_NONE), OT_LIST(count)));
  uint64_t expected = sum_up((tally){count, count * scramble(1), scramble(1)});
  expect_bits(tallied(s, x, OT_ALL_AXES, 0), array_of(OT_U64, (shape){0}, &expected));
}

ot_tensor *five_without_offloading(ot_scope *s);

TEST(SMALL, a_file_built_without_offloading_serves_only_the_cpu) {
  float five = 0;
  ot_to_host(s, five_without_offloading(s), &five, sizeof five);
  if (is_on_gpu())
    expect_error(OT_NO_DEVICE, "multiples was not compiled for a GPU");
  else
    assert_true(five == 5);
}

TEST(SMALL, refusals) {
  EXPECT_REFUSED(scrambled(s, ot_empty(s, OT_F32, OT_LIST(2))),
                 "scrambled: operand 0 is f32, but the function takes u8");
  EXPECT_REFUSED(scrambled(s, NULL), "is NULL");
  EXPECT_REFUSED(scrambled(s, ot_scalar_int(s, 256)), "256");
  EXPECT_REFUSED(shares(s, ot_empty(s, OT_I32, OT_LIST(2)), ot_empty(s, OT_I32, OT_LIST(3))),
                 "do not broadcast");
  EXPECT_REFUSED(weighed(s, OT_LIST(2, 2), NULL), "the function takes 3 indices");
  EXPECT_REFUSED(mixed(s, ot_empty(s, OT_U32, OT_LIST(2)), OT_LIST(1), 0), "axis 1 is outside");
  EXPECT_REFUSED(mixed(s, ot_empty(s, OT_U32, OT_LIST(2)), OT_LIST(0), OT_COPY), "flag");
  EXPECT_REFUSED(ot_custom_map(s, NULL, OT_NONE), "the op was not made by");
  EXPECT_REFUSED(ot_custom_map(s, &scrambled_op, OT_NONE), "it takes 1 tensors, not 0");
  assert_null(scrambled(NULL, NULL));
}
