/* The accumulator machine that runs a fused expression. Each thread has an accumulator and an
   operand of a few chunks in registers, and slots of that size in shared memory. A chunk holds the
   plan's `lanes` neighbouring elements, in its low bytes if their dtype is not the widest. */
#pragma once

#include "ops/common/divisor.h"
#include "ops/map/operations.h"
#include "stream.h"

enum { NO_SLOT = 0xff };

enum {
  FETCH_NOTHING,
  FETCH_SLOT,
  FETCH_CONSTANT,
  FETCH_MEMORY,
  FETCH_ACCUMULATOR,
  FETCH_POSITION, /* as an i64 */
  FETCH_RANDOM    /* the element at that position of a Philox stream */
};

/* What the plan has proved about an operand's chunks. */
typedef enum {
  DENSE,      /* they follow each other and, if in memory, are aligned */
  ALIGNED,    /* each is contiguous and aligned */
  SPACED,     /* each spans at most two rows */
  SHORT_ROWS, /* there are two axes, and none reads past the last row */
  ANYHOW
} access_kind;

/* A step's action is one of these three, a cast, or an operation on a dtype. */
enum { TAKE_OPERAND, STORE_ACCUMULATOR, KEEP_ACCUMULATOR };
#define CAST_ACTION(from, to) ((to) * 16 + (from))
#define ACTION(op, dtype) (((op) + 16) * 16 + (dtype))

enum { SWAPS = 1, LIGHT = 2 };

/* In order: fetch the operand; keep it; swap it with the accumulator; act; keep the result. The
   first four bytes are all that the hot machine needs of most steps. */
typedef struct {
  uint8_t hot_code, fetch_slot, operand_slot, result_slot;
  uint16_t action;
  uint8_t fetch, third_slot;
  uint8_t size; /* of an element that is fetched or stored */
  uint8_t access;
  uint8_t gives; /* the result's dtype */
  uint8_t flags;
  uint32_t strides_at; /* bytes into the plan, innermost first */
  uint64_t data[2];    /* a chunk of the constant; or the first address or position, and a seed */
} __attribute__((aligned(16))) map_step;

/* The steps follow, then the dims (innermost first) and the strides. */
typedef struct {
  uint32_t count, tiles, lanes, step_count;
  uint32_t rank, dims_at;
  uint32_t patch_rows;  /* all the rows, if tiles are patches; 0 if they are runs */
  uint32_t patch_width; /* the elements in a row */
  divisor patches_across;
  uint32_t full_tiles; /* so many, from the first, are runs with every element */
  uint32_t preloads;   /* for the hot machine: so many steps after the first only fill slots */
  uint32_t unused[3];
} __attribute__((aligned(16))) map_plan;

/* Each can run all that the one before it can, and needs more registers. */
extern const kernel hot_kernel, spaced_kernel, light_kernel, general_kernel;
