/* Cuts lines into tiles, and lays a tile out in shared memory. */
#pragma once

#include "line_tuning.h"
#include "ops/reduce/line_plan.h"

/* Strides and pitches are in bytes. The pitch is the stride in a mirror. */
typedef struct {
  int side;
  int64_t dim, extent;
  int64_t stride[TENSORS], target_stride, pitch[TENSORS];
} line_axis;

typedef struct {
  int64_t run, bytes;
  int run_axes; /* so many, in the tensor's order, are inside a run or have no pitch */
} mirror_size;

typedef struct {
  line_job job;
  int rank;
  line_axis axes[OT_MAX_RANK];   /* in the input's order, innermost first */
  int output_order[OT_MAX_RANK]; /* the same for the output, or for a reduction's targets */
  uint64_t address[TENSORS];
  int64_t size[TENSORS]; /* of an element */
  bool may_share_mirror; /* if the pitches agree */
  int64_t threads, max_input_bytes, max_bytes;

  /* What choose_tile sets, beside the extents and the pitches. */
  mirror_size mirrors[TENSORS];
  int64_t output_at;
} tiling;

/* A tile has at most `threads` lines, unless it has all their positions. Of the axes of positions
   it has the first few whole, and a part of the next. */
void choose_tile(tiling *t, const line_rule *rule, int64_t run_bytes);

line_axis *axis_in_order(tiling *t, int tensor, int i);
int64_t count_in_tile(const tiling *t, int side);
int64_t count_blocks(const tiling *t, int side);
int64_t count_all(const tiling *t, int side);
