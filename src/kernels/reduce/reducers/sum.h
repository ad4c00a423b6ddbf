/* The sum, of integers, real or complex numbers. */
#pragma once

#include "base/dtype.h"
#include "kernels/reduce/reducers/parts.h"

typedef struct {
  uint64_t real, imaginary;
} sum_accumulator;

#pragma omp begin declare target

/* Adding -0 changes no number, not even -0. */
OT_INLINE sum_accumulator sum_start(ot_dtype t) {
  uint64_t zero = is_floating(t) ? real_of(part_dtype(t), -0.0) : 0;
  return (sum_accumulator){zero, zero};
}

OT_INLINE sum_accumulator sum_combine(ot_dtype t, sum_accumulator a, sum_accumulator b) {
  ot_dtype part = part_dtype(t);
  return (sum_accumulator){plus(part, a.real, b.real),
                           is_complex(t) ? plus(part, a.imaginary, b.imaginary) : 0};
}

/* A sum of negative zeros is +0, as in NumPy. */
OT_INLINE element sum_finish(ot_dtype t, sum_accumulator a) {
  a = sum_combine(t, a, (sum_accumulator){0});
  return from_parts(t, a.real, a.imaginary);
}

#pragma omp end declare target
