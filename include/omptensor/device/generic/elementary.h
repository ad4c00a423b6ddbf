/* The functions of <math.h>, as ot_exp_f32, ot_exp_f64 and so on. They are the portable forms where
   OT_VECTOR_MATH says that loops are vectorised, and elsewhere the device's own. Include math.h. */

#ifndef OT_ELEMENTARY
#ifdef OT_VECTOR_MATH
#define OT_ELEMENTARY(name) OT_F(portable_##name)
#else
#define OT_ELEMENTARY(name) OT_PICK(name##f, name)
#endif
#define OT_DEFINE_UNARY(name)                                                                      \
  OT_INLINE OT_REAL OT_F(name)(OT_REAL x) { return OT_ELEMENTARY(name)(x); }
#define OT_DEFINE_BINARY(name)                                                                     \
  OT_INLINE OT_REAL OT_F(name)(OT_REAL a, OT_REAL b) { return OT_ELEMENTARY(name)(a, b); }
#endif

OT_DEFINE_UNARY(exp)
OT_DEFINE_UNARY(log)
OT_DEFINE_UNARY(log2)
OT_DEFINE_UNARY(log10)
OT_DEFINE_UNARY(tan)
OT_DEFINE_UNARY(sinh)
OT_DEFINE_UNARY(cosh)
OT_DEFINE_UNARY(tanh)
OT_DEFINE_UNARY(asin)
OT_DEFINE_UNARY(acos)
OT_DEFINE_UNARY(atan)
OT_DEFINE_UNARY(asinh)
OT_DEFINE_UNARY(acosh)
OT_DEFINE_UNARY(atanh)
OT_DEFINE_BINARY(atan2)
OT_DEFINE_BINARY(hypot)

/* In f64 the portable form is the shorter. */
OT_INLINE OT_REAL OT_F(pow)(OT_REAL x, OT_REAL y) {
  return OT_PICK(OT_ELEMENTARY(pow), ot_portable_pow_f64)(x, y);
}

/* Not every form of these two keeps the sign of -0. */
OT_INLINE OT_REAL OT_F(expm1)(OT_REAL x) { return OT_COPYSIGN(OT_ELEMENTARY(expm1)(x), x); }
OT_INLINE OT_REAL OT_F(log1p)(OT_REAL x) { return OT_COPYSIGN(OT_ELEMENTARY(log1p)(x), x); }

OT_INLINE OT_REAL OT_F(sigmoid)(OT_REAL x) {
  OT_REAL small = OT_F(exp)(-OT_ABS(x));
  return (x < 0 ? small : 1) * OT_RECIPROCAL(1 + small);
}

OT_INLINE OT_REAL OT_F(logaddexp)(OT_REAL a, OT_REAL b) {
  OT_REAL larger = a > b ? a : b, smaller = a > b ? b : a, gap = smaller - larger;
  /* exp would magnify the rounding error of the gap, so it is put back. */
  OT_REAL ratio = OT_F(exp_of_sum)(gap, gap > -1000 ? smaller - gap - larger : 0);
  return larger + (a == b ? OT_K(OT_LN2) : OT_F(join_log)(OT_F(split_one_plus)(ratio)));
}
