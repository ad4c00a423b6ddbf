/* Finds the places where a dense mask is true, or takes the elements there, in two launches with a
   cumulative sum between them. */
#pragma once

#include "base/divisor.h"
#include "kernel.h"
#include "kernels/chunk.h"

enum { COMPACT_THREADS = 256, COMPACT_TILE = 2 * CHUNK_BYTES * COMPACT_THREADS };

/* With no `ends`, the result is each tile's count, as an i32. Else it has a row of `rank` indices,
   of `size` bytes, for each true element; or with a `source`, the element of that size there. */
typedef struct {
  uint64_t mask, result;
  uint64_t ends; /* the cumulative sums of the counts */
  uint64_t source;
  int64_t source_stride; /* in bytes */
  int64_t length, found;
  uint32_t size, rank;
  wide_divisor dims[OT_MAX_RANK];
} compact_plan;

extern const kernel compact_kernel;
