/* Any contraction of two tensors, as the kernels see it: a batch of matrix products

     result[batch][row][column] = sum over k of left[batch][row][k] * right[batch][column][k]

   in which each index stands for a group of strided axes. */
#pragma once

#include "base/index_group.h"
#include "kernel.h"
#include "kernels/chunk.h"

/* An operand's own group is ROWS + the operand. */
enum { LEFT, RIGHT, RESULT, ADDEND };
enum { BATCH, ROWS, COLUMNS, K_AXES, PRODUCT_GROUPS };

/* What is done to the product, or to the addend, before the two are added. */
typedef struct {
  chunk factor;       /* a half is in both parts of the first word */
  chunk flipped_bits; /* afterwards: the signs, to subtract */
  uint32_t is_scaled, unused[3];
} scaling;

typedef struct {
  uint64_t addresses[GROUP_TENSORS]; /* the addend's is 0 if there is none */
  ot_dtype reads, gives;
  scaling of_product, of_addend;
  index_group groups[PRODUCT_GROUPS];
} product;

/* Teams may share k. Each split then writes a result of its own, `stride` bytes on. */
typedef struct {
  int64_t count, k, stride;
} k_split;

typedef struct {
  uint32_t is_k_major; /* else along its own group */
  uint32_t is_chunked; /* that run is whole, aligned chunks */
} operand_access;

/* Complex numbers are multiplied as reals, with twice the columns and twice k; the sizes of
 * tiles and splits count those. No split is deeper than MAX_SPLIT_DEPTH. */
typedef struct {
  uint32_t tile_rows, tile_columns, row_tiles, column_tiles, batches, tiles;
  uint32_t result_unit; /* bytes in one access to the result or the addend */
  uint32_t is_plain; /* that is a chunk of one axis, in the operands' dtype, with at most a bias */
  uint32_t pair_shift; /* 1 for complex numbers */
  operand_access access[2];
  k_split split;
  product p;
} __attribute__((aligned(CHUNK_BYTES))) tiled_plan;

/* The batch holds all the result's axes. Without a right operand, it sums the left one. */
typedef struct {
  wide_divisor results;
  uint32_t lanes_shift; /* 2^this lanes share a sum */
  k_split split;
  product p;
} direct_plan;

#pragma omp begin declare target
/* The dtype of a sum that is not final. */
OT_INLINE ot_dtype summed_as(ot_dtype t) {
  return is_half(t) ? OT_F32 : is_floating(t) ? t : OT_U64;
}
#pragma omp end declare target

enum { MAX_SPLIT_K = 1 << 30, SMALL_TILE_SIDE = 64, LARGE_TILE_SIDE = 128, DIRECT_THREADS = 256 };

/* Indexed by ot_mma_type. Integers have no large tiles. */
extern const kernel small_product_kernels[], large_product_kernels[];
extern const kernel direct_product_kernel;
