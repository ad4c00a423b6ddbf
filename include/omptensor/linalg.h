/* Linear algebra on the last two axes of an f32, f64, c64 or c128 tensor. The other axes are a
   batch. An output pointer may be NULL.

   A matrix that is not finite, that has a pivot of exactly 0 in inv or a solve, or that is not
   positive definite in cholesky, gives NaN in all of its own results and in no others. */
#ifndef OMPTENSOR_LINALG_H
#define OMPTENSOR_LINALG_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Real matrices up to this size run on the library's own kernels. Others need cuSOLVER, hipSOLVER
   or LAPACK when they are evaluated, and fail with OT_NO_DEVICE if there is none. */
#define OT_MAX_MATRIX_SIDE 32

/* Of symmetric or Hermitian matrices, given by their lower triangles. The values are real and
   ascend, and the vectors are orthonormal columns. */
ot_status ot_eigh(ot_scope *s, ot_tensor *x, ot_tensor **values, ot_tensor **vectors);
ot_tensor *ot_eigvalsh(ot_scope *s, ot_tensor *x);

/* x = u diag(values) vh, with real, descending values. For m x n matrices, `u` is m x m and `vh` is
   n x n; under OT_THIN they are m x k and k x n, where k = min(m, n). */
ot_status ot_svd(ot_scope *s, ot_tensor *x, uint32_t flags, ot_tensor **u, ot_tensor **values,
                 ot_tensor **vh);
ot_tensor *ot_svdvals(ot_scope *s, ot_tensor *x);
/* x = q r, with orthonormal columns in `q` and an upper triangular `r`. They are m x m and m x n,
   or under OT_THIN m x k and k x n. */
ot_status ot_qr(ot_scope *s, ot_tensor *x, uint32_t flags, ot_tensor **q, ot_tensor **r);

ot_tensor *ot_det(ot_scope *s, ot_tensor *x);
/* det = sign exp(logarithm). A singular matrix gives 0 and -inf. */
ot_status ot_slogdet(ot_scope *s, ot_tensor *x, ot_tensor **sign, ot_tensor **logarithm);
ot_tensor *ot_inv(ot_scope *s, ot_tensor *x);
/* The x with a x = b. `b` is one vector if its rank is 1, and else matrices with any number of
   columns, whose batch broadcasts with that of `a`. */
ot_tensor *ot_solve(ot_scope *s, ot_tensor *a, ot_tensor *b);
/* The same from the lower triangle of `a` alone, or under OT_UPPER the upper. OT_UNIT_DIAGONAL
   takes its diagonal for ones. */
ot_tensor *ot_solve_triangular(ot_scope *s, ot_tensor *a, ot_tensor *b, uint32_t flags);

/* The pseudo-inverse, and the shortest x for which a x is nearest to b. Singular values up to
   `rtol` times the largest count as 0. A negative `rtol` means max(m, n) roundings. */
ot_tensor *ot_pinv(ot_scope *s, ot_tensor *x, double rtol);
ot_tensor *ot_lstsq(ot_scope *s, ot_tensor *a, ot_tensor *b, double rtol);

/* The lower triangular l with l l' = x, from the lower triangle of `x`. Under OT_UPPER, l' from the
   upper triangle. The prime conjugates too. */
ot_tensor *ot_cholesky(ot_scope *s, ot_tensor *x, uint32_t flags);

OT_END_C

#endif
