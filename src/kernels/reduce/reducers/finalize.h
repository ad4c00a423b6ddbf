/* Writes an accumulator, or the result that it stands for. */
#pragma once

#include "kernels/reduce/reducers/accumulator.h"

/* The parts of a reducer that finalize it, in registers. */
typedef struct {
  uint32_t steps, size;
  ot_dtype gives;
  uint64_t mask, finalize_with;
} finalizer;

#pragma omp begin declare target

OT_INLINE finalizer read_finalizer(const OT_CONSTANT reducer *r) {
  return (finalizer){r->finalize, dtype_size(r->gives), r->gives, r->mask, r->finalize_with};
}

/* `x` is one part of what the reducer finished with. */
OT_INLINE uint64_t finalize(reducer_kind kind, ot_dtype t, const finalizer *f, uint64_t x,
                            int64_t exponent) {
  if (kind == MAXIMUM)
    return x ^ f->mask;
  if (kind == SUM && !is_floating(t))
    return f->steps & COMPARES ? x >= f->finalize_with : x;
  if (kind == SCALED_SUM || kind == WELFORD) {
    if (f->steps & DIVIDES)
      x = over(t, pinned_scalar(t, x), f->finalize_with);
    if (f->steps & ROOTS) {
      x = square_root(t, pinned_scalar(t, x));
      exponent >>= 1;
    }
  }
  return unscaled(t, x, exponent);
}

OT_INLINE void store_word(uint64_t address, uint32_t bytes, uint64_t word) {
  store_bytes(address, bytes, as_chunk(from_bits(word)));
}

OUTLINED_IF_INTERPRETED void write_result(reducer_kind kind, ot_dtype t, const finalizer *f,
                                          accumulator x, uint64_t address) {
  if (f->steps & KEEPS_ACCUMULATOR) {
    EACH_WORD (w, kind, t)
      store_word(address + w * sizeof(uint64_t), 8, x.words[w]);
    return;
  }
  finished_value finished = reducer_finish(kind, t, x);
  uint64_t result =
      finalize(kind, part_dtype(t), f, real_bits(t, finished.value), finished.exponent);
  if (is_complex(t))
    store_bytes(address, dtype_size(t),
                as_chunk(make_complex(
                    t, from_bits(result),
                    from_bits(finalize(kind, part_dtype(t), f, imaginary_bits(t, finished.value),
                                       finished.exponent)))));
  else if (kind == ARGMAX || t == OT_F64)
    store_word(address, 8, result);
  else if (t == OT_F32 && f->size == 2)
    store_word(address, 2, round_f32(f->gives == OT_F16 ? OT_F16 : OT_BF16, F32(result)).low);
  else if (t != OT_F32 && f->size == 1)
    store_word(address, 1, result);
  else if (t == OT_I32 && f->size == 2)
    store_word(address, 2, result);
  else
    store_word(address, dtype_size(t), result);
}

#pragma omp end declare target
