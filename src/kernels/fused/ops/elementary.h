/* The elementary functions of real floats. */
#pragma once

#include "kernels/fused/ops/special.h"

#pragma omp begin declare target

OT_INLINE double elementary_op_f64(operation op, ot_dtype t, double a, double b, double c) {
  switch (op) {
  case OP_POW: return pow(a, b);
  case OP_RSQRT: return ot_rsqrt_f64(a);
  case OP_EXP: return exp(a);
  /* One device library drops the sign of -0 in these two. */
  case OP_EXPM1: return __builtin_copysign(expm1(a), a);
  case OP_LOG1P: return __builtin_copysign(log1p(a), a);
  case OP_LOG: return log(a);
  case OP_LOG2: return log2(a);
  case OP_LOG10: return log10(a);
  case OP_LOGADDEXP: return ot_logaddexp_f64(a, b);
  case OP_SIGMOID: return ot_sigmoid_f64(a);
  case OP_HYPOT: return hypot(a, b);
  case OP_ATAN2: return atan2(a, b);
  case OP_SIN: return sin(a);
  case OP_COS: return cos(a);
  case OP_TAN: return tan(a);
  case OP_SINH: return sinh(a);
  case OP_COSH: return cosh(a);
  case OP_TANH: return tanh(a);
  case OP_ASIN: return asin(a);
  case OP_ACOS: return acos(a);
  case OP_ATAN: return atan(a);
  case OP_ASINH: return asinh(a);
  case OP_ACOSH: return acosh(a);
  case OP_ATANH: return atanh(a);
  default: return special_op_f64(op, t, a, b, c);
  }
}

OT_INLINE float elementary_op_f32(operation op, ot_dtype t, float a, float b, float c) {
  switch (op) {
  case OP_RSQRT: return ot_rsqrt_f32(a);
  case OP_EXP: return ot_exp_f32(a);
  case OP_EXPM1: return __builtin_copysignf(expm1f(a), a);
  case OP_LOG: return ot_log_f32(a);
  case OP_LOG1P: return log1pf(a);
  case OP_SIGMOID: return ot_sigmoid_f32(a);
  case OP_SIN: return sinf(a);
  case OP_COS: return cosf(a);
  case OP_TANH: return is_half(t) ? ot_tanh_for_half(a) : ot_tanh_f32(a);
  case OP_LGAMMA: return ot_lgamma_f32(a);
  case OP_ERF: return ot_erf_f32(a);
  default: return (float)elementary_op_f64(op, t, a, b, c);
  }
}

#pragma omp end declare target
