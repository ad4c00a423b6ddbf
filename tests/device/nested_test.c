/* The tile product in a parallel region that is nested in a team. */
#include "harness/number.h"
#include "region_device.h"

#include <omp.h>
#include <omptensor/device/tile_product.h>

enum { PRODUCTS = 2, THREADS = 128, SIDE = 32, AREA = SIDE * SIDE };

/* Each team squares a matrix twice, through its shared memory. */
static void fourth_powers(const float *in, float *out) {
#pragma omp target teams distribute device(region_device()) thread_limit(THREADS)                  \
    is_device_ptr(in, out)
  for (int64_t n = 0; n < PRODUCTS; n++) {
    float square[AREA];
#pragma omp allocate(square) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
    {
      uint32_t member = omp_get_thread_num(), members = omp_get_num_threads();
      ot_matrix_tile x = OT_TILE_AT(in + n * AREA, SIDE, SIDE, SIDE, 1);
      ot_matrix_tile y = OT_TILE_AT(square, SIDE, SIDE, SIDE, 1);
      ot_tile_product(member, members, 1, x, x, 0, y);
#pragma omp barrier
      ot_tile_product(member, members, 1, y, y, 0, OT_TILE_AT(out + n * AREA, SIDE, SIDE, SIDE, 1));
    }
  }
}

/* Each matrix rotates its indices, by 1 or by 2. */
TEST(NORMAL, in_a_teams_own_parallel_region) {
  array a = zero_array(OT_F32, SHAPE(PRODUCTS, SIDE, SIDE)), expected = zero_array(OT_F32, a.shape);
  for (int64_t row = 0; row < a.count / SIDE; row++) {
    int64_t step = 1 + row / SIDE;
    set_number(a, row * SIDE + (row + step) % SIDE, 2);
    set_number(expected, row * SIDE + (row + 4 * step) % SIDE, 16);
  }
  ot_tensor *result = ot_empty(s, OT_F32, a.shape.dims, 3);
  const float *in = ot_data(s, place(a, ROW_MAJOR), 0);
  fourth_powers(in, ot_data(s, result, OT_WRITE));
  expect_bits(result, expected);
}
