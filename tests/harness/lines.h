/* What the tests of reductions and scans share. */
#pragma once

#include "harness/number.h"

/* An array's elements, line after line, each in row-major order. */
typedef struct {
  int64_t count, length;
  int64_t *places; /* in the array */
  number *values;
} lines;

/* `axes` has a bit for each axis that is along the lines. */
lines gather_lines(array a, uint32_t axes);
uint32_t random_axes(int rank);
/* Fills `list`, and returns its length. */
int64_t list_axes(uint32_t axes, int64_t *list);

/* Where a kernel gets its elements. */
typedef enum { FROM_TENSOR, FROM_ONE_OP, FROM_SEVERAL_OPS, SOURCES } source;
/* The values of `x`, behind such elementwise ops. */
ot_tensor *from_source(ot_tensor *x, source how);

/* Values whose product over `length` of them stays in range; integers are odd. */
array factor_array(ot_dtype dtype, shape dims, int64_t length);
/* The dtype of a sum or a product. */
ot_dtype widened(ot_dtype dtype);
/* Half the gap above 1, in the type that a float dtype accumulates in. */
long double rounding_of(ot_dtype dtype);
/* The bound of pairwise summation in blocks of 16, as a share of the sum of magnitudes. */
long double pairwise_error(ot_dtype dtype, int64_t length);

/* `found` must be `expected` rounded to its dtype, give or take `slack`. */
void expect_near(array found, int64_t position, number expected, long double slack);
/* Evaluates `x`, at times by assigning it to a view. */
array fetch_or_assign(ot_tensor *x);
/* Evaluates `x`, and checks the first words of each line of the trace, joined by " + ". */
void expect_launches(ot_tensor *x, const char *launches);
void expect_launches_of(ot_tensor *const *tensors, int64_t count, const char *launches);
