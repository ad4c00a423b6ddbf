/* A team takes a few small matrices into shared memory, works on them there, and writes out their
   results. */
#pragma once

#include "base/index_group.h"
#include "kernel.h"
#include "kernels/chunk.h"

#include <omptensor/linalg.h>

typedef enum { EIGH, SVD, DET, DET_IN_PARTS, INV, SOLVE, CHOLESKY, QR } matrix_op;

/*            MATRIX   EXTRA        FIRST     SECOND
   EIGH       in       values       vectors
   SVD        in       values       u         v, which is vh transposed
   DET        in       the result
   ..IN_PARTS in       a fraction   its exponent
   INV        in                              the result
   SOLVE      in       b, read                the result
   CHOLESKY   in                    the result
   QR         in                    r         q

   All but the last are square, and no matrix has more than OT_MAX_MATRIX_SIDE columns. */
enum { MATRIX, EXTRA, FIRST, SECOND, MATRIX_TENSORS };

enum {
  MATRIX_THREADS = 128,
  /* From 2 to this side, a square matrix fits in one thread's registers. */
  MAX_THREAD_SIDE = 4,
  /* What a team holds of larger ones: elements, and rows. That is four of the largest systems. */
  TEAM_ELEMENTS = 4 * (OT_MAX_MATRIX_SIDE + 1) * (OT_MAX_MATRIX_SIDE + 1),
  TEAM_ROWS = 256
};

typedef struct {
  uint64_t address;                  /* 0 for none */
  int64_t row_stride, column_stride; /* in bytes */
  divisor elements, columns;
  uint64_t is_dense; /* row-major, with its batch */
} matrix_tensor;

typedef struct {
  matrix_op op;
  uint32_t team_matrices;
  uint32_t rows, columns, right_sides; /* the last are the columns of q too */
  /* In a plane, a matrix has `slot` elements and its rows are `pitch` apart. Jacobi's method pads
     it to an even `side`. */
  uint32_t slot, pitch;
  uint32_t second_plane, third_plane; /* where they start */
  divisor side, pairs, system_columns;
  divisor cleared_columns; /* all but the first, so that a wave holds those of 32 x 33 */
  uint32_t phase_shift;    /* 2^this threads share each column in an elimination */
  matrix_tensor tensors[MATRIX_TENSORS];
  index_group batch;
} matrix_plan;

/* A thread for each matrix, and the whole team on each. */
extern const kernel thread_matrices_f32_kernel, thread_matrices_f64_kernel;
extern const kernel team_matrices_f32_kernel, team_matrices_f64_kernel;
