#include "kernels/gemm/tile.h"

#pragma omp begin declare target

OT_INLINE void multiply_large_tile(ot_mma_type type, const void *plan, uint32_t tile) {
  DECLARE_TILE_MEMORY(memory, LARGE_TILE_SIDE);
  multiply_tile(type, LARGE_TILE_SIDE, plan, tile, &memory);
}

#pragma omp end declare target

enum { THREADS = TILE_THREADS(LARGE_TILE_SIDE) };

static void product_large_f16_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_large_tile(OT_MMA_F16, plan, first_tile + ot_team());
}

static void product_large_bf16_region(const void *plan, uint32_t first_tile, int teams,
                                      int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_large_tile(OT_MMA_BF16, plan, first_tile + ot_team());
}

static void product_large_tf32_region(const void *plan, uint32_t first_tile, int teams,
                                      int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_large_tile(OT_MMA_TF32, plan, first_tile + ot_team());
}

static void product_large_f32_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_large_tile(OT_MMA_F32, plan, first_tile + ot_team());
}

static void product_large_f64_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_large_tile(OT_MMA_F64, plan, first_tile + ot_team());
}

const kernel large_product_kernels[] = {
    [OT_MMA_F16] = {"product_large_f16", product_large_f16_region, THREADS},
    [OT_MMA_BF16] = {"product_large_bf16", product_large_bf16_region, THREADS},
    [OT_MMA_TF32] = {"product_large_tf32", product_large_tf32_region, THREADS},
    [OT_MMA_F32] = {"product_large_f32", product_large_f32_region, THREADS},
    [OT_MMA_F64] = {"product_large_f64", product_large_f64_region, THREADS},
};
