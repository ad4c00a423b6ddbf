/* The largest signed integer or real number; NaN if there is one. KEYED inputs give the smallest.
 */
#pragma once

#include "base/dtype.h"
#include "kernels/reduce/reducers/parts.h"

typedef struct {
  uint64_t value;
} max_accumulator;

#pragma omp begin declare target

OT_INLINE max_accumulator max_start(ot_dtype t) {
  return (max_accumulator){is_floating(t) ? real_of(t, -OT_INFINITY)
                                          : (uint64_t)1 << (t == OT_I32 ? 31 : 63)};
}

OT_INLINE max_accumulator max_combine(ot_dtype t, max_accumulator a, max_accumulator b) {
  return (max_accumulator){larger(t, a.value, b.value)};
}

/* Quicker, and may lose a NaN: for where one shows anyway. */
OT_INLINE max_accumulator max_combine_numbers(ot_dtype t, max_accumulator a, max_accumulator b) {
  if (t != OT_F64)
    return max_combine(t, a, b);
  return (max_accumulator){F64(a.value) > F64(b.value) ? a.value : b.value};
}

OT_INLINE uint64_t max_finish(max_accumulator a) { return a.value; }

#pragma omp end declare target
