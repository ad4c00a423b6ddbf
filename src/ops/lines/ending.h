/* Writes a line's state, or the result that it stands for. */
#pragma once

#include "ops/lines/monoid.h"

/* The parts of a reducer that end it, in registers. */
typedef struct {
  uint32_t endings, size;
  ot_dtype gives;
  uint64_t mask, operand;
} ending;

#pragma omp begin declare target

OT_INLINE ending read_ending(const OT_CONSTANT reducer *r) {
  return (ending){r->endings, dtype_size(r->gives), r->gives, r->mask, r->operand};
}

OT_INLINE uint64_t end_real(ot_dtype t, const ending *e, uint64_t x) {
  if (e->endings & DIVIDES)
    x = over(t, pinned_scalar(t, x), e->operand);
  if (e->endings & ROOTS)
    x = square_root(t, pinned_scalar(t, x));
  return x;
}

/* A sum of negative zeros is +0, as in NumPy. */
OT_INLINE uint64_t end_field(monoid m, ot_dtype t, const ending *e, state x, uint32_t part) {
  const uint64_t *a = x.fields;
  switch (m) {
  case ADD:
    if (is_floating(t))
      return end_real(t, e, plus(t, a[part], 0));
    return e->endings & COMPARES ? a[0] >= e->operand : a[0];
  case MULTIPLY: return a[part];
  case LARGEST: return a[0] ^ e->mask;
  case FIRST_LARGEST: return a[1];
  case MOMENTS: return end_real(t, e, a[2]);
  default: return plus(t, a[0], logarithm(t, a[1]));
  }
}

OT_INLINE void store_word(uint64_t address, uint32_t bytes, uint64_t word) {
  store_bytes(address, bytes, as_chunk(from_bits(word)));
}

OT_INLINE void write_result(monoid m, ot_dtype t, const ending *e, state x, uint64_t address) {
  if (e->endings & KEEPS_STATE) {
    EACH_FIELD (f, m, t)
      store_word(address + f * sizeof(uint64_t), 8, x.fields[f]);
    return;
  }
  uint64_t result = end_field(m, part_dtype(t), e, x, 0);
  if (is_complex(t))
    store_bytes(address, dtype_size(t),
                as_chunk(make_complex(t, from_bits(result),
                                      from_bits(end_field(m, part_dtype(t), e, x, 1)))));
  else if (m == FIRST_LARGEST || t == OT_F64)
    store_word(address, 8, result);
  else if (t == OT_F32 && e->size == 2)
    store_word(address, 2, round_f32(e->gives == OT_F16 ? OT_F16 : OT_BF16, F32(result)).low);
  else if (t != OT_F32 && e->size == 1)
    store_word(address, 1, result);
  else if (t == OT_I32 && e->size == 2)
    store_word(address, 2, result);
  else
    store_word(address, dtype_size(t), result);
}

#pragma omp end declare target
