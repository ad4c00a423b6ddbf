/* Linear algebra on many small matrices: the last two axes of an f32 or f64 tensor, at most
   OT_MAX_MATRIX_SIDE each. The other axes are a batch.

   A matrix that is not finite, that has a pivot of exactly 0 in inv or solve, or that is not
   positive definite in cholesky, gives NaN in all of its own results and in no others. */
#ifndef OMPTENSOR_LINALG_H
#define OMPTENSOR_LINALG_H

#include <omptensor/types.h>

OT_BEGIN_C

#define OT_MAX_MATRIX_SIDE 32

/* Of symmetric matrices, given by their lower triangles. The values ascend, and the vectors are
   orthonormal columns. */
ot_status ot_eigh(ot_scope *s, ot_tensor *x, ot_tensor **values, ot_tensor **vectors);
ot_tensor *ot_eigvalsh(ot_scope *s, ot_tensor *x);

/* x = u diag(values) vh, with descending values. For m x n matrices, `u` is m x m and `vh` is n x
   n; under OT_THIN they are m x k and k x n, where k = min(m, n). */
ot_status ot_svd(ot_scope *s, ot_tensor *x, uint32_t flags, ot_tensor **u, ot_tensor **values,
                 ot_tensor **vh);
ot_tensor *ot_svdvals(ot_scope *s, ot_tensor *x);

ot_tensor *ot_det(ot_scope *s, ot_tensor *x);
ot_tensor *ot_inv(ot_scope *s, ot_tensor *x);
/* The x with a x = b. `b` is one vector if its rank is 1, and else matrices with any number of
   columns, whose batch broadcasts with that of `a`. */
ot_tensor *ot_solve(ot_scope *s, ot_tensor *a, ot_tensor *b);

/* The lower triangular l with l l' = x, from the lower triangle of `x`. Under OT_UPPER, l' from the
   upper triangle. */
ot_tensor *ot_cholesky(ot_scope *s, ot_tensor *x, uint32_t flags);

OT_END_C

#endif
