/* A chunk of each light action. The operation and the dtypes must be constants. */
#pragma once

#include "ops/common/chunk.h"
#include "ops/map/light_math.h"

#pragma omp begin declare target

OT_INLINE uint32_t round_words(ot_dtype to, uint32_t low, uint32_t high) {
  return ot_round_x2(to, OT_BITCAST(float, low), OT_BITCAST(float, high));
}

OT_INLINE float half_through_f32(operation op, ot_dtype t, uint32_t a, uint32_t b) {
  return light_function(op, t, from_bits(a), ot_widen_half(t, a), ot_widen_half(t, b), 0);
}

OT_INLINE chunk cast_chunk(ot_dtype from, ot_dtype to, chunk x) {
  if (from == OT_F32 && is_half(to))
    return (chunk){round_words(to, x.x, x.y), round_words(to, x.z, x.w), 0, 0};
  uint32_t from_size = dtype_size(from), to_size = dtype_size(to);
  chunk result = 0;
  OT_ALWAYS_UNROLL
  for (uint32_t i = 0; i < CHUNK_BYTES / (from_size > to_size ? from_size : to_size); i++)
    result = put_element(result, to_size, i, cast_element(from, to, get_element(x, from_size, i)));
  return result;
}

/* Does all the elements of a word at once, where the operation allows that. */
OT_INLINE bool apply_to_word(operation op, result_rule rule, ot_dtype t, uint32_t *a, uint32_t b,
                             uint32_t c) {
  if (is_integer(t) && op >= OP_BITWISE_AND && op <= OP_BITWISE_INVERT) {
    *a = (uint32_t)light_integer(op, OT_U32, *a, b, c);
    return true;
  }
  if (dtype_size(t) == 1 && op == OP_ADD) {
    *a = ((*a & 0x7f7f7f7fU) + (b & 0x7f7f7f7fU)) ^ ((*a ^ b) & 0x80808080U);
    return true;
  }
  if (!is_half(t) || rule == GIVES_BOOL || op == OP_WHERE || op == OP_COPYSIGN)
    return false;
  switch (op) {
  case OP_ADD: *a = ot_add_x2(t, *a, b); return true;
  case OP_SUBTRACT: *a = ot_subtract_x2(t, *a, b); return true;
  case OP_MULTIPLY: *a = ot_multiply_x2(t, *a, b); return true;
  case OP_FMA: *a = ot_fma_x2(t, *a, b, c); return true;
  case OP_MAXIMUM:
  case OP_MINIMUM: *a = ot_extreme_x2(t, op == OP_MAXIMUM, *a, b); return true;
  case OP_NEGATIVE: *a = ot_negative_x2(*a); return true;
  case OP_ABS: *a = ot_abs_x2(*a); return true;
  default:
    *a = ot_round_x2(t, half_through_f32(op, t, *a, b), half_through_f32(op, t, *a >> 16, b >> 16));
    return true;
  }
}

OT_INLINE chunk apply_to_chunk(operation op, result_rule rule, ot_dtype t, chunk a, chunk b,
                               chunk c) {
  chunk result = 0;
  uint32_t words[] = {a.x, a.y, a.z, a.w}, size = dtype_size(t);
  if (apply_to_word(op, rule, t, &words[0], b.x, c.x) &&
      apply_to_word(op, rule, t, &words[1], b.y, c.y) &&
      apply_to_word(op, rule, t, &words[2], b.z, c.z) &&
      apply_to_word(op, rule, t, &words[3], b.w, c.w))
    return (chunk){words[0], words[1], words[2], words[3]};
  OT_ALWAYS_UNROLL
  for (uint32_t i = 0; i < CHUNK_BYTES / size; i++)
    result = put_element(result, dtype_size(result_dtype(rule, t)), i,
                         apply_light(op, rule, t, get_element(a, size, i), get_element(b, size, i),
                                     get_element(c, op == OP_WHERE ? 1 : size, i)));
  return result;
}

#pragma omp end declare target
