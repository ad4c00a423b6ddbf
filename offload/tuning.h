/* Tile sizes and the thresholds between kernels. They were tuned on an H100, and AMD cards use the
   same values. docs/performance.md has the measurements. */
#pragma once

enum {
  /* Strided copy: 4 chunks in flight a thread. */
  STRIDED_THREADS = 256,
  STRIDED_TILE_ITEMS = 1024,
  /* A misaligned run of this many bytes moves in chunks; a shorter one in its widest unit. */
  MIN_UNALIGNED_RUN = 48,

  /* Interleave: a tile of 16 KiB in shared memory. */
  INTERLEAVE_THREADS = 256,
  INTERLEAVE_TILE_CHUNKS = 1024,
  /* Pieces up to this wide go through the interleave; wider ones fill whole sectors unaided. */
  MAX_INTERLEAVED_WIDTH = 512,
  /* The same for a transposition, which needs many runs on both sides of a tile. */
  MAX_INTERLEAVED_RUN = 128,
  /* Fewer bytes than this in a matrix would leave its tile mostly empty. */
  MIN_INTERLEAVED_BYTES = 2048,
  /* A part of a move gets a launch of its own, if that suits it, from this size. */
  MIN_OWN_LAUNCH_BYTES = 1 << 20,

  /* On the CPU, a result this large would not stay in the caches, so its longer runs skip them. */
  MIN_STREAMED_BYTES = 32 << 20,
  MIN_STREAMED_RUN = 128,
  HOST_CACHE_LINE = 64,
  PREFETCH_DISTANCE = 4096,
};
