/* The light operations that f32 and f64 share. Included once for each, with REAL as the type,
   LIGHT_REAL as the function's name, and FOR_REAL(f32 name, f64 name) choosing between two. */

/* A test gives 0 or 1. */
OT_INLINE REAL LIGHT_REAL(operation op, REAL a, REAL b, REAL c) {
  switch (op) {
  case OP_ADD: return a + b;
  case OP_SUBTRACT: return a - b;
  case OP_MULTIPLY: return a * b;
  case OP_DIVIDE: return a / b;
  case OP_NEGATIVE: return -a;
  case OP_ABS: return __builtin_elementwise_abs(a);
  case OP_SIGN: return a > 0 ? 1 : a < 0 ? -1 : a == 0 ? 0 : a;
  case OP_FMA: return __builtin_elementwise_fma(a, b, c);
  case OP_MAXIMUM: return FOR_REAL(ot_maximum_f32, ot_maximum_f64)(a, b);
  case OP_MINIMUM: return FOR_REAL(ot_minimum_f32, ot_minimum_f64)(a, b);
  case OP_EQUAL: return (REAL)(a == b);
  case OP_NOT_EQUAL: return (REAL)(a != b);
  case OP_LESS: return (REAL)(a < b);
  case OP_LESS_EQUAL: return (REAL)(a <= b);
  case OP_FLOOR: return __builtin_elementwise_floor(a);
  case OP_CEIL: return __builtin_elementwise_ceil(a);
  case OP_TRUNC: return __builtin_elementwise_trunc(a);
  case OP_ROUND: return __builtin_elementwise_rint(a);
  case OP_ISNAN: return (REAL)(a != a);
  case OP_ISINF: return (REAL)(__builtin_isinf(a) != 0);
  case OP_ISFINITE: return (REAL)(__builtin_isfinite(a) != 0);
  case OP_SQRT: return FOR_REAL(__builtin_sqrtf, __builtin_sqrt)(a);
  case OP_IMAG: return 0;
  default: return a;
  }
}

#undef REAL
#undef LIGHT_REAL
#undef FOR_REAL
