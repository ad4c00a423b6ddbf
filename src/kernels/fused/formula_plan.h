/* A formula as the device sees it. Its instructions are interpreted, or printed as calls and
   compiled. Sizes, addresses, strides and constants are in the plan, and so are no part of a
   compiled kernel. */
#pragma once

#include "base/divisor.h"
#include "kernels/fused/op_table.h"

enum {
  MAX_ALIVE = 64, /* values, constants aside */
  MAX_UNROLL = 16,
  /* In a patch, so many neighbouring threads across and down use whole sectors along both axes. */
  PATCH_WIDTH = 8,
  PATCH_HEIGHT = 4,
  PATCH_THREADS = PATCH_WIDTH * PATCH_HEIGHT,
  MAX_ROW_OPS = 8, /* of which one may be a prefix */
  /* In the order of output_kind. */
  OP_STORE = OPERATION_COUNT,
  OP_STORE_IN_TILE,
  OP_STORE_PER_ROW,
  OP_REPORT
};

/* A formula's indices have 31 bits, and run past the count by up to a tile. */
#define MAX_FORMULA_ELEMENTS ((int64_t)1 << 30)

/* Where an input or an output has the elements of a thread. In the first three, each vector is one
   aligned access. */
typedef enum {
  DENSE,      /* at the element's own index */
  CONTIGUOUS, /* along each row */
  TRANSPOSED, /* down the rows of a patch, so that one access has a lane of each vector */
  UNALIGNED,  /* contiguous along each row, but taken an element at a time */
  BROADCAST,  /* along each row */
  UNIFORM,    /* one element serves all */
  STRIDED
} access_kind;

/* An operand is a slot below MAX_ALIVE, or else MAX_ALIVE plus the word of the plan that has a
   constant. The last two fields count bytes into the plan, but a row op has its number in the
   first. */
typedef struct {
  uint8_t op, dtype, gives, result;
  uint8_t access;
  union {
    uint8_t straddles; /* a vector of random bits may lie in two blocks */
    uint8_t pass;      /* of a store or a row op: see row_plan.h */
  };
  uint16_t operands[3];
  uint16_t address_at, strides_at;
} __attribute__((aligned(16))) instruction;

/* The dims follow as divisors, innermost first. The strides count elements. */
typedef struct {
  uint32_t count, rank;
  uint32_t instructions_at, instruction_count; /* for the interpreter */
  union {
    struct { /* of a map */
      uint32_t rows;
      divisor patches_across;
    };
    struct { /* of a tile in shared memory */
      uint32_t row_bytes;
      divisor patches_down;
    };
  };
} __attribute__((aligned(16))) formula_plan;

/* How threads share the elements. Each has `unroll` vectors of neighbours. This changes no
   value, so each form may have its own. */
typedef struct {
  uint8_t vector_width, unroll;
  uint8_t in_patches; /* tiles are rectangles, for the sake of a transposed operand */
  uint8_t has_tail;   /* a vector may run on into the next row, and the last be cut short */
  uint8_t is_wide;    /* some offset needs more than 31 bits */
  uint8_t rank;
  uint8_t loop_width; /* on the CPU, where a formula does one element and its shell's loop is
                         vectorised */
  uint8_t unused;
} geometry;
