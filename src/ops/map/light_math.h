/* One element of each light operation. Both kernels use it, so they give the same bits. */
#pragma once

#include "core/element.h"
#include "ops/map/operations.h"

#include <omptensor/device/gamma.h>
#include <omptensor/device/packed.h>
#include <omptensor/device/random.h>

#pragma omp begin declare target

#define REAL float
#define LIGHT_REAL light_f32
#define FOR_REAL(f32, f64) f32
#include "ops/map/light_real.h"

#define REAL double
#define LIGHT_REAL light_f64
#define FOR_REAL(f32, f64) f64
#include "ops/map/light_real.h"

OT_INLINE float light_function(operation op, ot_dtype t, element bits, float a, float b, float c) {
  switch (op) {
  case OP_FMA: return is_half(t) ? ot_fma_to_odd(a, b, c) : light_f32(op, a, b, c);
  case OP_RSQRT: return ot_rsqrt_f32(a);
  case OP_EXP: return ot_exp_f32(a);
  case OP_EXPM1: return __builtin_copysignf(expm1f(a), a); /* one device library drops -0 */
  case OP_LOG: return ot_log_f32(a);
  case OP_LOG1P: return log1pf(a);
  case OP_SIGMOID: return ot_sigmoid_f32(a);
  case OP_SIN: return sinf(a);
  case OP_COS: return cosf(a);
  case OP_TANH: return is_half(t) ? ot_tanh_for_half(a) : ot_tanh_f32(a);
  case OP_LGAMMA: return ot_lgamma_f32(a);
  case OP_ERF: return ot_erf_f32(a);
  case OP_NORMAL: return ot_normal_f32((uint32_t)bits.low);
  case OP_UNIFORM:
    return t == OT_F32   ? ot_uniform_f32((uint32_t)bits.low)
           : t == OT_F16 ? ot_uniform_f16((uint16_t)bits.low)
                         : ot_uniform_bf16((uint16_t)bits.low);
  default: return light_f32(op, a, b, c);
  }
}

OT_INLINE element light_float(operation op, bool is_test, ot_dtype t, element a, element b,
                              element c) {
  uint64_t sign = (uint64_t)1 << (8 * dtype_size(t) - 1);
  if (op == OP_SIGNBIT)
    return from_bits((a.low & sign) != 0);
  if (op == OP_COPYSIGN)
    return from_bits((a.low & ~sign) | (b.low & sign));
  if (t == OT_F64) {
    double result =
        op == OP_UNIFORM ? ot_uniform_f64(a.low) : light_f64(op, as_f64(a), as_f64(b), as_f64(c));
    return is_test ? from_bits(result != 0) : from_f64(result);
  }
  float result = light_function(op, t, a, as_f32(t, a), as_f32(t, b), as_f32(t, c));
  return is_test ? from_bits(result != 0) : round_f32(t, result);
}

/* The operands are extended to 64 bits, and only the dtype's bits of the result count. */
OT_INLINE uint64_t light_integer(operation op, ot_dtype t, uint64_t a, uint64_t b, uint64_t c) {
  bool below = is_signed(t) ? (int64_t)a < (int64_t)b : a < b;
  bool negative = is_signed(t) && (int64_t)a < 0, shifts_out = b >= (uint64_t)8 * dtype_size(t);
  switch (op) {
  case OP_ADD: return a + b;
  case OP_SUBTRACT: return a - b;
  case OP_MULTIPLY: return a * b;
  case OP_FMA: return a * b + c;
  case OP_NEGATIVE: return -a;
  case OP_ABS: return negative ? -a : a;
  case OP_SIGN: return negative ? UINT64_MAX : a != 0;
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
  case OP_BITWISE_LEFT_SHIFT: return shifts_out ? 0 : a << b;
  case OP_BITWISE_RIGHT_SHIFT:
    if (is_signed(t))
      return (uint64_t)((int64_t)a >> (shifts_out ? 63 : b));
    return shifts_out ? 0 : a >> b;
  case OP_MULTIPLY_HIGH: return ot_random_below(a, b);
  case OP_ISFINITE: return 1;
  case OP_ISNAN:
  case OP_ISINF:
  case OP_IMAG: return 0;
  default: return a;
  }
}

OT_INLINE element of_parts(operation op, ot_dtype t, element a, element b) {
  return t == OT_C64 ? from_f32(light_f32(op, as_f32(OT_F32, a), as_f32(OT_F32, b), 0))
                     : from_f64(light_f64(op, as_f64(a), as_f64(b), 0));
}

OT_INLINE element light_complex(operation op, ot_dtype t, element a, element b) {
  element a_im = imaginary_part(t, a), b_im = imaginary_part(t, b);
  bool equal = of_parts(OP_EQUAL, t, a, b).low && of_parts(OP_EQUAL, t, a_im, b_im).low;
  switch (op) {
  case OP_ADD: return make_complex(t, of_parts(OP_ADD, t, a, b), of_parts(OP_ADD, t, a_im, b_im));
  case OP_SUBTRACT:
    return make_complex(t, of_parts(OP_SUBTRACT, t, a, b), of_parts(OP_SUBTRACT, t, a_im, b_im));
  case OP_MULTIPLY:
    return make_complex(
        t,
        of_parts(OP_SUBTRACT, t, of_parts(OP_MULTIPLY, t, a, b),
                 of_parts(OP_MULTIPLY, t, a_im, b_im)),
        of_parts(OP_ADD, t, of_parts(OP_MULTIPLY, t, a, b_im), of_parts(OP_MULTIPLY, t, a_im, b)));
  case OP_NEGATIVE:
  case OP_CONJ:
    return make_complex(t, op == OP_CONJ ? a : of_parts(OP_NEGATIVE, t, a, a),
                        of_parts(OP_NEGATIVE, t, a_im, a_im));
  case OP_EQUAL: return from_bits(equal);
  case OP_NOT_EQUAL: return from_bits(!equal);
  default: return a_im;
  }
}

OT_INLINE element apply_light(operation op, result_rule rule, ot_dtype t, element a, element b,
                              element c) {
  if (op == OP_WHERE)
    return (uint8_t)c.low ? a : b;
  if (is_complex(t))
    return light_complex(op, t, a, b);
  if (is_floating(t))
    return light_float(op, rule == GIVES_BOOL, t, a, b, c);
  return from_bits(light_integer(op, t, as_integer(t, a), as_integer(t, b), c.low));
}

#pragma omp end declare target
