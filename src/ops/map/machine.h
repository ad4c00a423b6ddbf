/* The accumulator machine that runs a fused expression. Each thread has an accumulator and an
   operand of a few chunks in registers, and slots of that size in shared memory. A chunk holds the
   plan's `lanes` neighbouring elements, in its low bytes if their dtype is not the widest. */
#pragma once

#include "ops/common/divisor.h"
#include "ops/map/operations.h"
#include "stream.h"

enum { NO_SLOT = 0xff };

typedef enum {
  FETCH_NOTHING,
  FETCH_SLOT,
  FETCH_CONSTANT,
  FETCH_MEMORY,
  FETCH_ACCUMULATOR,
  FETCH_POSITION, /* as an i64 */
  FETCH_RANDOM    /* the element at that position of a Philox stream */
} fetch_kind;

/* What the plan has proved about an operand's chunks. */
typedef enum {
  DENSE,   /* they follow each other, and are aligned */
  ALIGNED, /* each is contiguous and aligned */
  SPACED,  /* each spans at most two rows */
  ANYHOW
} access_kind;

/* A step's action is one of these three, a cast, or an operation on a dtype. */
enum { TAKE_OPERAND, STORE_ACCUMULATOR, KEEP_ACCUMULATOR };
#define CAST_ACTION(from, to) ((to) * 16 + (from))
#define ACTION(op, dtype) (((op) + 16) * 16 + (dtype))

/* In order: fetch the operand; keep it; swap it with the accumulator; act; keep the result. */
typedef struct {
  uint16_t action;
  uint8_t fetch, fetch_slot, operand_slot, swap, third_slot, result_slot;
  uint8_t size; /* of an element that is fetched or stored */
  uint8_t access;
  uint8_t gives; /* the result's dtype */
  uint8_t is_light;
  uint32_t strides_at; /* bytes into the plan, innermost first */
  uint64_t data[2];    /* a chunk of the constant; or the first address or position, and a seed */
} __attribute__((aligned(16))) map_step;

/* The steps follow, then the dims (innermost first) and the strides. */
typedef struct {
  uint32_t count, tiles, lanes, step_count;
  uint32_t rank, dims_at;
  uint32_t patch_rows; /* all the rows, if tiles are patches; 0 if they are runs */
  divisor patches_across;
  uint32_t full_tiles; /* so many, from the first, are runs with every element */
  uint32_t unused;
} __attribute__((aligned(16))) map_plan;

/* clang-format off */
#define HOT_ARITHMETIC(BINARY, t) BINARY(OP_ADD, t) BINARY(OP_SUBTRACT, t) BINARY(OP_MULTIPLY, t)
#define HOT_FLOAT(UNARY, BINARY, t)                                                                \
  HOT_ARITHMETIC(BINARY, t) BINARY(OP_MAXIMUM, t) BINARY(OP_MINIMUM, t)                            \
  UNARY(OP_NEGATIVE, t) UNARY(OP_EXP, t) UNARY(OP_TANH, t) UNARY(OP_UNIFORM, t)
#define EACH_HOT_ACTION(CAST, UNARY, BINARY)                                                       \
  HOT_FLOAT(UNARY, BINARY, OT_F16) HOT_FLOAT(UNARY, BINARY, OT_BF16)                               \
  HOT_FLOAT(UNARY, BINARY, OT_F32) HOT_ARITHMETIC(BINARY, OT_F64)                                  \
  UNARY(OP_LGAMMA, OT_F32) UNARY(OP_NORMAL, OT_F32)                                                \
  CAST(OT_F32, OT_F16) CAST(OT_F32, OT_BF16) CAST(OT_F16, OT_F32) CAST(OT_BF16, OT_F32)
/* clang-format on */

/* Each has the actions and the slots of the one before, and more; and so needs more registers. */
extern const kernel hot_kernel, light_kernel, general_kernel;
