/* Welford's sum of squared deviations from the mean, for a variance. */
#pragma once

#include "kernels/reduce/scalar.h"

typedef struct {
  uint64_t pivot; /* one of the inputs, which holds the mean's leading digits */
  uint64_t mean;  /* less the pivot */
  uint64_t m2;    /* the sum of squared deviations from the mean */
  uint64_t count; /* a real number too */
} welford_accumulator;

#pragma omp begin declare target

OT_INLINE welford_accumulator welford_start(void) { return (welford_accumulator){0}; }

/* From the sums of some inputs' deviations from `pivot`, and of the squares of those. */
OT_INLINE welford_accumulator welford_of_sums(ot_dtype t, uint64_t pivot, uint64_t deviations,
                                              uint64_t squares, uint32_t inputs) {
  uint64_t count = t == OT_F32 ? f32_bits((float)inputs) : f64_bits(inputs);
  uint64_t mean = times(t, deviations, reciprocal(t, count)),
           explained = times(t, deviations, mean);
  /* If the squares overflow, so does the result. */
  explained = is_finite(t, mean) && !is_finite(t, explained) ? 0 : explained;
  return (welford_accumulator){pivot, mean, larger(t, minus(t, squares, explained), 0), count};
}

/* Chan, Golub and LeVeque's update. */
OT_INLINE welford_accumulator welford_combine(ot_dtype t, welford_accumulator a,
                                              welford_accumulator b) {
  uint64_t gap = plus(t, minus(t, b.pivot, a.pivot), minus(t, b.mean, a.mean));
  uint64_t count = plus(t, a.count, b.count);
  uint64_t move = times(t, gap, times(t, b.count, reciprocal(t, count)));
  welford_accumulator both = {
      .pivot = a.pivot,
      .mean = plus(t, a.mean, move),
      .m2 = plus(t, plus(t, a.m2, b.m2), times(t, times(t, gap, move), a.count)),
      .count = count};
  return !a.count ? b : !b.count ? a : both;
}

OT_INLINE uint64_t welford_finish(welford_accumulator a) { return a.m2; }

#pragma omp end declare target
