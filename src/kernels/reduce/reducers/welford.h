/* Welford's sum of squared deviations from the mean, for a variance. */
#pragma once

#include "kernels/reduce/reducers/scaled.h"

/* It is of the inputs divided by 2^exponent. */
typedef struct {
  uint64_t pivot; /* holds the mean's leading digits */
  uint64_t mean;  /* less the pivot */
  uint64_t m2;    /* the sum of squared deviations from the mean */
  uint64_t tally; /* the count of inputs, and above it the exponent */
} welford_accumulator;

enum { WELFORD_COUNT_BITS = 52 };

#pragma omp begin declare target

OT_INLINE uint64_t welford_tally(uint64_t count, int exponent) {
  return count | (uint64_t)exponent << WELFORD_COUNT_BITS;
}

OT_INLINE uint64_t welford_count(welford_accumulator a) {
  return a.tally & (((uint64_t)1 << WELFORD_COUNT_BITS) - 1);
}

OT_INLINE int welford_exponent(welford_accumulator a) {
  return (int)((int64_t)a.tally >> WELFORD_COUNT_BITS);
}

OT_INLINE uint64_t real_of_count(ot_dtype t, uint64_t count) {
  return t == OT_F32 ? f32_bits((float)count) : f64_bits((double)count);
}

OT_INLINE welford_accumulator welford_start(void) { return (welford_accumulator){0}; }

/* From the sums of some inputs' deviations from `pivot`, and of the squares of those. */
OT_INLINE welford_accumulator welford_of_sums(ot_dtype t, uint64_t pivot, uint64_t deviations,
                                              uint64_t squares, uint32_t count, int exponent) {
  uint64_t mean = times(t, deviations, reciprocal(t, real_of_count(t, count)));
  return (welford_accumulator){pivot, mean,
                               larger(t, minus(t, squares, times(t, deviations, mean)), 0),
                               welford_tally(count, exponent)};
}

OT_INLINE bool is_of_zeros(ot_dtype t, welford_accumulator a) {
  return !size_of(t, from_bits(a.pivot | a.mean | a.m2));
}

OT_INLINE welford_accumulator welford_at(ot_dtype t, welford_accumulator a, int exponent) {
  uint64_t factor = aligning_factor(t, welford_exponent(a), exponent);
  return (welford_accumulator){times(t, a.pivot, factor), times(t, a.mean, factor),
                               times(t, times(t, a.m2, factor), factor),
                               welford_tally(welford_count(a), exponent)};
}

/* Chan, Golub and LeVeque's update. */
OT_INLINE welford_accumulator welford_combine(ot_dtype t, welford_accumulator a,
                                              welford_accumulator b) {
  if (__builtin_expect(welford_exponent(a) != welford_exponent(b), 0)) {
    int common = common_exponent(welford_exponent(a), is_of_zeros(t, a), welford_exponent(b),
                                 is_of_zeros(t, b));
    a = welford_at(t, a, common);
    b = welford_at(t, b, common);
  }
  uint64_t of_a = real_of_count(t, welford_count(a)), of_b = real_of_count(t, welford_count(b));
  uint64_t gap = plus(t, minus(t, b.pivot, a.pivot), minus(t, b.mean, a.mean));
  uint64_t move = times(t, gap, times(t, of_b, reciprocal(t, plus(t, of_a, of_b))));
  welford_accumulator both = {.pivot = a.pivot,
                              .mean = plus(t, a.mean, move),
                              .m2 =
                                  plus(t, plus(t, a.m2, b.m2), times(t, times(t, gap, move), of_a)),
                              .tally = a.tally + welford_count(b)};
  return !of_a ? b : !of_b ? a : both;
}

/* A small sum is raised, so that it keeps its digits when it is divided by the count. */
OT_INLINE finished_value welford_finish(ot_dtype t, welford_accumulator a) {
  int raise = beats(t, real_of(t, 0x1p-64), a.m2) ? 64 : 0;
  return (finished_value){from_bits(times(t, a.m2, power_of_two(t, raise))),
                          2 * welford_exponent(a) - raise};
}

#pragma omp end declare target
