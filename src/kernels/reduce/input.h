/* Turns an element into a reducer's input. */
#pragma once

#include "kernels/outlined.h"
#include "kernels/reduce/reducer.h"
#include "kernels/reduce/scalar.h"

#pragma omp begin declare target

/* `t` is the accumulator's dtype; `shift` is for a deviation or an exponential. */
OUTLINED_IF_INTERPRETED scalar_parts input_of(ot_dtype t, input_kind input, ot_dtype reads,
                                              element x, uint64_t mask, uint64_t shift) {
  ot_dtype real = part_dtype(t);
  if (input == NONZERO && dtype_size(reads) <= 4)
    return (scalar_parts){.real = ((uint32_t)x.low & (uint32_t)mask) != 0};
  if (input == NONZERO)
    return (scalar_parts){.real = ((x.low | x.high) & mask) != 0};
  uint64_t a = real == OT_F32   ? f32_bits(as_f32(reads, x))
               : real == OT_F64 ? x.low
                                : as_integer(reads, x);
  uint64_t b = is_complex(reads) ? imaginary_part(reads, x).low : 0, gap = minus(real, a, shift);
  switch (input) {
  case SQUARED:
    return (scalar_parts){.real = is_complex(reads) ? plus(t, times(t, a, a), times(t, b, b))
                                                    : times(t, a, a)};
  case KEYED:
    return (scalar_parts){.real = dtype_size(t) == 4 ? (uint32_t)a ^ (uint32_t)mask : a ^ mask};
  case DEVIATION: return (scalar_parts){gap, times(real, gap, gap)};
  case EXPONENTIAL: return (scalar_parts){.real = quick_exponential(t, gap)};
  default: return (scalar_parts){a, b};
  }
}

#pragma omp end declare target
