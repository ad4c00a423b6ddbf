/* The elementary functions of real floats. apply.h instantiates it for each precision. */

OUTLINED_IF_INTERPRETED OT_REAL OT_F(elementary_op)(operation op, ot_dtype t, OT_REAL a,
                                                    OT_REAL b) {
  switch (op) {
  case OP_RSQRT: return OT_F(rsqrt)(a);
  case OP_EXP: return is_half(t) ? exp_of_half((float)a) : OT_F(exp)(a);
  case OP_EXPM1: return is_half(t) ? expm1_of_half((float)a) : OT_F(expm1)(a);
  case OP_LOG: return is_half(t) ? log_of_half(t, (float)a) : OT_F(log)(a);
  case OP_LOG1P: return is_half(t) ? log1p_of_half((float)a) : OT_F(log1p)(a);
  case OP_LOG2: return OT_F(log2)(a);
  case OP_LOG10: return OT_F(log10)(a);
  case OP_SIGMOID: return is_half(t) ? sigmoid_of_half((float)a) : OT_F(sigmoid)(a);
  case OP_SIN: return OT_F(sin)(a);
  case OP_COS: return OT_F(cos)(a);
  case OP_TAN: return OT_F(tan)(a);
  case OP_SINH: return OT_F(sinh)(a);
  case OP_COSH: return OT_F(cosh)(a);
  case OP_TANH: return is_half(t) ? tanh_of_half((float)a) : OT_F(tanh)(a);
  case OP_ASIN: return OT_F(asin)(a);
  case OP_ACOS: return OT_F(acos)(a);
  case OP_ATAN: return OT_F(atan)(a);
  case OP_ASINH: return OT_F(asinh)(a);
  case OP_ACOSH: return OT_F(acosh)(a);
  case OP_ATANH: return OT_F(atanh)(a);
  case OP_POW: return OT_F(pow)(a, b);
  case OP_LOGADDEXP: return OT_F(logaddexp)(a, b);
  case OP_HYPOT: return OT_F(hypot)(a, b);
  case OP_ATAN2: return OT_F(atan2)(a, b);
  default: OP_IS_NOT_DEFINED();
  }
}

/* `t` is the dtype that the operands came from, and that the result will be rounded to. */
OT_INLINE OT_REAL OT_F(function)(operation op, ot_dtype t, OT_REAL a, OT_REAL b, OT_REAL c) {
  return op < OP_LGAMMA ? OT_F(elementary_op)(op, t, a, b) : OT_F(special_op)(op, a, b, c);
}
