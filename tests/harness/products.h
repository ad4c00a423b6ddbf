/* What the tests of products and convolutions share. */
#pragma once

#include "harness/number.h"

/* Every dtype but bool. */
extern const ot_dtype number_dtypes[14];

/* Floats in (-1, 1); integers of any bits. */
array operand_array(ot_dtype dtype, shape dims);

/* A sum of products, in long double and modulo 2^64. */
typedef struct {
  number value;
  long double magnitude; /* of the terms, added up */
  uint64_t wrapped;
} exact_sum;

/* Each element as a sum of one term. */
exact_sum *exact_elements(array a);
exact_sum exact_product(const exact_sum *a, const exact_sum *b);
void add_exactly(exact_sum *total, const exact_sum *term);

/* An integer must be exact. A float must be the sum, rounded once, give or take `error` times its
   magnitude. */
void expect_sum(array found, int64_t position, const exact_sum *expected, long double error);
/* A bound on that error, for so many terms in the type that `dtype` is summed in. */
long double summing_error(ot_dtype dtype, int64_t terms);

/* Whether products go to the portable kernels by choice. */
bool wants_portable_products(void);
/* Whether TEST_NO_F64_UNIT rules out a product that reads or gives this dtype. */
bool lacks_unit_for(ot_dtype dtype);
