/* The product, of integers, real or complex numbers. */
#pragma once

#include "core/dtype.h"
#include "kernels/reduce/scalar.h"

typedef struct {
  uint64_t real, imaginary;
} product_accumulator;

#pragma omp begin declare target

OT_INLINE product_accumulator product_start(ot_dtype t) {
  return (product_accumulator){is_floating(t) ? real_of(part_dtype(t), 1) : 1, 0};
}

OT_INLINE product_accumulator product_combine(ot_dtype t, product_accumulator a,
                                              product_accumulator b) {
  ot_dtype part = part_dtype(t);
  if (!is_complex(t))
    return (product_accumulator){times(t, a.real, b.real), 0};
  return (product_accumulator){
      minus(part, times(part, a.real, b.real), times(part, a.imaginary, b.imaginary)),
      plus(part, times(part, a.real, b.imaginary), times(part, a.imaginary, b.real))};
}

OT_INLINE scalar_parts product_finish(product_accumulator a) {
  return (scalar_parts){a.real, a.imaginary};
}

#pragma omp end declare target
