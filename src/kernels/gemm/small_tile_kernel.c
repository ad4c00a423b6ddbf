#define OT_LONG_PLAN
#include "kernels/gemm/tile.h"

CAP_REGISTERS(128);
/* Allowed more than 256 registers, a tile would keep its sums in the accumulation ones. */
KEEP_WAVES_RESIDENT(2);

#pragma omp begin declare target

OT_INLINE void multiply_small_tile(ot_mma_type type, const void *plan, uint32_t tile) {
  DECLARE_TILE_MEMORY(memory, SMALL_TILE_SIDE);
  multiply_tile(type, SMALL_TILE_SIDE, plan, tile, &memory);
}

#pragma omp end declare target

enum { THREADS = TILE_THREADS(SMALL_TILE_SIDE) };

static void product_small_f16_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_small_tile(OT_MMA_F16, plan, first_tile + ot_team());
}

static void product_small_bf16_region(const void *plan, uint32_t first_tile, int teams,
                                      int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_small_tile(OT_MMA_BF16, plan, first_tile + ot_team());
}

static void product_small_tf32_region(const void *plan, uint32_t first_tile, int teams,
                                      int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_small_tile(OT_MMA_TF32, plan, first_tile + ot_team());
}

static void product_small_f32_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_small_tile(OT_MMA_F32, plan, first_tile + ot_team());
}

static void product_small_f64_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_small_tile(OT_MMA_F64, plan, first_tile + ot_team());
}

static void product_small_u32_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_small_tile(OT_MMA_U32, plan, first_tile + ot_team());
}

static void product_small_u64_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_small_tile(OT_MMA_U64, plan, first_tile + ot_team());
}

const kernel small_product_kernels[] = {
    [OT_MMA_F16] = {"product_small_f16", product_small_f16_region, THREADS},
    [OT_MMA_BF16] = {"product_small_bf16", product_small_bf16_region, THREADS},
    [OT_MMA_TF32] = {"product_small_tf32", product_small_tf32_region, THREADS},
    [OT_MMA_F32] = {"product_small_f32", product_small_f32_region, THREADS},
    [OT_MMA_F64] = {"product_small_f64", product_small_f64_region, THREADS},
    [OT_MMA_U32] = {"product_small_u32", product_small_u32_region, THREADS},
    [OT_MMA_U64] = {"product_small_u64", product_small_u64_region, THREADS},
};
