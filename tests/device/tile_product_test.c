/* The product that a team shares. Built with OT_HOST_LANES, it runs in the lane emulator. */
#include "harness/products.h"
#include "region_device.h"

#include <omptensor/device/tile_product.h>

#ifdef OT_HOST_LANES
#include "cpu/host_teams.h"
#endif

enum { PRODUCTS = 2, THREADS = 128 };

/* Operand b is stored transposed. Members are turned by `skew`, which breaks up the waves. */
typedef struct {
  void *a, *b, *c;
  ot_dtype reads, gives;
  uint32_t rows, columns, depth, members, skew;
  double beta;
} work;

#define MULTIPLY(in, out)                                                                          \
  ot_tile_product(                                                                                 \
      (i + w->skew) % w->members, w->members, 0.5,                                                 \
      OT_TILE_AT((const in *)w->a + n * w->rows * w->depth, w->rows, w->depth, w->depth, 1),       \
      OT_TILE_AT((const in *)w->b + n * w->columns * w->depth, w->depth, w->columns, 1, w->depth), \
      w->beta,                                                                                     \
      OT_TILE_AT((out *)w->c + n * w->rows * w->columns, w->rows, w->columns, w->columns, 1))

OT_FORCE_INLINE void do_share(const work *w, uint32_t i) {
  int64_t n = i / w->members;
  if (w->reads == OT_F16)
    MULTIPLY(ot_f16, float);
  else if (w->reads == OT_BF16)
    MULTIPLY(ot_bf16, ot_bf16);
  else if (w->reads == OT_F32)
    MULTIPLY(float, float);
  else
    MULTIPLY(double, double);
}

#ifdef OT_HOST_LANES
static void team(int32_t *global, int32_t *bound, const void *w, uintptr_t first) {
  do_share(w, ot_team() * THREADS + ot_thread());
}

static void share_tiles(work w) {
  run_teams_on_host(team, &w, 0, PRODUCTS * w.members / THREADS, THREADS);
}
#else
static void share_tiles(work w) {
#pragma omp target teams distribute parallel for device(region_device()) map(to : w)               \
    thread_limit(THREADS)
  for (uint32_t i = 0; i < PRODUCTS * w.members; i++)
    do_share(&w, i);
}
#endif

static void check_product(work w) {
  describe_case("%s, %u x %u, depth %u, %u members, skew %u", ot_dtype_name(w.reads), w.rows,
                w.columns, w.depth, w.members, w.skew);
  array a = operand_array(w.reads, SHAPE(PRODUCTS, w.rows, w.depth));
  array b = operand_array(w.reads, SHAPE(PRODUCTS, w.columns, w.depth));
  array c = operand_array(w.gives, SHAPE(PRODUCTS, w.rows, w.columns));
  ot_tensor *result =
      ot_copy(s, w.beta ? place(c, ROW_MAJOR) : ot_full(s, NAN, w.gives, c.shape.dims, 3));
  w.a = ot_data(s, place(a, OFFSET), 0);
  w.b = ot_data(s, place(b, ROW_MAJOR), 0);
  w.c = ot_data(s, result, OT_WRITE);
  share_tiles(w);
  array found = fetch(result);
  const exact_sum *left = exact_elements(a), *right = exact_elements(b);
  for (int64_t i = 0; i < c.count; i++) {
    int64_t row = i / w.columns, column = row / w.rows * w.columns + i % w.columns;
    exact_sum total = {2 * w.beta * get_number(c, i), 2 * w.beta, 0};
    for (int64_t k = 0; k < w.depth; k++) {
      exact_sum term = exact_product(&left[row * w.depth + k], &right[column * w.depth + k]);
      add_exactly(&total, &term);
    }
    total.value /= 2;
    expect_sum(found, i, &total, summing_error(w.reads, w.depth));
  }
  next_scope();
}

static void check_each_dtype(uint32_t members, uint32_t skew) {
  static const ot_dtype pairs[][2] = {
      {OT_F16, OT_F32}, {OT_BF16, OT_BF16}, {OT_F32, OT_F32}, {OT_F64, OT_F64}};
  EACH(pair, pairs)
  for (int round = 0; round < rounds(1, 8) && !lacks_unit_for((*pair)[0]); round++)
    check_product((work){.reads = (*pair)[0],
                         .gives = (*pair)[1],
                         .rows = random_between(1, rounds(20, 70)),
                         .columns = random_between(1, 50),
                         .depth = random_between(round != 3, rounds(20, 70)),
                         .members = members,
                         .skew = skew,
                         .beta = (double)random_between(0, 1) * 3});
}

TEST(SMALL, whole_waves) {
  check_each_dtype(64, 0);
  check_each_dtype(THREADS, 0);
}

TEST(SMALL, members_out_of_step_with_lanes) { check_each_dtype(THREADS, 5); }

#ifndef OT_HOST_LANES
TEST(SMALL, any_number_of_members) {
  check_each_dtype(1, 0);
  check_each_dtype(75, 0);
}

static void multiply_mapped(const ot_matrix_tile *tiles) {
#pragma omp target teams distribute parallel for device(region_device()) map(to : tiles[0 : 2])
  for (uint32_t i = 0; i < 64; i++)
    ot_tile_product(i, 64, 1, tiles[0], tiles[0], 0, tiles[1]);
}

TEST(SMALL, tiles_that_are_described_in_device_memory) {
  ot_tensor *x = ot_from_host(s, (float[]){1, 2, 3, 4}, OT_F32, OT_LIST(2, 2));
  ot_tensor *square = ot_empty(s, OT_F32, OT_LIST(2, 2));
  float *in = ot_data(s, x, 0), *out = ot_data(s, square, OT_WRITE);
  multiply_mapped((ot_matrix_tile[]){OT_TILE_AT(in, 2, 2, 2, 1), OT_TILE_AT(out, 2, 2, 2, 1)});
  expect_bits(square, array_of(OT_F32, SHAPE(2, 2), (float[]){7, 10, 15, 22}));
}

TEST(SMALL, on_the_host_and_refused) {
  float a[] = {1, 2, 3, 4, 5, 6}, c[] = {0, 0, 0, 0};
  double other[6] = {0};
  ot_matrix_tile wide = OT_TILE_AT(a, 2, 3, 3, 1), tall = OT_TILE_AT(a, 3, 2, 1, 3);
  ot_matrix_tile result = OT_TILE_AT(c, 2, 2, 2, 1);
  assert_true(ot_tile_product(0, 1, 1, wide, tall, 0, result));
  assert_false(ot_tile_product(0, 1, 1, wide, wide, 0, result));
  assert_false(ot_tile_product(0, 1, 1, wide, OT_TILE_AT(other, 3, 2, 2, 1), 0, result));
  assert_false(ot_tile_product(0, 0, 1, wide, tall, 0, result));
  assert_memory_equal(c, ((float[]){14, 32, 32, 77}), sizeof c);
}
#endif
