/* The accumulator machine that runs a fused expression. Each thread has an accumulator and an
   operand of a few chunks in registers, and slots of that size in shared memory. A chunk holds the
   plan's `lanes` neighbouring elements, in its low bytes if their dtype is not the widest. */
#pragma once

#include "ops/common/divisor.h"
#include "ops/map/operations.h"
#include "stream.h"

enum { MAP_SLOTS = 4, NO_SLOT = 0xff };

typedef enum {
  FETCH_NOTHING,
  FETCH_SLOT,
  FETCH_CONSTANT,
  FETCH_MEMORY,
  FETCH_ACCUMULATOR
} fetch_kind;

/* A step's action is one of these three, a cast, or an operation on a dtype. */
enum { TAKE_OPERAND, STORE_ACCUMULATOR, KEEP_ACCUMULATOR };
#define CAST_ACTION(from, to) ((to) * 16 + (from))
#define ACTION(op, dtype) (((op) + 16) * 16 + (dtype))

/* In order: fetch the operand; keep it; swap it with the accumulator; act; keep the result. */
typedef struct {
  uint16_t action;
  uint8_t fetch, fetch_slot, operand_slot, swap, third_slot, result_slot;
  uint16_t size;       /* of an element in memory */
  uint16_t is_aligned; /* it is dense, and its chunks are aligned */
  uint32_t strides_at; /* bytes into the plan, innermost first; 0 if dense */
  uint64_t data[2];    /* an address, or a chunk of the constant */
} __attribute__((aligned(16))) map_step;

/* The steps follow, then the dims (innermost first) and the strides. */
typedef struct {
  uint32_t count, tiles, lanes, step_count;
  uint32_t rank, dims_at;
  uint32_t patch_rows; /* all the rows, if tiles are patches; 0 if they are runs */
  divisor patches_across;
  uint32_t unused[2];
} __attribute__((aligned(16))) map_plan;

extern const kernel map_kernel;
