/* Reduces the segments of a formula's rows. Its rows and the segments' ends, merged in order, are
   steps that the tiles share equally, so that neither long segments nor empty ones hold a team up.
   A tile leaves a carry for the segment that runs on past it. */
#pragma once

#include "base/divisor.h"
#include "kernel.h"

#include <omptensor/types.h>

enum {
  SEGMENT_TILE_BYTES = 16 << 10,
  SEGMENT_SKEW = 16, /* elements: a tile starts on a whole vector of the formula */
  /* Wider rows than the first are taken in blocks of columns. */
  MAX_WHOLE_ROW = 64,
  COLUMN_BLOCK_BITS = 5,
  /* So many rows make one of a pyramid's next level. The first is odd for the banks' sake. */
  TILE_RADIX = 9,
  CARRY_RADIX = 32,
  SEGMENT_THREADS = 256
};

/* Of the launches around the shell's. */
typedef enum { FIND_TILES, RAISE_CARRIES, ADD_CARRIES } segment_stage;

typedef struct {
  uint64_t offsets, result;
  uint64_t starts;      /* how many segments end before each tile, and in all; 0 for one tile */
  uint64_t carries;     /* a pyramid, with a row for each tile at its foot */
  uint64_t bad_segment; /* where 1 more than the number of such a one is written */
  int64_t segments, rows;
  int64_t first_row, all_rows;    /* the formula may have only some of the tensor's */
  divisor width, columns, blocks; /* the second of a tile, and the third of a row */
  uint32_t tiles, tile_steps, offset_size;
  ot_combine combine;
  ot_dtype dtype;
  segment_stage stage;
  uint32_t level_first, level_rows; /* that are raised */
  uint32_t raised_tiles;            /* in a row that this makes */
} __attribute__((aligned(16))) segment_plan;

extern const kernel segment_stages_kernel;
