/* Moves between a matrix, the whole, and narrow dense matrices, the pieces, that are its columns.
   A tile passes through shared memory, so that both sides are accessed in long runs of chunks.
   This is concat, pack, split and unpack on an inner axis, and every transposition. */
#pragma once

#include "base/divisor.h"
#include "kernel_shapes.h"
#include "kernels/copy/strided_copy.h"
#include "kernels/copy/strided_kernel.h"

/* Room for a tile whose rows are padded. */
enum { INTERLEAVE_TILE_CAPACITY = INTERLEAVE_TILE_CHUNKS * 20 };

/* Widths and columns count units: the 1, 2 or 4 bytes that are moved singly. */
typedef struct {
  uint64_t address;
  uint16_t width;
  uint16_t first_column; /* within its group */
  uint32_t reciprocal;   /* of the width: 2^31 / width, rounded up */
} interleave_piece;

/* Neighbouring pieces that share tiles. */
typedef struct {
  uint64_t whole_offset; /* in bytes */
  uint32_t columns;
  uint32_t first_entry; /* in the table that gives each column's piece */
} interleave_group;

/* The tables follow. A regular plan has none: its pieces are alike, and evenly spaced. */
typedef struct {
  uint64_t whole;
  int64_t whole_pitch;
  uint64_t rows;
  uint64_t source_begin, source_end; /* of the whole, or of all regular pieces */

  uint32_t tiles;
  divisor groups, row_tiles;
  uint32_t tile_rows, tile_pitch;
  divisor column_chunks; /* work items for each column of a tile, on the pieces' side */
  divisor row_chunks;    /* and for each of its rows, on the whole's */
  uint32_t flat;         /* a tile is one run of the whole, which counts as a single row */
  uint32_t whole_aligned, pieces_aligned;
  uint32_t all_single; /* every piece is one unit wide */

  uint32_t groups_at, pieces_at, column_pieces_at; /* bytes into the plan; 0 if it is regular */

  interleave_piece regular;
  int64_t piece_stride;
  uint64_t piece_count;
  uint32_t group_pieces;
  uint32_t batch_rank; /* so many strided_axis follow a regular plan */
} interleave_plan;

typedef enum { TO_WHOLE, TO_PIECES } interleave_direction;

/* By direction, then by log2 of the unit. */
extern const kernel interleave_kernels[2][3];
