/* As tuning.h, for the kernels that work along lines. */
#pragma once

#include <omptensor/offload/primitives.h>

/* With some room for misalignment and padding. Five teams fit an H100's multiprocessor, and two fit
   AMD's 64 KiB. */
#define REDUCE_TILE_BYTES(vendor) ((vendor) == OT_VENDOR_AMD ? 20 << 10 : (34 << 10) + 512)

enum {
  REDUCE_THREADS = 128,
  /* From this size, a tensor is beyond a core's caches, and the CPU has rules of its own. */
  MIN_UNCACHED_BYTES = 1 << 20,
  CPU_ACCUMULATORS = 1024,          /* the most whose states a CPU thread keeps */
  CPU_REDUCE_TILE_BYTES = 32 << 10, /* of input, in a full tile on the CPU */
  FUSED_TILE_BYTES = 18 << 10, /* with its accumulators, nine teams fit an H100's multiprocessor */
  FUSED_MIN_TEAMS = 4,
  /* Lines up to this many bytes are padded in shared memory, against bank conflicts. */
  MAX_PADDED_LINE = 1024,
  /* Up to this length, a reduction's tile must have runs in its output too. */
  MAX_SHORT_LINE = 32,
  /* Tiles shrink, down to a quarter, to make this many. */
  MIN_REDUCE_TILES = 1024,
  /* No second launch is made for so few tiles along a line, or if there are so many teams. */
  MAX_UNSPLIT_TILES = 3,
  MIN_UNSPLIT_TEAMS = 512,
  /* So many teams may walk along their lines, if all else takes too much memory. */
  MIN_WALKING_TEAMS = 640,

  /* A short write costs more than a short read. */
  OUTPUT_FIRST_BIAS = 8,
  /* A copy goes through tiles if its runs are shorter than this, and it is this large. */
  MAX_TILED_RUN = 64,
  MIN_TILED_BYTES = 16 << 10,
  /* A roll or a pad does so for the axes of rows up to this long. */
  MAX_TILED_ROW = 1024,
  REARRANGE_RUN = 128,
  MERGE_THREADS = 256,
  /* A node in a scan's tree of totals has 8 to 32 children: a group's size, if that is between. */
  MIN_RADIX_BITS = 3,
  MAX_RADIX_BITS = 5,
  /* States may take this much memory, or one part in so many of the tensors'. */
  FREE_TEMPORARY_BYTES = 15 << 20,
  TEMPORARY_SHARE = 52,
  /* The most tiles or states that a thread merges in sequence, which bounds the error. */
  MAX_CHAIN = 16,
};

/* The first rule applies whose sizes a reduction or a scan reaches. Inner lines are those that are
   nearer in memory than any reduced axis; the rest are outer. */
typedef struct {
  int64_t outer, reduced, inner_bytes;
  int64_t whole_run_bytes; /* a tile takes whole lines if it can have runs of this length */
  int64_t run_bytes;       /* else it has these */
  int64_t teams; /* that a split reduction aims at; with so many, the others walk their lines */
} reduce_rule;

static const reduce_rule reduce_rules[] = {
    /* Columns. With half the teams, argmax falls from 97% of a copy to 93%. */
    {0, 0, 256, 256, 256, 4096},
    /* Rows, or everything. One team merges all of a line's parts, so there are fewer. */
    {0, 0, 0, 256, 256, 2048},
};

/* For softmax too. */
static const reduce_rule scan_rules[] = {
    /* So many columns that teams can walk down wide strips. */
    {0, 0, 256 << 10, 128, 256, 1536},
    /* Long lines. Longer runs leave less of each line in a tile: at 512 bytes, 92% falls to 85%. */
    {0, 256, 0, 64, 128, 1536},
    /* Short lines take little looking back, so whole ones are not worth short runs. */
    {0, 0, 0, 128, 128, 1536},
};

/* A core's prefetcher needs much longer runs than a GPU does, and far fewer teams keep it busy. */
static const reduce_rule cpu_reduce_rule = {0, 0, 0, 1024, 1024, 256};
static const reduce_rule cpu_scan_rule = {0, 0, 0, 512, 1024, 32};
