/* Extremes, roots and whole quotients. Include math.h. */

/* NaN wins, and -0 is below +0. */
OT_INLINE OT_REAL OT_F(maximum)(OT_REAL a, OT_REAL b) {
#if defined(OT_NATIVE_MAXIMUM) && OT_PICK(1, 0)
  return ot_native_maximum(a, b);
#else
  OT_REAL if_equal = OT_OF_BITS(OT_BITS(a) & OT_BITS(b));
  return a == b ? if_equal : a > b || a != a ? a : b;
#endif
}

/* Spelled out, since negated copies would take registers. */
OT_INLINE OT_REAL OT_F(minimum)(OT_REAL a, OT_REAL b) {
#if defined(OT_NATIVE_MAXIMUM) && OT_PICK(1, 0)
  return -ot_native_maximum(-a, -b);
#else
  OT_REAL if_equal = OT_OF_BITS(OT_BITS(a) | OT_BITS(b));
  return a == b ? if_equal : a < b || a != a ? a : b;
#endif
}

/* Both keep a NaN. */
OT_INLINE OT_REAL OT_F(at_most)(OT_REAL x, OT_REAL limit) { return limit < x ? limit : x; }
OT_INLINE OT_REAL OT_F(at_least)(OT_REAL x, OT_REAL limit) { return limit > x ? limit : x; }

/* What rounding a + b loses. */
OT_INLINE OT_REAL OT_F(lost_in_sum)(OT_REAL a, OT_REAL b) {
  OT_REAL sum = a + b, of_b = sum - a;
  return (a - (sum - of_b)) + (b - of_b);
}

/* The distance to the nearest integer, signed; it is exact. */
OT_INLINE OT_REAL OT_F(fraction)(OT_REAL x) { return x - OT_RINT(x); }

OT_INLINE OT_REAL OT_F(rsqrt)(OT_REAL x) {
#ifdef OT_NATIVE_RSQRT
  return OT_F(native_rsqrt)(x);
#else
  return 1 / OT_SQRT(x);
#endif
}

/* floor(log2 |x|), kept to where both 2^e and 2^-e are normal. */
OT_INLINE int OT_F(exponent)(OT_REAL x) {
  int e = (int)(OT_BITS(OT_ABS(x)) >> OT_FRACTION_BITS) - OT_BIAS;
  return e < 1 - OT_BIAS ? 1 - OT_BIAS : e > OT_BIAS - 1 ? OT_BIAS - 1 : e;
}

/* For an exponent in that range. */
OT_INLINE OT_REAL OT_F(power_of_two)(int e) {
  return OT_OF_BITS((OT_WORD)(uint32_t)(e + OT_BIAS) << OT_FRACTION_BITS);
}

/* x 2^e, for any exponent. A subnormal result may be rounded twice. */
OT_INLINE OT_REAL OT_F(ldexp)(OT_REAL x, int e) {
  const int limit = 3 * (OT_BIAS - 4);
  e = e < -limit ? -limit : e > limit ? limit : e;
  OT_REAL third = OT_F(power_of_two)(e / 3);
  return x * OT_F(power_of_two)(e - e / 3 * 2) * third * third;
}

/* A power of two that brings a and b to where their squares neither overflow nor vanish, and its
   inverse and logarithm. */
typedef struct {
  OT_REAL factor, inverse, exponent;
} OT_F(scale);

OT_INLINE OT_F(scale) OT_F(safe_scale)(OT_REAL a, OT_REAL b) {
  const OT_REAL limit = OT_PICK(0x1p50F, 0x1p400), step = OT_PICK(0x1p100F, 0x1p640);
  OT_REAL size = OT_ABS(a) + OT_ABS(b);
  return size > limit       ? (OT_F(scale)){1 / step, step, -OT_PICK(100, 640)}
         : size < 1 / limit ? (OT_F(scale)){step, 1 / step, OT_PICK(100, 640)}
                            : (OT_F(scale)){1, 1, 0};
}

OT_INLINE OT_REAL OT_F(portable_hypot)(OT_REAL a, OT_REAL b) {
  OT_F(scale) scale = OT_F(safe_scale)(a, b);
  OT_REAL x = a * scale.factor, y = b * scale.factor;
  OT_REAL length = OT_SQRT(OT_FMA(x, x, y * y)) * scale.inverse;
  return __builtin_isinf(a) || __builtin_isinf(b) ? OT_K(OT_INFINITY) : length;
}

#ifndef OT_DIVISION
#define OT_DIVISION OT_PICK(ot_division_f32, ot_division)
#endif

typedef struct {
  OT_REAL quotient, remainder;
} OT_DIVISION;

/* As numpy.divmod if it `floors`; else the quotient is truncated, and the remainder is fmod's. A
   ratio that is too large to have a fraction is the quotient; its remainder is found only if it is
   `needed`, which takes a loop. */
OT_INLINE OT_DIVISION OT_F(divmod)(OT_REAL a, OT_REAL b, bool floors, bool needed) {
  OT_REAL ratio = a / b, quotient = __builtin_elementwise_trunc(ratio);
  bool is_small = OT_ABS(ratio) < 2 / OT_EPSILON;
  OT_REAL remainder = quotient == 0 ? a : OT_FMA(-quotient, b, a);
  if (__builtin_expect(needed && !is_small, 0)) {
    __asm__ volatile(""); /* or a vectorised loop would call fmod for every element */
    remainder = OT_PICK(fmodf, fmod)(a, b);
  }
  /* A ratio that was rounded up to a whole number leaves a remainder of the wrong sign. */
  OT_REAL side = floors ? b : a;
  if (remainder != 0 && (remainder < 0) != (side < 0)) {
    remainder += OT_COPYSIGN(b, side);
    quotient -= floors ? 1 : OT_COPYSIGN(1, ratio);
  }
  quotient = is_small ? OT_COPYSIGN(quotient, ratio) : b == 0 ? ratio : ratio + (a - a);
  return (OT_DIVISION){quotient, OT_COPYSIGN(remainder, side)};
}
