#define TILE_SIDE LARGE_TILE_SIDE
#include "kernels/gemm/tile.h"

static void product_large_f16_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_tile(OT_MMA_F16, plan, first_tile + ot_team());
}

static void product_large_bf16_region(const void *plan, uint32_t first_tile, int teams,
                                      int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_tile(OT_MMA_BF16, plan, first_tile + ot_team());
}

static void product_large_tf32_region(const void *plan, uint32_t first_tile, int teams,
                                      int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_tile(OT_MMA_TF32, plan, first_tile + ot_team());
}

static void product_large_f32_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_tile(OT_MMA_F32, plan, first_tile + ot_team());
}

static void product_large_f64_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_tile(OT_MMA_F64, plan, first_tile + ot_team());
}

const kernel large_product_kernels[] = {
    [OT_MMA_F16] = {"product_large_f16", product_large_f16_region, TILE_THREADS},
    [OT_MMA_BF16] = {"product_large_bf16", product_large_bf16_region, TILE_THREADS},
    [OT_MMA_TF32] = {"product_large_tf32", product_large_tf32_region, TILE_THREADS},
    [OT_MMA_F32] = {"product_large_f32", product_large_f32_region, TILE_THREADS},
    [OT_MMA_F64] = {"product_large_f64", product_large_f64_region, TILE_THREADS},
};
