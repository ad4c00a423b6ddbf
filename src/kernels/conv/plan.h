/* A team makes a tile of results on three axes. In each pass it copies a halo tile to shared
   memory, the input under the tile and under some of the taps, and adds those taps. A thread sums a
   run of results; where the taps slide along that run, one value serves a block of them. */
#pragma once

#include "base/divisor.h"
#include "kernel.h"
#include "kernel_shapes.h"
#include "kernels/chunk.h"

enum { HALO_AXES = 3, BLOCK_SLOTS = 8 /* the weights, and last their place and count */ };

typedef struct {
  int64_t length, positions, taps, stride, dilation, before;
  int64_t input_stride, kernel_stride, result_stride; /* in bytes */
  uint32_t tile, pass_taps;                           /* 1 outside the halo tile */
  divisor tiles, passes, tiles_below, passes_below;
  wide_divisor step; /* between the input's elements that the halo tile holds */
} convolve_axis;

typedef struct {
  int64_t step_bytes; /* its axis's step, in memory */
  divisor units;      /* elements, or on a chunked first axis, chunks */
  uint32_t pitch;     /* in shared memory, as are the next two */
  uint32_t position_pitch, tap_pitch;
  divisor blocks; /* of taps, in a pass */
  uint32_t block_taps;
  /* A thread's first position is (thread >> shift & mask) * spacing, and its next is `advance` on.
   */
  uint32_t shift, mask, spacing, advance;
} halo_side;

/* The first three axes are the halo tile's, the input's innermost first. */
typedef struct {
  uint64_t input, kernel, result;
  /* If there are many taps: where each team keeps its totals, which take over its sums after every
     so many passes, a power of two. */
  uint64_t totals;
  uint32_t passes_a_sum, first_tile;
  ot_dtype dtype;
  uint32_t halo_bytes, rank, is_chunked, units, blocks, passes;
  uint32_t run_pitch, advance_shift;
  /* A CPU thread plays as one the 2^lane_bits lanes that go along the axis `across`. */
  struct {
    bool is_used, is_streamed;
    uint8_t across, lane_bits;
  } cpu;
  int64_t run_stride;
  halo_side sides[HALO_AXES];
  convolve_axis axes[OT_MAX_RANK];
} convolve_plan;

#pragma omp begin declare target

/* What the halo tile holds, and what is summed. Integers are widened on their way in. */
OT_INLINE ot_dtype loaded_as(ot_dtype t) {
  return is_floating(t) ? t : dtype_size(t) == 8 ? OT_U64 : OT_U32;
}
OT_INLINE uint32_t sum_bytes(ot_dtype t) { return is_half(t) ? 4 : dtype_size(loaded_as(t)); }
OT_INLINE uint32_t run_length(ot_dtype t) { return CONVOLVE_RUN_BYTES / sum_bytes(t); }
OT_INLINE uint32_t max_block_taps(ot_dtype t) { return is_real_float(t) ? BLOCK_SLOTS - 1 : 3; }

#pragma omp end declare target

/* Indexed by loaded_as. */
extern const kernel convolve_kernels[];
