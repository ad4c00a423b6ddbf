/* As tuning.h, for the kernels that run a formula. */
#pragma once

enum {
  MAP_THREADS = 256,

  /* What a thread of a specialised kernel may take on. Instructions bound the time to compile. */
  THREAD_INSTRUCTIONS = 2400,
  /* It takes more vectors than it needs only within these. */
  MAP_INSTRUCTIONS = 600,
  PATCH_INSTRUCTIONS = 600,
  REDUCE_INSTRUCTIONS = 300,
  THREAD_ALIVE_BYTES = 320,
  THREAD_ELEMENTS = 32,
  MAX_GATHERED_WIDTH = 8, /* of a vector with an operand whose elements are loaded singly */
  MAX_VECTOR_UNROLL = 4,
  MAX_SINGLE_UNROLL = 8,
  MIN_PATCH_UNROLL = 2,
  MAX_PATCH_UNROLL = 4,
  /* The loads that it has in flight. With less than the least, memory would stand idle. */
  THREAD_LOADED_BYTES = 128,
  MIN_LOADED_BYTES = 16,

  ONE_OP_UNROLL = 2,

  /* An operand whose elements lie a sector apart is read in patches, if they would be this full. */
  SECTOR_BYTES = 32,
  MIN_PATCH_COLUMNS = 16,
  MIN_PATCH_ROWS = 8,
  /* Of such an operand, a reduction's tile has runs of this length. */
  TRANSPOSED_RUN_BYTES = 64,

  CPU_MAP_TILE = 4096,
  CPU_VECTOR_BYTES = 32,
  CPU_MAX_VECTORS = 4, /* in a turn of a loop, within so many instructions and elements */
  CPU_LOOP_INSTRUCTIONS = 200,
  CPU_MAX_LOOP_WIDTH = 32,
  CPU_PATCH_COLUMNS = 64,
  CPU_PATCH_ROWS = 64,

  /* The interpreter's own instructions for each of a formula's. */
  DISPATCH_INSTRUCTIONS = 100,
};

/* Estimates, which only decide when to compile and when to wait. */
#define GPU_INSTRUCTIONS_A_SECOND 1.2e13
#define CPU_INSTRUCTIONS_A_SECOND 2e10
#define MAP_COMPILE_SECONDS 0.04
#define REDUCE_COMPILE_SECONDS 0.15
#define COMPILE_SECONDS_AN_INSTRUCTION 5e-5
