/* Awkward matrices, and checks of their decompositions by residuals in long double. */
#pragma once

#include "harness/number.h"

typedef enum {
  GAUSSIAN_LIKE,
  ILL_CONDITIONED, /* singular values down to 30 roundings of the largest */
  REPEATED,        /* two distinct eigenvalues */
  CLUSTERED,       /* all within some roundings of 1 */
  GRADED,          /* rows and columns scaled over many orders */
  NEAR_OVERFLOW,
  NEAR_UNDERFLOW,
  IDENTITY,
  /* These are singular, or too nearly so to be inverted. */
  HILBERT,
  LOW_RANK,
  ALL_ONES,
  SUBNORMAL,
  ZEROS,
  MATRIX_KINDS
} matrix_kind;

enum { INVERTIBLE_KINDS = HILBERT };

typedef enum { GENERAL, SYMMETRIC, POSITIVE } matrix_form;

/* Matrix i of the batch is of kind i % kinds. */
array awkward_matrices(ot_dtype dtype, matrix_form form, shape dims, int kinds);
/* Puts NaN above the diagonal of a copy. */
array without_upper_triangles(array a);

/* All take batches of one length, and fail on the first matrix that is wrong. */
void expect_eigh(array a, array values, array vectors);
void expect_svd(array a, array u, array values, array vh);
void expect_solution(array a, array b, array x);
void expect_inverse(array a, array inverse);
void expect_cholesky(array a, array l);
void expect_determinant(array a, array found);
