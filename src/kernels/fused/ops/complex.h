/* The functions of complex numbers. apply.h instantiates it for each precision. */

/* Ops that share code share a call, since each call is inlined. A real result is in `re`. */
OUTLINED_IF_INTERPRETED OT_COMPLEX OT_C(function)(operation op, OT_COMPLEX a, OT_COMPLEX b) {
  switch (op) {
  case OP_ABS: return (OT_COMPLEX){OT_C(abs)(a), 0};
  case OP_SIGN: return OT_C(sign)(a);
  case OP_DIVIDE: return OT_C(divide)(a, b);
  case OP_POW: return OT_C(pow)(a, b);
  case OP_SQRT: return OT_C(sqrt)(a);
  case OP_RSQRT: return OT_C(rsqrt)(a);
  case OP_EXP: return OT_C(exp)(a);
  case OP_EXPM1: return OT_C(expm1)(a);
  case OP_LOG1P: return OT_C(log1p)(a);
  case OP_LOG:
  case OP_LOG2:
  case OP_LOG10:
    return OT_C(scaled)(OT_C(log)(a), op == OP_LOG    ? 1
                                      : op == OP_LOG2 ? OT_K(1.44269504088896340736)
                                                      : OT_K(0.43429448190325182765));
  case OP_SIN:
  case OP_COS:
  case OP_SINH:
  case OP_COSH: return OT_C(hyperbolic)(a, op == OP_COS || op == OP_COSH);
  case OP_TAN:
  case OP_TANH: return OT_C(tanh)(a);
  case OP_ATAN:
  case OP_ATANH: return OT_C(atanh)(a);
  case OP_ASIN:
  case OP_ASINH:
  case OP_ACOS:
  case OP_ACOSH: {
    OT_COMPLEX arc = OT_C(arc)(a, op == OP_ACOS || op == OP_ACOSH);
    OT_REAL side = a.im == a.im ? a.im : 1;
    return op == OP_ACOSH ? (OT_COMPLEX){OT_ABS(arc.im), OT_COPYSIGN(arc.re, side)} : arc;
  }
  default: OP_IS_NOT_DEFINED();
  }
}

OT_INLINE element OT_C(apply_function)(operation op, element x, element y) {
  /* These are their partner's function, turned by a right angle. */
  bool is_turned = op == OP_SIN || op == OP_COS || op == OP_TAN || op == OP_ATAN || op == OP_ASINH;
  OT_COMPLEX a = OT_C(of_element)(x);
  OT_COMPLEX result = OT_C(function)(op, is_turned ? OT_C(times_i)(a) : a, OT_C(of_element)(y));
  return OT_C(to_element)(is_turned && op != OP_COS ? OT_C(over_i)(result) : result);
}
