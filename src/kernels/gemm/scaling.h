/* alpha * product + beta * addend, rounded after each operation as the elementwise ops are. */
#pragma once

#include "kernels/fused/ops/arithmetic.h"
#include "kernels/gemm/plan.h"

#include <omptensor/offload/matrix.h>

#pragma omp begin declare target

OT_INLINE bool has_scaling(const OT_CONSTANT product *p) {
  return p->addresses[ADDEND] || p->of_product.is_scaled;
}

/* A sum or a product of one element each, or of two halves. */
OT_INLINE element combine(bool adds, ot_dtype t, element a, element b) {
  if (is_half(t))
    return from_bits((adds ? ot_add_x2 : ot_multiply_x2)(t, (uint32_t)a.low, (uint32_t)b.low));
  return adds ? apply_arithmetic(OP_ADD, t, a, b, b) : apply_arithmetic(OP_MULTIPLY, t, a, b, b);
}

/* Multiplies by the first element of `b`, or adds all of it. */
OT_INLINE chunk combine_chunks(bool adds, ot_dtype t, chunk a, chunk b) {
  uint32_t size = is_half(t) ? 4 : dtype_size(t);
  chunk all = 0;
  OT_EACH_BELOW (i, CHUNK_BYTES / size, CHUNK_BYTES / 4)
    all =
        put_element(all, size, i,
                    combine(adds, t, get_element(a, size, i), get_element(b, size, adds ? i : 0)));
  return all;
}

OT_INLINE chunk scale_term(ot_dtype t, const OT_CONSTANT scaling *how, chunk x) {
  if (how->is_scaled)
    x = combine_chunks(false, t, x, how->factor);
  return x ^ how->flipped_bits;
}

/* `t` is a constant. Integers go one to a chunk, as u64. */
OT_INLINE chunk scale_and_add(ot_dtype t, const OT_CONSTANT product *p, chunk x, chunk addend) {
  x = scale_term(t, &p->of_product, x);
  return p->addresses[ADDEND] ? combine_chunks(true, t, x, scale_term(t, &p->of_addend, addend))
                              : x;
}

#pragma omp end declare target
