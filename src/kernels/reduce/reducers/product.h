/* The product, of integers, real or complex numbers. Only its end can overflow or underflow. */
#pragma once

#include "kernels/fused/ops/arithmetic.h"
#include "kernels/reduce/reducers/scaled.h"

/* The product is the parts times 2^exponent. Integers have only the first word. */
typedef struct {
  uint64_t real;
  uint64_t exponent; /* an int64_t */
  uint64_t imaginary;
} product_accumulator;

#pragma omp begin declare target

OT_INLINE product_accumulator product_start(ot_dtype t) {
  return (product_accumulator){.real = is_floating(t) ? real_of(part_dtype(t), 1) : 1};
}

OT_INLINE element product_value(ot_dtype t, product_accumulator a) {
  return from_parts(t, a.real, a.imaginary);
}

OT_INLINE product_accumulator plain_product(ot_dtype t, product_accumulator a,
                                            product_accumulator b) {
  element x = product_value(t, a), y = product_value(t, b);
  element both =
      is_complex(t) ? apply_arithmetic(OP_MULTIPLY, t, x, y, y) : from_bits(times(t, x.low, y.low));
  return (product_accumulator){real_bits(t, both), a.exponent + b.exponent,
                               imaginary_bits(t, both)};
}

/* The same number, with parts near 1. */
OT_INLINE product_accumulator normalised_product(ot_dtype t, product_accumulator a) {
  ot_dtype part = part_dtype(t);
  int exponent = exponent_of(part, size_of(t, product_value(t, a)));
  uint64_t factor = power_of_two(part, -exponent);
  return (product_accumulator){times(part, a.real, factor), a.exponent + (uint64_t)exponent,
                               is_complex(t) ? times(part, a.imaginary, factor) : 0};
}

OT_INLINE product_accumulator product_combine(ot_dtype t, product_accumulator a,
                                              product_accumulator b) {
  product_accumulator both = plain_product(t, a, b);
  if (!is_floating(t) ||
      __builtin_expect(is_moderate(part_dtype(t), size_of(t, product_value(t, both))), 1))
    return both;
  return plain_product(t, normalised_product(t, a), normalised_product(t, b));
}

OT_INLINE finished_value product_finish(ot_dtype t, product_accumulator a) {
  return (finished_value){product_value(t, a), is_floating(t) ? (int64_t)a.exponent : 0};
}

#pragma omp end declare target
