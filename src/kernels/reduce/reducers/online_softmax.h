/* A softmax's denominator in one pass. It finishes as the logarithm of the sum of exponentials. */
#pragma once

#include "kernels/reduce/reducers/max.h"

typedef struct {
  uint64_t max;
  uint64_t sum; /* of exp(input - max) */
} online_softmax_accumulator;

#pragma omp begin declare target

OT_INLINE online_softmax_accumulator online_softmax_start(ot_dtype t) {
  return (online_softmax_accumulator){max_start(t).value, 0};
}

/* What to subtract before exponentiating. An infinity would make NaN of itself. */
OT_INLINE uint64_t shift_for(ot_dtype t, uint64_t max) { return is_finite(t, max) ? max : 0; }

/* The sum, as if the largest input were `max`. */
OT_INLINE uint64_t rescaled_sum(ot_dtype t, online_softmax_accumulator a, uint64_t max) {
  uint64_t gap = equals(t, a.max, max) ? 0 : minus(t, a.max, max);
  return times(t, a.sum, quick_exponential(t, gap));
}

OT_INLINE online_softmax_accumulator online_softmax_combine(ot_dtype t,
                                                            online_softmax_accumulator a,
                                                            online_softmax_accumulator b) {
  bool swaps = beats(t, b.max, a.max);
  online_softmax_accumulator high = swaps ? b : a, low = swaps ? a : b;
  return (online_softmax_accumulator){high.max, plus(t, high.sum, rescaled_sum(t, low, high.max))};
}

OT_INLINE uint64_t online_softmax_finish(ot_dtype t, online_softmax_accumulator a) {
  return plus(t, a.max, logarithm(t, a.sum));
}

#pragma omp end declare target
