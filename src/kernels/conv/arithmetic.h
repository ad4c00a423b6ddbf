/* The arithmetic of a convolution. `t` is a constant from loaded_as. */
#pragma once

#include "kernels/cpu.h"

#include <omptensor/device/math.h>
#include <omptensor/offload/matrix.h>

typedef union {
  float singles[2];
  double doubles[2];
  uint32_t word;
  uint64_t wide;
} number;

#pragma omp begin declare target

OT_INLINE ot_dtype summed_as(ot_dtype t) { return is_half(t) ? OT_F32 : t; }

OT_INLINE void read_number(ot_dtype t, const OT_LOCAL char *at, number *x) {
  if (is_half(t)) {
    x->singles[0] = as_f32(t, from_bits(OT_IN_SHARED(uint16_t, at)));
  } else if (t == OT_U32) {
    x->word = OT_IN_SHARED(uint32_t, at);
  } else if (t == OT_U64) {
    x->wide = OT_IN_SHARED(uint64_t, at);
  } else if (part_dtype(t) == OT_F32) {
    OT_EACH_BELOW (part, 1U + is_complex(t), 2)
      x->singles[part] = OT_IN_SHARED(float, at + part * sizeof(float));
  } else {
    OT_EACH_BELOW (part, 1U + is_complex(t), 2)
      x->doubles[part] = OT_IN_SHARED(double, at + part * sizeof(double));
  }
}

OT_INLINE void write_number(ot_dtype t, char *at, const number *x) {
  if (t == OT_U32 || t == OT_U64) {
    set_element_at(at, dtype_size(t), 0, from_bits(t == OT_U32 ? x->word : x->wide));
    return;
  }
  ot_dtype real = part_dtype(t);
  OT_EACH_BELOW (part, 1U + is_complex(t), 2)
    set_element_at(at, dtype_size(real), part,
                   real == OT_F32 ? from_f32(x->singles[part]) : from_f64(x->doubles[part]));
}

/* Under a type of another width, it would not stay in a register. */
OT_INLINE void clear_number(ot_dtype t, number *x) {
  if (t == OT_U32)
    x->word = 0;
  else if (t == OT_U64)
    x->wide = 0;
  else if (part_dtype(t) == OT_F64)
    x->doubles[0] = x->doubles[1] = 0;
  else
    x->singles[0] = x->singles[1] = 0;
}

#define ADD_COMPLEX_PRODUCT(multiply_add, a, b, sum)                                               \
  ((sum)[0] = multiply_add(-(a)[1], (b)[1], multiply_add((a)[0], (b)[0], (sum)[0])),               \
   (sum)[1] = multiply_add((a)[1], (b)[0], multiply_add((a)[0], (b)[1], (sum)[1])))

OT_INLINE void add_product(ot_dtype t, const number *a, const number *b, number *sum) {
  switch (t) {
  case OT_U32: sum->word += a->word * b->word; break;
  case OT_U64: sum->wide += a->wide * b->wide; break;
  case OT_C64:
    ADD_COMPLEX_PRODUCT(ot_multiply_add_f32, a->singles, b->singles, sum->singles);
    break;
  case OT_C128:
    ADD_COMPLEX_PRODUCT(ot_multiply_add_f64, a->doubles, b->doubles, sum->doubles);
    break;
  case OT_F64:
    sum->doubles[0] = ot_multiply_add_f64(a->doubles[0], b->doubles[0], sum->doubles[0]);
    break;
  default: sum->singles[0] = ot_multiply_add_f32(a->singles[0], b->singles[0], sum->singles[0]);
  }
}

#define BANK(real, lost_in_sum, sum)                                                               \
  do {                                                                                             \
    real before = is_first ? 0 : AT(real, address + part * sizeof(real)), total = before + (sum);  \
    AT(real, address + part * sizeof(real)) = total;                                               \
    (sum) = is_last ? total : __builtin_isfinite(total) ? lost_in_sum(before, sum) : 0;            \
  } while (0)

/* Adds a sum of floats to its total in memory, and starts it again from what that rounding lost, as
   Kahan does. After the last time it is the total. */
OT_INLINE void bank_sum(ot_dtype t, uint64_t address, bool is_first, bool is_last, number *x) {
  OT_EACH_BELOW (part, 1U + is_complex(t), 2)
    if (part_dtype(t) == OT_F64)
      BANK(double, ot_lost_in_sum_f64, x->doubles[part]);
    else
      BANK(float, ot_lost_in_sum_f32, x->singles[part]);
}

#undef BANK

OT_INLINE chunk round_sum(ot_dtype t, const number *x) {
  switch (t) {
  case OT_U32: return x->word;
  case OT_U64: return as_chunk(from_bits(x->wide));
  case OT_F64: return as_chunk(from_f64(x->doubles[0]));
  case OT_C64: return as_chunk(make_complex(t, from_f32(x->singles[0]), from_f32(x->singles[1])));
  case OT_C128: return as_chunk(make_complex(t, from_f64(x->doubles[0]), from_f64(x->doubles[1])));
  default: return as_chunk(round_f32(t, x->singles[0]));
  }
}

#pragma omp end declare target
