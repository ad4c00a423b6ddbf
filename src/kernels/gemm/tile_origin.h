/* Which part of a product a tile is. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/gemm/plan.h"

typedef struct {
  uint32_t batch, split, k;
  int64_t first[2]; /* row and column */
  int64_t first_k;  /* of this split */
  bool k_is_one_axis;
} tile_origin;

#pragma omp begin declare target

OT_INLINE int64_t real_count(const OT_CONSTANT tiled_plan *plan, uint32_t group) {
  return plan->p.groups[group].count << (group == ROWS ? 0 : plan->pair_shift);
}

/* Tiles go down the columns of a band of rows, so that those in flight share their operands. */
OT_INLINE tile_origin find_tile(const OT_CONSTANT tiled_plan *plan, uint32_t tile) {
  uint32_t in_matrix = plan->row_tiles * plan->column_tiles, matrix = tile, row = 0, column = 0;
  if (in_matrix > 1) {
    matrix = tile / in_matrix;
    tile -= matrix * in_matrix;
    row = tile / plan->column_tiles / BAND_TILES * BAND_TILES;
    tile -= row * plan->column_tiles;
    uint32_t height = min_u32(BAND_TILES, plan->row_tiles - row);
    column = tile / height;
    row += tile - column * height;
  }
  tile_origin o = {.batch = matrix, .k_is_one_axis = plan->p.groups[K_AXES].rank == 1};
  if (matrix >= plan->batches) {
    o.split = matrix / plan->batches;
    o.batch -= o.split * plan->batches;
  }
  o.first[LEFT] = (int64_t)((uint64_t)row * plan->tile_rows);
  o.first[RIGHT] = (int64_t)((uint64_t)column * plan->tile_columns);
  o.first_k = o.split * plan->split.k;
  o.k = (uint32_t)min_i64(plan->split.k, real_count(plan, K_AXES) - o.first_k);
  return o;
}

/* How many of the `most` rows or columns from `first` on exist. */
OT_INLINE uint32_t count_inside(const OT_CONSTANT tiled_plan *plan, uint32_t group, int64_t first,
                                uint32_t most) {
  return (uint32_t)max_i64(0, min_i64(most, real_count(plan, group) - first));
}

#pragma omp end declare target
