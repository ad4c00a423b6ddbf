/* As tuning.h, for the kernels that work along lines. */
#pragma once

#include <stdint.h>

enum {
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
