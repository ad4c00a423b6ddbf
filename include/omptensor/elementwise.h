/* Elementwise ops. Operands broadcast, and share a dtype; any chain of them runs as one launch. */
#ifndef OMPTENSOR_ELEMENTWISE_H
#define OMPTENSOR_ELEMENTWISE_H

#include <omptensor/types.h>

OT_BEGIN_C

/* To floats: nearest even, rounded once. Float to integer: truncates and saturates, and NaN gives
   0. Integer to integer wraps. To bool: x != 0. Complex to real keeps the real part. */
ot_tensor *ot_cast(ot_scope *s, ot_tensor *x, ot_dtype dtype);

/* Numbers. Integers wrap; each float result is correctly rounded. ot_abs of a complex number is
 * real. */
ot_tensor *ot_add(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_subtract(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_multiply(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_negative(ot_scope *s, ot_tensor *x);
ot_tensor *ot_positive(ot_scope *s, ot_tensor *x);
ot_tensor *ot_abs(ot_scope *s, ot_tensor *x);
ot_tensor *ot_sign(ot_scope *s, ot_tensor *x);
ot_tensor *ot_square(ot_scope *s, ot_tensor *x);
ot_tensor *ot_cube(ot_scope *s, ot_tensor *x);

/* Floats and complex numbers. */
ot_tensor *ot_divide(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_reciprocal(ot_scope *s, ot_tensor *x);
ot_tensor *ot_sqrt(ot_scope *s, ot_tensor *x);
ot_tensor *ot_rsqrt(ot_scope *s, ot_tensor *x);

/* Integers and floats. The first pair floors, and the second truncates. For integers a zero `b`
 * gives 0. */
ot_tensor *ot_floor_divide(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_remainder(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_truncate_divide(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_fmod(ot_scope *s, ot_tensor *a, ot_tensor *b);

/* Numbers. An integer to a negative power is 0, unless it is 1 or -1. */
ot_tensor *ot_pow(ot_scope *s, ot_tensor *a, ot_tensor *b);

/* a * b + c, rounded once. Integers and floats. */
ot_tensor *ot_fma(ot_scope *s, ot_tensor *a, ot_tensor *b, ot_tensor *c);

/* Not for complex numbers. NaN wins, and -0 is below +0. */
ot_tensor *ot_maximum(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_minimum(ot_scope *s, ot_tensor *a, ot_tensor *b);

/* min(max(x, low), high). For no bound, pass the dtype's extreme. */
ot_tensor *ot_clip(ot_scope *s, ot_tensor *x, ot_tensor *low, ot_tensor *high);

/* Integers are unchanged. ot_round takes ties to even, and takes complex numbers. */
ot_tensor *ot_floor(ot_scope *s, ot_tensor *x);
ot_tensor *ot_ceil(ot_scope *s, ot_tensor *x);
ot_tensor *ot_trunc(ot_scope *s, ot_tensor *x);
ot_tensor *ot_round(ot_scope *s, ot_tensor *x);

/* These give bools. Complex numbers have no order. */
ot_tensor *ot_equal(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_not_equal(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_less(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_less_equal(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_greater(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_greater_equal(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_isnan(ot_scope *s, ot_tensor *x);
ot_tensor *ot_isinf(ot_scope *s, ot_tensor *x);
ot_tensor *ot_isfinite(ot_scope *s, ot_tensor *x);

/* `condition` is bool. */
ot_tensor *ot_where(ot_scope *s, ot_tensor *condition, ot_tensor *a, ot_tensor *b);

/* Bools. */
ot_tensor *ot_logical_and(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_logical_or(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_logical_xor(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_logical_not(ot_scope *s, ot_tensor *x);

/* Integers and bools. */
ot_tensor *ot_bitwise_and(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_bitwise_or(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_bitwise_xor(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_bitwise_invert(ot_scope *s, ot_tensor *x);

/* Integers. A count that is negative, or at least the width, shifts every bit out. */
ot_tensor *ot_bitwise_left_shift(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_bitwise_right_shift(ot_scope *s, ot_tensor *a, ot_tensor *b);

/* Numbers; a real one has no imaginary part. */
ot_tensor *ot_real(ot_scope *s, ot_tensor *x);
ot_tensor *ot_imag(ot_scope *s, ot_tensor *x);
ot_tensor *ot_conj(ot_scope *s, ot_tensor *x);

/* Floats and complex numbers, with C's branch cuts. */
ot_tensor *ot_exp(ot_scope *s, ot_tensor *x);
ot_tensor *ot_expm1(ot_scope *s, ot_tensor *x);
ot_tensor *ot_log(ot_scope *s, ot_tensor *x);
ot_tensor *ot_log1p(ot_scope *s, ot_tensor *x);
ot_tensor *ot_log2(ot_scope *s, ot_tensor *x);
ot_tensor *ot_log10(ot_scope *s, ot_tensor *x);
ot_tensor *ot_sin(ot_scope *s, ot_tensor *x);
ot_tensor *ot_cos(ot_scope *s, ot_tensor *x);
ot_tensor *ot_tan(ot_scope *s, ot_tensor *x);
ot_tensor *ot_sinh(ot_scope *s, ot_tensor *x);
ot_tensor *ot_cosh(ot_scope *s, ot_tensor *x);
ot_tensor *ot_tanh(ot_scope *s, ot_tensor *x);
ot_tensor *ot_asin(ot_scope *s, ot_tensor *x);
ot_tensor *ot_acos(ot_scope *s, ot_tensor *x);
ot_tensor *ot_atan(ot_scope *s, ot_tensor *x);
ot_tensor *ot_asinh(ot_scope *s, ot_tensor *x);
ot_tensor *ot_acosh(ot_scope *s, ot_tensor *x);
ot_tensor *ot_atanh(ot_scope *s, ot_tensor *x);

/* Floats. */
ot_tensor *ot_sigmoid(ot_scope *s, ot_tensor *x);
ot_tensor *ot_signbit(ot_scope *s, ot_tensor *x);
ot_tensor *ot_atan2(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_hypot(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_logaddexp(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_copysign(ot_scope *s, ot_tensor *a, ot_tensor *b);
ot_tensor *ot_nextafter(ot_scope *s, ot_tensor *a, ot_tensor *b);

OT_END_C

#endif
