/* Any number of strided copies in one launch, straight from memory to memory. */
#pragma once

#include "base/divisor.h"
#include "kernel.h"

typedef struct {
  int64_t from_stride, to_stride;
  divisor size;
  uint32_t unused;
} strided_axis;

/* Axis 0 steps along the run, by an item: `unit` bytes or, if that is 0, an aligned chunk of the
   destination, which is clipped to the run. */
typedef struct {
  uint64_t from, to;
  uint64_t source_begin, source_end;
  uint32_t first_tile, items;
  uint32_t first_axis, rank;
  uint32_t unit;
  int32_t run; /* only if `unit` is 0 */
} strided_piece;

/* The pieces follow, then their axes. */
typedef struct {
  uint32_t piece_count, unused;
} strided_plan;

extern const kernel strided_kernel;
