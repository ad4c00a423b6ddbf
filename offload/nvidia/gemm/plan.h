/* The plan of the product of halves on sm_90. */
#pragma once

#include "kernels/gemm/plan.h"
#include "nvidia/gemm/tensor_map.h"

/* A box's coordinate is (the group's index / below) % size. */
typedef struct {
  uint32_t group;
  divisor below, size;
} box_coordinate;

/* The depth has two axes at most. Past the end of the inner one, the outer one gains `carry`. */
typedef struct {
  box_coordinate coordinates[PIPELINE_BOX_AXES];
  divisor inner_depth;
  uint32_t inner_depth_axis, outer_depth_axis, carry;
} operand_boxes;

typedef struct {
  box_map maps[2];
  operand_boxes operands[2];
  uint32_t teams;
  tiled_plan tiled;
} pipelined_plan;

/* For f16 and bf16, indexed by ot_form. */
extern const kernel pipelined_product_kernels[];
