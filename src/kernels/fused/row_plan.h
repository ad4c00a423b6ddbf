/* The plan of the row shell, which runs a formula that has row ops. The formula's plan follows it.

   A compiled kernel on a GPU keeps a row in the registers of a group of threads. The interpreter
   and a CPU thread go along it in passes. Each row op collects its operand in one pass, and has its
   result in the later ones. The last pass does one element, for the outputs that are per row. */
#pragma once

#include "kernels/fused/formula_plan.h"

enum { MAX_ROW_PASSES = MAX_ROW_OPS + 2 };

typedef struct {
  uint64_t row_ops; /* a byte for each, as pack_row_op gives it */
  uint32_t length, count;
  /* These fix the tree of sums, so every form has the same. A thread's vectors are a group apart,
     or side by side for a prefix. */
  uint32_t group_bits, vector_width, unroll, has_prefix;
  uint32_t rows_a_tile;
  uint16_t passes, last_pass;    /* a bit for each that has work; the last along the whole row */
  uint16_t ends[MAX_ROW_PASSES]; /* a pass needs only so many instructions */
} __attribute__((aligned(16))) row_plan;

#pragma omp begin declare target

OT_INLINE uint64_t pack_row_op(operation op, ot_dtype t, uint32_t pass) {
  return (op - OP_CONSTANT) | (t == OT_I64 ? 0 : t == OT_F32 ? 4 : 8) | pass << 4;
}

OT_INLINE uint32_t row_op_at(uint64_t row_ops, uint32_t i) { return row_ops >> 8 * i & 255; }
OT_INLINE operation packed_row_op(uint32_t packed) { return OP_CONSTANT + (packed & 3); }
OT_INLINE uint32_t packed_pass(uint32_t packed) { return packed >> 4; }

OT_INLINE ot_dtype packed_row_dtype(uint32_t packed) {
  return packed & 4 ? OT_F32 : packed & 8 ? OT_F64 : OT_I64;
}

#pragma omp end declare target
