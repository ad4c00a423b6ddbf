/* The sizes that are compiled into kernels, and the limits that follow from those. One that should
   differ between vendors depends on OT_VENDOR. What a planner may choose is in tuning.h. */
#pragma once

#include <omptensor/offload/primitives.h>

/* Of shared memory. */
enum { BANKS = 32, BANK_ROW_BYTES = 4 * BANKS };

enum {
  /* Strided copy: 4 chunks in flight a thread. */
  STRIDED_THREADS = 256,
  STRIDED_TILE_ITEMS = 1024,

  /* Interleave: a tile of 16 KiB in shared memory. */
  INTERLEAVE_THREADS = 256,
  INTERLEAVE_TILE_CHUNKS = 1024,
  /* It takes pieces up to this wide; wider ones fill whole sectors unaided. */
  MAX_INTERLEAVED_WIDTH = 512,
  /* The same for a transposition, which needs many runs on both sides of a tile. */
  MAX_INTERLEAVED_RUN = 128,
};

/* Reductions. A tile has some room for misalignment and padding. Five teams fit an H100's
   multiprocessor, and two fit AMD's 64 KiB. */
#define REDUCE_TILE_BYTES(vendor) ((vendor) == OT_VENDOR_AMD ? 20 << 10 : (34 << 10) + 512)

enum {
  REDUCE_THREADS = 128,
  MERGE_THREADS = 256,
  FUSED_TILE_BYTES = 18 << 10, /* with its accumulators, nine teams fit an H100's multiprocessor */
  /* Lines up to this many bytes are padded in shared memory, against bank conflicts. */
  MAX_PADDED_LINE = 1024,
  /* The most tiles or accumulators that a thread merges in sequence, which bounds the error. */
  MAX_CHAIN = 16,
};

/* The portable product. A step is so many bytes of k, and a ring holds a few. */
#define HAS_ROOMY_TEAMS (OT_SHARED_BYTES >= 128 << 10)
#define PRODUCT_STAGES(side) (HAS_ROOMY_TEAMS && (side) > 64 ? 4U : 2U)

enum {
  STEP_BYTES = HAS_ROOMY_TEAMS ? 128 : 64,
  MAX_ROW_PADDING = HAS_ROOMY_TEAMS ? 32 : 16,
  BAND_TILES = 16,
  /* The inner loop is unrolled so far. AMD would spill elements of 8 bytes. */
  MAX_PRODUCTS_A_TURN = 4,
  WIDE_PRODUCTS_A_TURN = OT_VENDOR == OT_VENDOR_AMD ? 1 : MAX_PRODUCTS_A_TURN,
};

/* Convolution. An H100's multiprocessor holds as many teams as its registers allow, and AMD's 64
   KiB two. */
#define HALO_TILE_BYTES(vendor) ((vendor) == OT_VENDOR_AMD ? 29 << 10 : 40 << 10)

enum {
  CONVOLVE_THREADS = 256,
  CONVOLVE_RUN_BYTES = 64, /* of sums, in a thread */
  CONVOLVE_BLOCK_BYTES = 2 << 10,
};

/* Formulas. */
enum {
  MAP_THREADS = 256,
  ONE_OP_UNROLL = 2,
  MAX_ROW_BYTES = 32 << 10,  /* of a row op's operand */
  THREAD_LOADED_BYTES = 128, /* the most that a thread has in flight */
  /* A tensor whose elements lie a sector apart is read in patches, if they would be this full. */
  SECTOR_BYTES = 32,
  MIN_PATCH_COLUMNS = 16,
  MIN_PATCH_ROWS = 8,
};

/* The CPU. */
enum {
  CPU_CACHE_LINE = 64,
  /* A result this large would not stay in the caches, so its longer runs skip them. */
  MIN_STREAMED_BYTES = 32 << 20,
  MIN_STREAMED_RUN = 128,
  PREFETCH_DISTANCE = 4096,

  CPU_ACCUMULATORS = 1024,          /* the most that a thread keeps */
  CPU_REDUCE_TILE_BYTES = 32 << 10, /* of input, in a full tile */

  CPU_MAP_TILE = 4096,
  CPU_PATCH_COLUMNS = 64,
  CPU_PATCH_ROWS = 64,
  CPU_VECTOR_BYTES = 32,
  CPU_MAX_VECTORS = 4, /* in a turn of a loop, within so many instructions and elements */
  CPU_LOOP_INSTRUCTIONS = 200,
  CPU_PAIR_INSTRUCTIONS = 1000, /* a turn of only two vectors may have so many */
  CPU_MAX_LOOP_WIDTH = 32,
  CPU_ROW_TILE = 1024,        /* the elements of a tile of short rows */
  CPU_MIN_UNROLLED_ROW = 256, /* a shorter one would leave too much to the loop's scalar end */
};
