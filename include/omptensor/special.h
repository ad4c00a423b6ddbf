/* Special functions of f16, bf16, f32 and f64. They are elementwise ops, and follow SciPy at poles
 * and edges. */
#ifndef OMPTENSOR_SPECIAL_H
#define OMPTENSOR_SPECIAL_H

#include <omptensor/types.h>

OT_BEGIN_C

/* log |gamma(x)|, and its derivative. */
ot_tensor *ot_lgamma(ot_scope *s, ot_tensor *x);
ot_tensor *ot_digamma(ot_scope *s, ot_tensor *x);

/* The nth derivative of digamma. `n` is a float tensor of whole numbers. */
ot_tensor *ot_polygamma(ot_scope *s, ot_tensor *n, ot_tensor *x);

/* Hurwitz's: the sum of (q + k)^-x over k >= 0. */
ot_tensor *ot_zeta(ot_scope *s, ot_tensor *x, ot_tensor *q);

/* ot_ndtri is the inverse of the standard normal distribution function. */
ot_tensor *ot_erf(ot_scope *s, ot_tensor *x);
ot_tensor *ot_erfc(ot_scope *s, ot_tensor *x);
ot_tensor *ot_erfinv(ot_scope *s, ot_tensor *x);
ot_tensor *ot_ndtri(ot_scope *s, ot_tensor *x);

/* The regularised incomplete gamma functions P and Q, and dP/da. */
ot_tensor *ot_igamma(ot_scope *s, ot_tensor *a, ot_tensor *x);
ot_tensor *ot_igammac(ot_scope *s, ot_tensor *a, ot_tensor *x);
ot_tensor *ot_igamma_der_a(ot_scope *s, ot_tensor *a, ot_tensor *x);

/* dx/da for a sample x of the gamma distribution, at a fixed quantile. */
ot_tensor *ot_gamma_sample_der_alpha(ot_scope *s, ot_tensor *a, ot_tensor *x);

/* The regularised incomplete beta function. */
ot_tensor *ot_betainc(ot_scope *s, ot_tensor *a, ot_tensor *b, ot_tensor *x);

/* An `e` scales I by exp(-|x|), and K by exp(x). */
ot_tensor *ot_bessel_i0(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_i0e(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_i1(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_i1e(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_j0(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_j1(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_k0(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_k0e(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_k1(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_k1e(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_y0(ot_scope *s, ot_tensor *x);
ot_tensor *ot_bessel_y1(ot_scope *s, ot_tensor *x);

OT_END_C

#endif
