/* Reads, writes and banks a convolution's sums. `t` is a constant from loaded_as. */
#pragma once

#include "kernels/cpu.h"
#include "kernels/fused/ops/arithmetic.h"

#include <omptensor/offload/matrix.h>

#pragma omp begin declare target

OT_INLINE ot_dtype summed_as(ot_dtype t) { return is_half(t) ? OT_F32 : t; }

OT_INLINE uint64_t read_part(ot_dtype t, const OT_LOCAL char *at, uint32_t part) {
  return dtype_size(part_dtype(t)) == 4 ? OT_IN_SHARED(uint32_t, at + part * sizeof(uint32_t))
                                        : OT_IN_SHARED(uint64_t, at + part * sizeof(uint64_t));
}

/* As it is summed. */
OT_INLINE element read_term(ot_dtype t, const OT_LOCAL char *at) {
  if (is_half(t))
    return from_f32(as_f32(t, from_bits(OT_IN_SHARED(uint16_t, at))));
  return from_parts(t, read_part(t, at, 0), is_complex(t) ? read_part(t, at, 1) : 0);
}

OT_INLINE void write_sum(ot_dtype t, char *at, element x) {
  set_element_at(at, dtype_size(part_dtype(t)), 0, x);
  if (is_complex(t))
    set_element_at(at, dtype_size(part_dtype(t)), 1, imaginary_part(t, x));
}

OT_INLINE element lost_in_sum(ot_dtype t, element a, element b) {
  return t == OT_F64 ? from_f64(ot_lost_in_sum_f64(as_f64(a), as_f64(b)))
                     : from_f32(ot_lost_in_sum_f32(as_f32(t, a), as_f32(t, b)));
}

/* `t` is f32 or f64. */
OT_INLINE uint64_t bank_part(ot_dtype t, uint64_t address, bool is_first, bool is_last,
                             element sum) {
  element before = as_element(is_first ? 0 : load_bytes(address, dtype_size(t)));
  element total = apply_arithmetic(OP_ADD, t, before, sum, sum);
  store_bytes(address, dtype_size(t), as_chunk(total));
  bool is_finite = apply_arithmetic(OP_ISFINITE, t, total, total, total).low;
  return is_last ? total.low : is_finite ? lost_in_sum(t, before, sum).low : 0;
}

/* Adds a sum of floats to its total in memory, and returns what that rounding lost, from which the
   sum starts again, as Kahan's does. The last time it returns the total. */
OT_INLINE element bank_sum(ot_dtype t, uint64_t address, bool is_first, bool is_last, element x) {
  ot_dtype part = part_dtype(summed_as(t));
  uint64_t real = bank_part(part, address, is_first, is_last, x);
  return from_parts(t, real,
                    is_complex(t) ? bank_part(part, address + dtype_size(part), is_first, is_last,
                                              imaginary_part(t, x))
                                  : 0);
}

OT_INLINE chunk round_sum(ot_dtype t, element x) {
  return as_chunk(is_half(t) ? round_f32(t, as_f32(OT_F32, x)) : x);
}

#pragma omp end declare target
