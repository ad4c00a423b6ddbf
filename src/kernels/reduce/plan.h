/* The plan of reductions, scans and softmax. A tensor's axes are kept or reduced, and a line is the
   elements that share their indices on the kept ones. A team copies a tile, which has a part of
   each axis, to shared memory in aligned chunks, and there reads it element by element. */
#pragma once

#include "base/divisor.h"
#include "kernel.h"
#include "kernels/reduce/reducers/reducer.h"

typedef enum { REDUCE, SCAN, SOFTMAX, REARRANGE } reduce_job;

/* The two sides of a tile. Each has its own axes. */
enum { KEPT, REDUCED, SIDES };
/* A reduction has no output tile. */
enum { INPUT, OUTPUT, TENSORS };

/* An offset in a tile is the sum, over a side's digits, of (index / period) * step. The first
   period is 1. A target is the address of a line's result or accumulator, or a reduced index. */
typedef struct {
  uint32_t inverse_period; /* see divide_small */
  int32_t step[TENSORS];
  uint32_t unused;
  int64_t target_step;
} digit;

/* An axis along which there are several tiles. */
typedef struct {
  divisor blocks;
  uint32_t extent;
  int64_t last; /* the last start from which a tile is whole */
  int64_t stride[TENSORS], target_stride;
} grid_axis;

/* An axis of a tile that does not continue a run of memory. Its pitch and its stride are congruent
   modulo a chunk, so that a byte has the same alignment on both sides. */
typedef struct {
  uint32_t inverse_pitch, pitch, extent;
  uint32_t is_cut; /* the last tile along the reduced axes has less of it */
  int64_t jump;    /* the stride less the pitch */
} run_axis;

/* A tile's copy in shared memory. */
typedef struct {
  uint64_t address;      /* of the first tile */
  uint32_t at, chunks;   /* in shared memory */
  uint32_t run, run_cut; /* the bytes in a run, and those that each missing step takes from it */
  uint32_t axis_count;
  uint32_t unit; /* the bytes in an element */
} shared_tile;

typedef struct {
  uint32_t count, axis_count, digit_count;
  uint32_t target_digits; /* those after so many leave the target alone */
  uint32_t cut; /* what each missing step takes from the count; if 0, the last tile starts early */
  uint32_t unused;
  uint64_t target;
} side;

/* A rolled axis: the lines from `first` on in each period go round to its start. */
typedef struct {
  uint32_t inverse_period, period, first, bytes;
} wrap;

enum { MAX_LOOK_BACK_LEVELS = 12 };

/* The reducers of a fused reduction have so many words of accumulators between them. A scan needs
   as many: it keeps two accumulators of two words or one of three, beside one that it exchanges. */
enum { MAX_REDUCERS = 4, MAX_SHARED_WORDS = 6 };

/* A reducer after the first. Its targets lie as the first's do, but are of their own size. */
typedef struct {
  reducer reducer;
  uint64_t target;
  uint32_t from_shift, to_shift; /* log2 of the first's size, and of its own */
} further_reducer;

typedef struct {
  reducer reducer;
  uint32_t bytes, unused; /* a formula's plan comes after so many */
  uint32_t job, flags;    /* OT_EXCLUSIVE and OT_REVERSE */
  divisor kept_blocks;
  uint32_t reduced_blocks, tiles_per_team;
  uint32_t group_shift, group_bits;
  uint32_t part_bytes;               /* of a tile, for each reducer */
  uint64_t packed_reducers;          /* for the interpreter */
  uint64_t part_stride;              /* between the accumulators of teams that share a line */
  uint64_t begin, end;               /* of the memory that an input may be read from */
  uint64_t first_inner, inner_range; /* a tile that starts in this range reads well inside that */
  uint64_t ticket;                   /* the address of a counter, if a scan looks back */
  side sides[SIDES];
  shared_tile shared[TENSORS];
  union {
    further_reducer further[MAX_REDUCERS - 1];
    struct {
      uint32_t radix_bits, level_count;
      uint64_t levels[MAX_LOOK_BACK_LEVELS]; /* the address of each one's totals */
    };
    struct {
      uint32_t wrap_count, filler_size;
      uint32_t leads[TENSORS]; /* from the start of a shared tile to the first element */
      uint64_t filler;
      wrap wraps[OT_MAX_RANK];
    };
  };
  /* Entry i of every table is together, since most plans need only the first one or two. The
     rest are not sent. */
  struct {
    digit digits[SIDES];
    grid_axis axes[SIDES];
    run_axis runs[TENSORS]; /* outermost first */
  } __attribute__((aligned(16))) tables[OT_MAX_RANK];
} __attribute__((aligned(16))) reduce_plan;

enum { MIN_PLAN_BYTES = 1024 };

/* These read one tensor. kernels/fused/reduce_shell.h does the first three jobs on a formula. */
extern const kernel reduce_kernel, scan_kernel, softmax_kernel, rearrange_kernel;

/* 2^32 / d, rounded up, for d > 1. */
static inline uint32_t small_inverse(uint32_t d) { return UINT32_MAX / d + 1; }

#pragma omp begin declare target

/* Exact if n * d is below 2^32. */
OT_INLINE uint32_t divide_small(uint32_t n, uint32_t inverse) {
  return ot_multiply_high(n, inverse);
}

#pragma omp end declare target
