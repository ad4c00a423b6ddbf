/* The ops that call no elementary or special function. A kernel that needs only these includes this
   file, since Clang takes seconds to compile and drop the others. */
#pragma once

#include "kernels/fused/ops/half.h"
#include "kernels/fused/ops/integer.h"

#include <omptensor/device/complex.h>
#include <omptensor/device/packed.h>

#define OT_GENERIC "kernels/fused/ops/float_arithmetic.h"
#include <omptensor/device/generic/instantiate.h>

#pragma omp begin declare target

OT_INLINE bool is_arithmetic(operation op, ot_dtype t) {
  if (is_complex(t))
    return op <= OP_SQRT && op != OP_DIVIDE && op != OP_ABS && op != OP_SIGN && op != OP_SQRT;
  return op <= OP_SQRT || !is_floating(t);
}

/* Neighbouring floats of one sign have neighbouring bits. */
OT_INLINE element next_after(ot_dtype t, element from, element toward) {
  bool rises = t == OT_F64 ? as_f64(from) < as_f64(toward) : as_f32(t, from) < as_f32(t, toward);
  bool falls = t == OT_F64 ? as_f64(from) > as_f64(toward) : as_f32(t, from) > as_f32(t, toward);
  bool is_nan = t == OT_F64 ? as_f64(from) != as_f64(from) : as_f32(t, from) != as_f32(t, from);
  if (!rises && !falls)
    return from_bits(is_nan ? from.low : toward.low);
  if (!(from.low & (sign_bit(t) - 1)))
    return from_bits(falls ? sign_bit(t) | 1 : 1);
  return from_bits(rises == !(from.low & sign_bit(t)) ? from.low + 1 : from.low - 1);
}

OT_INLINE element float_arithmetic(operation op, ot_dtype t, element a, element b, element c) {
  switch (op) {
  case OP_CONJ: return a;
  case OP_IMAG: return from_bits(0);
  case OP_NEGATIVE: return from_bits(a.low ^ sign_bit(t));
  case OP_ABS: return from_bits(a.low & ~sign_bit(t));
  case OP_SIGNBIT: return from_bits((a.low & sign_bit(t)) != 0);
  case OP_COPYSIGN: return from_bits((a.low & ~sign_bit(t)) | (b.low & sign_bit(t)));
  case OP_NEXTAFTER: return next_after(t, a, b);
  default: break;
  }
  if (t == OT_F64)
    return is_test(op) ? from_bits(ot_real_test_f64(op, as_f64(a), as_f64(b)))
                       : from_f64(ot_arithmetic_f64(op, OT_F64, as_f64(a), as_f64(b), as_f64(c)));
  float x = as_f32(t, a), y = as_f32(t, b);
  return is_test(op) ? from_bits(ot_real_test_f32(op, x, y))
                     : round_f32(t, ot_arithmetic_f32(op, t, x, y, as_f32(t, c)));
}

/* `t` is the first operand's dtype, and one that the table gives the op. */
OT_INLINE element apply_arithmetic(operation op, ot_dtype t, element a, element b, element c) {
  if (op == OP_WHERE)
    return (uint8_t)c.low ? a : b;
  if (!is_floating(t))
    return from_bits(integer_op(op, t, as_integer(t, a), as_integer(t, b), c.low));
  if (is_complex(t))
    return t == OT_C64 ? ot_apply_arithmetic_c64(op, a, b) : ot_apply_arithmetic_c128(op, a, b);
  return float_arithmetic(op, t, a, b, c);
}

/* a b + c, in a dtype of at least 32 bits. Integers wrap. `is_fused` is a constant. */
OT_INLINE element add_product(ot_dtype t, element a, element b, element c, bool is_fused) {
  switch (t) {
  case OT_F32:
    return from_f32(ot_add_product_f32(as_f32(t, a), as_f32(t, b), as_f32(t, c), is_fused));
  case OT_F64: return from_f64(ot_add_product_f64(as_f64(a), as_f64(b), as_f64(c), is_fused));
  case OT_C64: return ot_apply_add_product_c64(a, b, c, is_fused);
  case OT_C128: return ot_apply_add_product_c128(a, b, c, is_fused);
  case OT_U32: return from_bits((uint32_t)((uint32_t)a.low * (uint32_t)b.low + (uint32_t)c.low));
  default: return from_bits(a.low * b.low + c.low);
  }
}

OT_INLINE float half_arithmetic(operation op, ot_dtype t, uint32_t a, uint32_t b) {
  return ot_arithmetic_f32(op, t, ot_widen_half(t, a), ot_widen_half(t, b), 0);
}

/* On both halves of a word, for an op whose operands and result are all f16 or all bf16. */
OT_INLINE uint32_t apply_arithmetic_to_pair(operation op, ot_dtype t, uint32_t a, uint32_t b,
                                            uint32_t c) {
  switch (op) {
  case OP_ADD: return ot_add_x2(t, a, b);
  case OP_SUBTRACT: return ot_subtract_x2(t, a, b);
  case OP_MULTIPLY: return ot_multiply_x2(t, a, b);
  case OP_FMA: return ot_fma_x2(t, a, b, c);
  case OP_MAXIMUM:
  case OP_MINIMUM: return ot_extreme_x2(t, op == OP_MAXIMUM, a, b);
  case OP_CONJ: return a;
  case OP_IMAG: return 0;
  case OP_NEGATIVE: return ot_negative_x2(a);
  case OP_ABS: return ot_abs_x2(a);
  case OP_COPYSIGN: return ot_abs_x2(a) | (b ^ ot_abs_x2(b));
  case OP_NEXTAFTER:
    return (uint16_t)next_after(t, from_bits(a), from_bits(b)).low |
           (uint32_t)next_after(t, from_bits(a >> 16), from_bits(b >> 16)).low << 16;
  default:
    return ot_round_x2(t, half_arithmetic(op, t, a, b), half_arithmetic(op, t, a >> 16, b >> 16));
  }
}

#pragma omp end declare target
