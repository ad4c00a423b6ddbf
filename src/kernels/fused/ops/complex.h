/* The ops on complex numbers. */
#pragma once

#include "core/element.h"
#include "kernels/fused/op_table.h"
#include "kernels/fused/ops/undefined.h"

#include <omptensor/device/complex.h>

#pragma omp begin declare target

/* These are their partner's function, turned by a right angle. */
OT_INLINE bool is_turned(operation op) {
  return op == OP_SIN || op == OP_COS || op == OP_TAN || op == OP_ATAN || op == OP_ASINH;
}

OT_INLINE ot_c128 complex_function(operation op, ot_c128 a, ot_c128 b) {
  switch (op) {
  case OP_ABS: return (ot_c128){ot_abs_c128(a), 0};
  case OP_SIGN: return ot_sign_c128(a);
  case OP_ROUND: return (ot_c128){__builtin_rint(a.re), __builtin_rint(a.im)};
  case OP_DIVIDE: return ot_divide_c128(a, b);
  case OP_POW: return ot_pow_c128(a, b);
  case OP_SQRT: return ot_sqrt_c128(a);
  case OP_RSQRT: return ot_divide_c128((ot_c128){1, 0}, ot_sqrt_c128(a));
  case OP_EXP: return ot_exp_c128(a);
  case OP_EXPM1: return ot_expm1_c128(a);
  case OP_LOG1P: return ot_log1p_c128(a);
  case OP_LOG:
  case OP_LOG2:
  case OP_LOG10:
    return ot_scaled(ot_log_c128(a), op == OP_LOG    ? 1
                                     : op == OP_LOG2 ? 1.44269504088896340736
                                                     : 0.43429448190325182765);
  case OP_SIN:
  case OP_COS:
  case OP_SINH:
  case OP_COSH: return ot_hyperbolic_c128(a, op == OP_COS || op == OP_COSH);
  case OP_TAN:
  case OP_TANH: return ot_tanh_c128(a);
  case OP_ATAN:
  case OP_ATANH: return ot_atanh_c128(a);
  case OP_ASIN:
  case OP_ASINH:
  case OP_ACOS:
  case OP_ACOSH: {
    ot_c128 arc = ot_arc_c128(a, op == OP_ACOS || op == OP_ACOSH);
    return op == OP_ACOSH ? (ot_c128){__builtin_fabs(arc.im), __builtin_copysign(arc.re, a.im)}
                          : arc;
  }
  default: OP_IS_NOT_DEFINED();
  }
}

#define DEFINE_COMPLEX_OP(name, t, real, read, write)                                              \
  OT_INLINE bool name(operation op, element x, element y, element *result) {                       \
    real a = read(x), ai = read(imaginary_part(t, x)), b = read(y),                                \
         bi = read(imaginary_part(t, y));                                                          \
    switch (op) {                                                                                  \
    case OP_ADD: *result = make_complex(t, write(a + b), write(ai + bi)); return true;             \
    case OP_SUBTRACT: *result = make_complex(t, write(a - b), write(ai - bi)); return true;        \
    case OP_MULTIPLY:                                                                              \
      *result = make_complex(t, write(a * b - ai * bi), write(a * bi + ai * b));                   \
      return true;                                                                                 \
    case OP_NEGATIVE: *result = make_complex(t, write(-a), write(-ai)); return true;               \
    case OP_CONJ: *result = make_complex(t, write(a), write(-ai)); return true;                    \
    case OP_IMAG: *result = write(ai); return true;                                                \
    case OP_EQUAL: *result = from_bits(a == b && ai == bi); return true;                           \
    case OP_NOT_EQUAL: *result = from_bits(a != b || ai != bi); return true;                       \
    case OP_ISNAN: *result = from_bits(a != a || ai != ai); return true;                           \
    case OP_ISINF: *result = from_bits(__builtin_isinf(a) || __builtin_isinf(ai)); return true;    \
    case OP_ISFINITE:                                                                              \
      *result = from_bits(__builtin_isfinite(a) && __builtin_isfinite(ai));                        \
      return true;                                                                                 \
    default: return false;                                                                         \
    }                                                                                              \
  }
OT_INLINE float as_single(element x) { return as_f32(OT_F32, x); }
DEFINE_COMPLEX_OP(arithmetic_c64, OT_C64, float, as_single, from_f32)
DEFINE_COMPLEX_OP(arithmetic_c128, OT_C128, double, as_f64, from_f64)
#undef DEFINE_COMPLEX_OP

OT_INLINE ot_c128 widen_complex(ot_dtype t, element x) {
  return t == OT_C64 ? (ot_c128){as_f32(OT_F32, x), as_f32(OT_F32, imaginary_part(t, x))}
                     : (ot_c128){as_f64(x), as_f64(imaginary_part(t, x))};
}

OT_INLINE element complex_op(operation op, ot_dtype t, element x, element y) {
  element simple;
  if (t == OT_C64 ? arithmetic_c64(op, x, y, &simple) : arithmetic_c128(op, x, y, &simple))
    return simple;
  ot_c128 a = widen_complex(t, x);
  ot_c128 result = complex_function(op, is_turned(op) ? ot_times_i(a) : a, widen_complex(t, y));
  result = is_turned(op) && op != OP_COS ? ot_over_i(result) : result;
  return t == OT_C64 ? make_complex(t, from_f32((float)result.re), from_f32((float)result.im))
                     : make_complex(t, from_f64(result.re), from_f64(result.im));
}

#pragma omp end declare target
