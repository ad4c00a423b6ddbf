/* Arithmetic on real floats. It is included once for each precision: see apply.h. */

#pragma omp begin declare target

OT_INLINE bool REAL_NAME(real_test)(operation op, REAL a, REAL b) {
  switch (op) {
  case OP_EQUAL: return a == b;
  case OP_NOT_EQUAL: return a != b;
  case OP_LESS: return a < b;
  case OP_LESS_EQUAL: return a <= b;
  case OP_ISNAN: return a != a;
  case OP_ISINF: return __builtin_isinf(a);
  case OP_ISFINITE: return __builtin_isfinite(a);
  default: OP_IS_NOT_DEFINED();
  }
}

/* `t` is the dtype that the operands came from, and that the result will be rounded to. */
OT_INLINE REAL REAL_NAME(real_op)(operation op, ot_dtype t, REAL a, REAL b, REAL c) {
  switch (op) {
  case OP_ADD: return a + b;
  case OP_SUBTRACT: return a - b;
  case OP_MULTIPLY: return a * b;
  case OP_DIVIDE: return a / b;
  case OP_SQRT: return __builtin_elementwise_sqrt(a);
  case OP_FMA:
    return is_half(t) ? ot_fma_to_odd((float)a, (float)b, (float)c)
                      : __builtin_elementwise_fma(a, b, c);
  case OP_SIGN: return a > 0 ? 1 : a < 0 ? -1 : a == 0 ? 0 : a;
  case OP_MAXIMUM: return REAL_NAME(ot_maximum)(a, b);
  case OP_MINIMUM: return REAL_NAME(ot_minimum)(a, b);
  case OP_FLOOR: return __builtin_elementwise_floor(a);
  case OP_CEIL: return __builtin_elementwise_ceil(a);
  case OP_TRUNC: return __builtin_elementwise_trunc(a);
  case OP_ROUND: return __builtin_elementwise_rint(a);
  case OP_FLOOR_DIVIDE:
  case OP_REMAINDER:
  case OP_TRUNCATE_DIVIDE:
  case OP_FMOD: {
    ot_division d = ot_divide_whole_f64(a, b, op == OP_FLOOR_DIVIDE || op == OP_REMAINDER);
    return (REAL)(op == OP_REMAINDER || op == OP_FMOD ? d.remainder : d.quotient);
  }
  default: return REAL_NAME(elementary_op)(op, t, a, b, c);
  }
}

#pragma omp end declare target
