/* The axes of a tile, and how it is laid out in shared memory. */
#pragma once

#include "base/layout.h"
#include "kernel_shapes.h"
#include "kernels/reduce/plan.h"
#include "tuning.h"

/* Strides and pitches are in bytes. The pitch is the stride in a shared tile. */
typedef struct {
  int side;
  int64_t dim, extent;
  int64_t stride[TENSORS], target_stride, pitch[TENSORS];
  bool is_bundle; /* see bundle_short_lines */
  /* An input of the formula is contiguous along this axis, so a tile should have so much of it. */
  int64_t patch_rows;
  /* For REARRANGE. The input's stride is positive even if the axis is flipped. */
  bool is_flipped;
  int64_t shift, margins[2];
} tile_axis;

typedef struct {
  int64_t run, bytes;
  int run_axes; /* so many, in the tensor's order, are inside a run or have no pitch */
} shared_size;

typedef struct {
  const reduce_tuning *tuned;
  reduce_job job;
  int rank;
  tile_axis axes[OT_MAX_RANK];   /* in the input's order, innermost first */
  int output_order[OT_MAX_RANK]; /* the same for the output, or for a reduction's targets */
  uint64_t address[TENSORS];
  int64_t size[TENSORS]; /* of an element */
  bool transposes;       /* the two orders differ, and that matters */
  bool may_share_tile;   /* if the pitches agree */
  int64_t threads, max_bytes;

  /* What lay_tile sets, beside the pitches. */
  shared_size shared[TENSORS];
  int64_t output_at;
} reduce_tiling;

static inline bool must_be_whole(const tile_axis *a) {
  return a->shift || a->margins[0] || a->margins[1];
}

static inline int64_t extent_in(const tile_axis *a, int tensor) {
  return a->extent + (tensor == OUTPUT ? a->margins[0] + a->margins[1] : 0);
}

/* Merges the axes that continue each other, and finds the output's order. */
void order_axes(reduce_tiling *t);
/* Lays out a tile of the axes' extents, and returns its bytes. */
int64_t lay_tile(reduce_tiling *t);

tile_axis *axis_in_order(reduce_tiling *t, int tensor, int i);
int64_t count_in_tile(const reduce_tiling *t, int side);
int64_t count_blocks(const reduce_tiling *t, int side);
int64_t count_all(const reduce_tiling *t, int side);

static inline int64_t round_up(int64_t n, int64_t power_of_two) {
  return (n + power_of_two - 1) & -power_of_two;
}
