/* A sum that neither overflows nor underflows, for a mean or a Euclidean norm. */
#pragma once

#include "kernels/reduce/reducers/scaled.h"
#include "kernels/reduce/reducers/sum.h"

/* The sum is the parts times 4^exponent, so that its root has a whole exponent. */
typedef struct {
  uint64_t real;
  uint64_t exponent; /* an int32_t */
  uint64_t imaginary;
} scaled_sum_accumulator;

#pragma omp begin declare target

OT_INLINE scaled_sum_accumulator scaled_sum_of(sum_accumulator sum, int exponent) {
  return (scaled_sum_accumulator){sum.real, (uint32_t)exponent, sum.imaginary};
}

OT_INLINE scaled_sum_accumulator scaled_sum_start(ot_dtype t) {
  return scaled_sum_of(sum_start(t), 0);
}

OT_INLINE scaled_sum_accumulator scaled_sum_at(ot_dtype t, scaled_sum_accumulator a, int exponent) {
  ot_dtype part = part_dtype(t);
  uint64_t factor = aligning_factor(part, (int32_t)a.exponent, exponent);
  return (scaled_sum_accumulator){times(part, times(part, a.real, factor), factor),
                                  (uint32_t)exponent,
                                  times(part, times(part, a.imaginary, factor), factor)};
}

OT_INLINE scaled_sum_accumulator scaled_sum_combine(ot_dtype t, scaled_sum_accumulator a,
                                                    scaled_sum_accumulator b) {
  if (__builtin_expect((uint32_t)a.exponent != (uint32_t)b.exponent, 0)) {
    int common =
        common_exponent((int32_t)a.exponent, !size_of(t, from_parts(t, a.real, a.imaginary)),
                        (int32_t)b.exponent, !size_of(t, from_parts(t, b.real, b.imaginary)));
    a = scaled_sum_at(t, a, common);
    b = scaled_sum_at(t, b, common);
  }
  return scaled_sum_of(sum_combine(t, (sum_accumulator){a.real, a.imaginary},
                                   (sum_accumulator){b.real, b.imaginary}),
                       (int32_t)a.exponent);
}

OT_INLINE finished_value scaled_sum_finish(ot_dtype t, scaled_sum_accumulator a) {
  return (finished_value){sum_finish(t, (sum_accumulator){a.real, a.imaginary}),
                          2 * (int64_t)(int32_t)a.exponent};
}

#pragma omp end declare target
