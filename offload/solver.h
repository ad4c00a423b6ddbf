/* Factorisations by the libraries that are made for them, which are opened at run time: a card's
   own solver, or LAPACK. Where a card has none, its matrices go through host memory. */
#pragma once

#include "stream.h"

/* LAPACK's names. Every matrix is dense and column-major, and each has an int of INFO.

            0: read and written   1            2         3
   GETRF    A, n x n              pivots
   GETRS    B, n x k              A, read      pivots, read
   POTRF    A, lower
   GEQRF    A, m x n              tau
   UNGQR    A, m x n, of k        tau, read
   HEEVD    A, lower              values
   GESVD    A, m x n              values       U         V */
typedef enum { GETRF, GETRS, POTRF, GEQRF, UNGQR, HEEVD, GESVD, ROUTINES } routine;
enum { SOLVER_INFO = 4, SOLVER_ARRAYS };

typedef struct {
  routine routine;
  ot_dtype dtype;
  int m, n, k;
  bool has_vectors, is_thin;
  int64_t batch;
  char *arrays[SOLVER_ARRAYS];
  size_t bytes[SOLVER_ARRAYS]; /* for one matrix */
} solver_call;

/* The arrays from 1 up to this one are only read. */
static inline int last_read_array(routine r) { return r == GETRS ? 2 : r == UNGQR; }
void arrays_of_matrix(const solver_call *c, int64_t matrix, char *arrays[SOLVER_ARRAYS]);
/* LAPACK's name for it, without the letter of its dtype. */
const char *routine_name(const solver_call *c);

bool has_lapack(void);
bool launch_solver(stream *s, const solver_call *call, failure *error);
/* For omptensor-info: what factorises large matrices on a card, or with NULL on the CPU. */
const char *describe_solver(const struct card *c);
