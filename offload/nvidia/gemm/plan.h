/* The plan of the product of halves, and of TF32, on sm_90. */
#pragma once

#include "kernels/gemm/plan.h"
#include "nvidia/gemm/tensor_map.h"

/* A TMA tile's coordinate is (the group's index / below) % size * step. */
typedef struct {
  uint32_t group, step;
  divisor below, size;
} tma_coordinate;

/* k has two axes at most. Past the end of the inner one, the outer one gains `carry`. */
typedef struct {
  tma_coordinate coordinates[TMA_AXES];
  divisor inner_k;
  uint32_t inner_k_axis, outer_k_axis, carry;
} tma_operand;

typedef struct {
  tensor_map maps[2];
  tma_operand operands[2];
  uint32_t teams;
  tiled_plan tiled;
} sm90_plan;

/* For f16, bf16 and TF32, indexed by ot_mma_type. */
extern const kernel sm90_gemm_kernels[];
