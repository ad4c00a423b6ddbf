/* Tile sizes and the thresholds between kernels. They were tuned on an H100, and AMD cards use the
   same values. docs/performance.md has the measurements. */
#pragma once

#include <stdint.h>

enum {
  /* Strided copy: 4 chunks in flight a thread. */
  STRIDED_THREADS = 256,
  STRIDED_TILE_ITEMS = 1024,
  /* A misaligned run of this many bytes moves in chunks; a shorter one in its widest unit. */
  MIN_UNALIGNED_RUN = 48,

  /* Weave: a tile of 16 KiB in shared memory. */
  WEAVE_THREADS = 256,
  WEAVE_TILE_CHUNKS = 1024,
  /* Pieces up to this wide go through the weave; wider ones fill whole sectors unaided. */
  MAX_WOVEN_WIDTH = 512,
  /* The same for a transposition, which needs many runs on both sides of a tile. */
  MAX_WOVEN_RUN = 128,
  /* Fewer bytes than this in a matrix would leave its tile mostly empty. */
  MIN_WOVEN_BYTES = 2048,
  /* A part of a move gets a launch of its own, if that suits it, from this size. */
  MIN_OWN_LAUNCH_BYTES = 1 << 20,

  /* Map. A slot holds a live value, in shared memory: 8 KiB a team, and 4 in the general kernel. */
  MAP_TILE_CHUNKS = 512,
  HOT_THREADS = 128,
  HOT_SLOTS = 3, /* with a fourth, only 6 teams fit a multiprocessor, and a cast slows by 3% */
  SPACED_SLOTS = 4,
  LIGHT_THREADS = 256,
  LIGHT_SLOTS = 6,
  GENERAL_THREADS = 256,
  GENERAL_SLOTS = 8,
  /* The accumulator of a CPU thread, long enough to hide the decoding of a step. */
  HOST_CHUNKS = 64,
  /* A tile that serves a transposed operand is this many chunks across. */
  MAP_PATCH_COLUMNS = 16,
  MAP_PATCH_ROWS = MAP_TILE_CHUNKS / MAP_PATCH_COLUMNS,

  /* Reductions, scans and softmax: 32 KiB a tile, and some room for misalignment and padding. */
  LINE_THREADS = 256,
  LINE_TILE_BYTES = (32 << 10) + 512,
  FUSED_TILE_BYTES = 32 << 10, /* of which the program fills one slot */
  /* Lines up to this many bytes are padded in shared memory, against bank conflicts. */
  MAX_PADDED_LINE = 1024,
  /* Tiles shrink, down to a quarter, to make this many. */
  MIN_LINE_TILES = 1024,
  /* A second launch is not worth it for so few tiles along a line, or if there are so many teams.
   */
  MAX_UNSPLIT_TILES = 2,
  MIN_UNSPLIT_TEAMS = 512,
  MERGE_THREADS = 256,
  /* A node in a scan's tree of totals has 8 to 32 children: a group's size, if that is between. */
  MIN_RADIX_BITS = 3,
  MAX_RADIX_BITS = 5,
  /* States may take this much memory, or one part in so many of the tensors'. */
  FREE_TEMPORARY_BYTES = 15 << 20,
  TEMPORARY_SHARE = 52,
  /* No thread merges more tiles or states than this in sequence, which bounds the rounding error.
   */
  MAX_CHAIN = 16,
};

/* The first rule applies whose sizes a reduction or a scan reaches. Inner lines are those that are
   nearer in memory than any two positions; the rest are outer. */
typedef struct {
  int64_t outer, reduced, inner_bytes;
  int64_t whole_run_bytes; /* a tile takes whole lines if it can have runs of this length */
  int64_t run_bytes;       /* else it has these */
  int64_t teams;           /* that a split reduction aims at */
} line_rule;

static const line_rule reduce_rules[] = {
    {0, 0, 0, 256, 256, 4096},
};

static const line_rule scan_rules[] = {
    {0, 0, 0, 64, 128, 1},
};
