/* The ops on bools and integers. Operands are extended to 64 bits, and only the dtype's bits of a
   result count. */
#pragma once

#include "base/element.h"
#include "kernels/fused/op_table.h"
#include "kernels/fused/ops/undefined.h"

#include <omptensor/device/random.h>

#pragma omp begin declare target

OT_INLINE bool is_negative(ot_dtype t, uint64_t x) { return is_signed(t) && (int64_t)x < 0; }

OT_INLINE uint64_t magnitude_of(ot_dtype t, uint64_t x) {
  return !is_negative(t, x) ? x : dtype_size(t) == 8 ? -x : (uint32_t)-x;
}

/* For b > 0. No machine divides vectors of integers, and floats give the same quotients: a narrow
   (a + 1/2) / b is further from a whole number than the reciprocal's error. */
OT_INLINE uint64_t divide_magnitudes(ot_dtype t, uint64_t a, uint64_t b) {
  if (dtype_size(t) == 8)
    return a / b;
  if (dtype_size(t) == 4)
    return OT_SIMT ? (uint32_t)a / (uint32_t)b : (uint32_t)((double)(uint32_t)a / (uint32_t)b);
  return (uint32_t)(int32_t)(((float)(int32_t)a + 0.5F) * ot_fast_reciprocal((float)(int32_t)b));
}

OT_INLINE uint64_t integer_quotient(ot_dtype t, bool floors, uint64_t a, uint64_t b) {
  bool is_below_zero = is_negative(t, a) != is_negative(t, b);
  uint64_t divisor = magnitude_of(t, b) + !b;
  uint64_t rounding = floors && is_below_zero ? divisor - 1 : 0;
  uint64_t quotient = divide_magnitudes(t, magnitude_of(t, a) + rounding, divisor);
  return !b ? 0 : is_below_zero ? -quotient : quotient;
}

#define DEFINE_POWER(name, word)                                                                   \
  OT_INLINE word name(word base, word exponent) {                                                  \
    word result = 1;                                                                               \
    for (; exponent; exponent >>= 1, base *= base)                                                 \
      result *= exponent & 1 ? base : 1;                                                           \
    return result;                                                                                 \
  }
DEFINE_POWER(power_u32, uint32_t)
DEFINE_POWER(power_u64, uint64_t)
#undef DEFINE_POWER

OT_INLINE uint64_t integer_power(ot_dtype t, uint64_t a, uint64_t b) {
  if (is_negative(t, b) && magnitude_of(t, a) != 1)
    return 0;
  b = magnitude_of(t, b);
  return dtype_size(t) == 8 ? power_u64(a, b) : power_u32((uint32_t)a, (uint32_t)b);
}

/* A word of 64 bits is shifted in two steps. Given a select, LLVM 22 leaves the range of the count
   to PTX, which sees only its low 32 bits. */
OT_INLINE uint64_t shift_unsigned(uint32_t bits, uint64_t a, uint64_t count, bool to_left) {
  if (bits < 64)
    return count >= bits ? 0 : to_left ? (uint32_t)a << count : (uint32_t)a >> count;
  uint32_t all = count < 64 ? (uint32_t)count : 64, half = all / 2;
  return to_left ? a << half << (all - half) : a >> half >> (all - half);
}

OT_INLINE uint64_t shift_right(ot_dtype t, uint64_t a, uint64_t count) {
  uint32_t bits = 8 * dtype_size(t);
  if (!is_signed(t))
    return shift_unsigned(bits, a, count, false);
  count = count >= bits ? bits - 1 : count;
  return (uint64_t)(bits == 64 ? (int64_t)a >> count : (int32_t)a >> count);
}

OT_INLINE uint64_t integer_op(operation op, ot_dtype t, uint64_t a, uint64_t b, uint64_t c) {
  bool below = is_signed(t) ? (int64_t)a < (int64_t)b : a < b;
  switch (op) {
  case OP_ADD: return a + b;
  case OP_SUBTRACT: return a - b;
  case OP_MULTIPLY: return a * b;
  case OP_FMA: return a * b + c;
  case OP_NEGATIVE: return -a;
  case OP_ABS: return magnitude_of(t, a);
  case OP_SIGN: return is_negative(t, a) ? UINT64_MAX : a != 0;
  case OP_MAXIMUM: return below ? b : a;
  case OP_MINIMUM: return below ? a : b;
  case OP_EQUAL: return a == b;
  case OP_NOT_EQUAL: return a != b;
  case OP_LESS: return below;
  case OP_LESS_EQUAL: return below || a == b;
  case OP_BITWISE_AND: return a & b;
  case OP_BITWISE_OR: return a | b;
  case OP_BITWISE_XOR: return a ^ b;
  case OP_BITWISE_INVERT: return t == OT_BOOL ? !a : ~a;
  case OP_BITWISE_LEFT_SHIFT: return shift_unsigned(8 * dtype_size(t), a, b, true);
  case OP_BITWISE_RIGHT_SHIFT: return shift_right(t, a, b);
  case OP_FLOOR:
  case OP_CEIL:
  case OP_TRUNC:
  case OP_ROUND:
  case OP_CONJ: return a;
  case OP_ISFINITE: return 1;
  case OP_ISNAN:
  case OP_ISINF:
  case OP_IMAG: return 0;
  case OP_FLOOR_DIVIDE:
  case OP_REMAINDER:
  case OP_TRUNCATE_DIVIDE:
  case OP_FMOD: {
    uint64_t quotient = integer_quotient(t, op == OP_FLOOR_DIVIDE || op == OP_REMAINDER, a, b);
    return b && (op == OP_REMAINDER || op == OP_FMOD) ? a - quotient * b : quotient;
  }
  case OP_POW: return integer_power(t, a, b);
  case OP_MULTIPLY_HIGH: return ot_random_below(a, b);
  default: OP_IS_NOT_DEFINED();
  }
}

#pragma omp end declare target
