/* Turns an element into a reducer's input. */
#pragma once

#include "kernels/outlined.h"
#include "kernels/reduce/reducers/parts.h"
#include "kernels/reduce/reducers/reducer.h"

/* What is done to each element: it is multiplied by `scale`, and then loses `shift`. */
typedef struct {
  uint64_t scale; /* for SQUARED, SCALED and DEVIATION */
  uint64_t shift; /* for DEVIATION and EXPONENTIAL */
} input_change;

#pragma omp begin declare target

/* A number that is not 0, however small, gives at least the smallest normal one. So a sum of
   squares is 0 only if it is of zeros. */
OT_INLINE uint64_t square_that_shows(ot_dtype t, uint64_t x) {
  uint64_t floor = t == OT_F32 ? f32_bits(ot_at_most_f32(__builtin_fabsf(F32(x)), 0x1p-126F))
                               : f64_bits(ot_at_most_f64(__builtin_fabs(F64(x)), 0x1p-1022));
  return plus(t, times(t, x, x), floor);
}

/* `t` is the accumulator's dtype. */
OUTLINED_IF_INTERPRETED element input_of(ot_dtype t, input_kind input, ot_dtype reads, element x,
                                         uint64_t mask, input_change by) {
  ot_dtype real = part_dtype(t);
  if (input == NONZERO && dtype_size(reads) <= 4)
    return from_bits(((uint32_t)x.low & (uint32_t)mask) != 0);
  if (input == NONZERO)
    return from_bits(((x.low | x.high) & mask) != 0);
  uint64_t a = real == OT_F32   ? f32_bits(as_f32(reads, x))
               : real == OT_F64 ? x.low
                                : as_integer(reads, x);
  uint64_t b = is_complex(reads) ? imaginary_part(reads, x).low : 0;
  if (input == SQUARED || input == SCALED || input == DEVIATION) {
    a = times(real, a, by.scale);
    b = is_complex(reads) ? times(real, b, by.scale) : 0;
  }
  uint64_t gap = minus(real, a, by.shift);
  switch (input) {
  case SQUARED:
    a = reads == OT_F16 ? times(t, a, a) : square_that_shows(t, a);
    return from_bits(is_complex(reads) ? plus(t, a, square_that_shows(t, b)) : a);
  case KEYED: return from_bits(dtype_size(t) == 4 ? (uint32_t)a ^ (uint32_t)mask : a ^ mask);
  case DEVIATION: return from_parts(t, gap, times(real, gap, gap));
  case EXPONENTIAL: return from_bits(quick_exponential(t, gap));
  default: return from_parts(t, a, b);
  }
}

#pragma omp end declare target
