/* Elements as long doubles, which hold every dtype exactly. It shares no code with the library. */
#pragma once

#include "harness/array.h"

#include <complex.h>

typedef long double complex number;

bool dtype_is_float(ot_dtype dtype); /* real or complex */
bool dtype_is_complex(ot_dtype dtype);
bool dtype_is_signed(ot_dtype dtype); /* an integer */

number get_number(array a, int64_t position);
/* An element of `indices`, of which a negative one counts back from `dim`. */
int64_t index_at(array indices, int64_t position, int64_t dim);
/* Rounds to nearest even; to an integer, truncates and saturates. */
void set_number(array a, int64_t position, number x);
/* Keeps the low bits. */
void set_wrapped(array a, int64_t position, __int128 x);
/* The gap between neighbouring values of a float dtype, at this magnitude. */
long double unit_in_last_place(ot_dtype dtype, long double x);

/* Zeros, extremes, ties, infinities and NaN, then values of every magnitude. */
array interesting_array(ot_dtype dtype, shape dims);
/* Each of the 65,536 values of f16 or bf16, in the order of their bits. */
array every_half(ot_dtype half);
array uniform_array(ot_dtype dtype, shape dims, long double low, long double high);
/* As expect_bits, but any NaN matches any other. */
void expect_values(ot_tensor *x, array expected);
