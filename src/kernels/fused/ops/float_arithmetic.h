/* Arithmetic on real and complex floats. arithmetic.h instantiates it for each precision. */

OT_INLINE bool OT_F(real_test)(operation op, OT_REAL a, OT_REAL b) {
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
OT_INLINE OT_REAL OT_F(arithmetic)(operation op, ot_dtype t, OT_REAL a, OT_REAL b, OT_REAL c) {
  switch (op) {
  case OP_ADD: return a + b;
  case OP_SUBTRACT: return a - b;
  case OP_MULTIPLY: return a * b;
  case OP_DIVIDE: return t == OT_F16 ? divide_f16((float)a, (float)b) : a / b;
  case OP_SQRT: return is_half(t) ? sqrt_of_half((float)a) : OT_SQRT(a);
  case OP_FMA: return is_half(t) ? ot_fma_to_odd((float)a, (float)b, (float)c) : OT_FMA(a, b, c);
  case OP_SIGN: return a > 0 ? 1 : a < 0 ? -1 : a == 0 ? 0 : a;
  case OP_MAXIMUM: return OT_F(maximum)(a, b);
  case OP_MINIMUM: return OT_F(minimum)(a, b);
  case OP_FLOOR: return OT_FLOOR(a);
  case OP_CEIL: return __builtin_elementwise_ceil(a);
  case OP_TRUNC: return __builtin_elementwise_trunc(a);
  case OP_ROUND: return OT_RINT(a);
  case OP_FLOOR_DIVIDE:
  case OP_REMAINDER:
  case OP_TRUNCATE_DIVIDE:
  case OP_FMOD: {
    bool is_remainder = op == OP_REMAINDER || op == OP_FMOD;
    OT_DIVISION d = OT_F(divmod)(a, b, op == OP_FLOOR_DIVIDE || op == OP_REMAINDER, is_remainder);
    return is_remainder ? d.remainder : d.quotient;
  }
  default: OP_IS_NOT_DEFINED();
  }
}

OT_INLINE bool OT_C(test)(operation op, OT_COMPLEX a, OT_COMPLEX b) {
  switch (op) {
  case OP_EQUAL: return a.re == b.re && a.im == b.im;
  case OP_NOT_EQUAL: return a.re != b.re || a.im != b.im;
  case OP_ISNAN: return a.re != a.re || a.im != a.im;
  case OP_ISINF: return OT_C(isinf)(a);
  case OP_ISFINITE: return __builtin_isfinite(a.re) && __builtin_isfinite(a.im);
  default: OP_IS_NOT_DEFINED();
  }
}

/* A real result is in `re`. */
OT_INLINE OT_COMPLEX OT_C(arithmetic)(operation op, OT_COMPLEX a, OT_COMPLEX b) {
  switch (op) {
  case OP_ADD: return (OT_COMPLEX){a.re + b.re, a.im + b.im};
  case OP_SUBTRACT: return (OT_COMPLEX){a.re - b.re, a.im - b.im};
  case OP_MULTIPLY: return OT_C(multiply)(a, b);
  case OP_NEGATIVE: return (OT_COMPLEX){-a.re, -a.im};
  case OP_CONJ: return (OT_COMPLEX){a.re, -a.im};
  case OP_IMAG: return (OT_COMPLEX){a.im, 0};
  case OP_ROUND: return (OT_COMPLEX){OT_RINT(a.re), OT_RINT(a.im)};
  default: OP_IS_NOT_DEFINED();
  }
}

OT_INLINE OT_COMPLEX OT_C(of_element)(element x) {
  OT_WORD re = (OT_WORD)x.low, im = OT_PICK((uint32_t)(x.low >> 32), x.high);
  return (OT_COMPLEX){OT_BITCAST(OT_REAL, re), OT_BITCAST(OT_REAL, im)};
}

OT_INLINE element OT_C(to_element)(OT_COMPLEX z) {
  return make_complex(OT_PICK(OT_C64, OT_C128), from_bits(OT_BITS(z.re)), from_bits(OT_BITS(z.im)));
}

OT_INLINE element OT_C(apply_arithmetic)(operation op, element x, element y) {
  OT_COMPLEX a = OT_C(of_element)(x), b = OT_C(of_element)(y);
  return is_test(op) ? from_bits(OT_C(test)(op, a, b))
                     : OT_C(to_element)(OT_C(arithmetic)(op, a, b));
}

OT_INLINE element OT_C(apply_add_product)(element a, element b, element c, bool is_fused) {
  return OT_C(to_element)(
      OT_C(add_product)(OT_C(of_element)(a), OT_C(of_element)(b), OT_C(of_element)(c), is_fused));
}
