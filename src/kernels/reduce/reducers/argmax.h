/* The index of the first largest value, or of the first NaN. */
#pragma once

#include "kernels/reduce/reducers/max.h"

typedef struct {
  uint64_t value, index;
} argmax_accumulator;

#pragma omp begin declare target

OT_INLINE argmax_accumulator argmax_start(ot_dtype t) {
  return (argmax_accumulator){max_start(t).value, UINT64_MAX};
}

OT_INLINE argmax_accumulator argmax_combine(ot_dtype t, argmax_accumulator a,
                                            argmax_accumulator b) {
  return beats(t, b.value, a.value) || (!beats(t, a.value, b.value) && b.index < a.index) ? b : a;
}

/* `a` comes before `b`, so a tie needs no look at the indices, which must fit 32 bits. */
OT_INLINE argmax_accumulator argmax_combine_in_order(ot_dtype t, argmax_accumulator a,
                                                     argmax_accumulator b) {
  bool later = beats(t, b.value, a.value);
  return (argmax_accumulator){later ? b.value : a.value,
                              later ? (uint32_t)b.index : (uint32_t)a.index};
}

OT_INLINE uint64_t argmax_finish(argmax_accumulator a) { return a.index; }

#pragma omp end declare target
