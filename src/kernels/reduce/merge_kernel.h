/* Merges the accumulators that several teams left for each line, stored part after part. */
#pragma once

#include "base/divisor.h"
#include "kernel.h"
#include "kernels/reduce/reducers/reducer.h"

typedef struct {
  reducer reducer;
  uint64_t accumulators, target;
  uint64_t part_stride; /* in the target, if teams share a line */
  uint32_t lines, parts, group_shift, group_bits;
  divisor kept_blocks;
  uint32_t rank;
  struct {
    divisor dim;
    uint32_t unused;
    int64_t stride;
  } axes[OT_MAX_RANK]; /* of the target, innermost first */
} merge_plan;

extern const kernel merge_kernel;
