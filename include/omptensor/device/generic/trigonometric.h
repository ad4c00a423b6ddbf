/* The trigonometric functions and their inverses, with no call and no loop, so that a loop over
   them is vectorised. Include math.h. */

/* An angle, less a whole number of right angles, of which only the low two bits count. */
typedef struct {
  OT_REAL angle;
  OT_WORD quadrant;
} OT_F(reduced);

/* Payne and Hanek's reduction of any x >= 0. The table leaves out the bits of 2 / pi that give
   whole turns, so that the first product, less a whole number, is exact. */
OT_RARELY_CALLED OT_F(reduced) OT_F(reduce_any)(OT_REAL x) {
#if OT_PICK(1, 0)
  uint32_t bits = OT_BITCAST(uint32_t, x), row = bits >> 30 ? bits >> 27 & 7 : 0;
  double c0 = ot_two_over_pi_f32(row, 0), c1 = ot_two_over_pi_f32(row, 1);
  double rounded = __builtin_fma(x, c0, 0x1.8p52);
  double rest = __builtin_fma(x, c1, __builtin_fma(x, c0, 0x1.8p52 - rounded));
  return (ot_reduced_f32){(float)(rest * (OT_PI / 2)), (uint32_t)OT_BITCAST(uint64_t, rounded)};
#else
  uint64_t bits = OT_BITCAST(uint64_t, x), row = bits >> 62 ? bits >> 57 & 31 : 0;
  double y = OT_BITCAST(double, bits - (row << 57));
  double c0 = ot_two_over_pi_f64(row, 0), c1 = ot_two_over_pi_f64(row, 1),
         c2 = ot_two_over_pi_f64(row, 2), c3 = ot_two_over_pi_f64(row, 3);
  double first = OT_FMA(y, c0, -4 * OT_RINT(y * c0 / 4));
  double second = y * c1, second_lost = OT_FMA(y, c1, -second), third = y * c2;
  double rounded = first + second + 0x1.8p52;
  first -= rounded - 0x1.8p52;
  double large = first + second, small = second_lost + third, high = large + small;
  double low = (large - high) + small +
               (ot_lost_in_sum_f64(first, second) + ot_lost_in_sum_f64(second_lost, third) +
                OT_FMA(y, c3, OT_FMA(y, c2, -third)));
  double angle = OT_FMA(high, OT_PI / 2, OT_FMA(high, 0x1.1a62633145c07p-54, low * (OT_PI / 2)));
  return (ot_reduced_f64){x < 0.75 ? x : angle + (x - x), OT_BITCAST(uint64_t, rounded)};
#endif
}

/* For x >= 0. Lanes can skip the general reduction, which a vectorised loop has to run anyway. */
OT_INLINE OT_F(reduced) OT_F(reduce)(OT_REAL x) {
  if (!OT_SIMT || __builtin_expect(x > OT_PICK(0x1p16F, 0x1p30), 0))
    return OT_F(reduce_any)(x);
  OT_REAL rounded = OT_FMA(x, OT_K(2 / OT_PI), OT_ROUNDER), n = OT_ROUNDER - rounded;
  OT_REAL angle = OT_FMA(n, OT_K(OT_PI / 2), x);
  angle = OT_FMA(n, OT_PICK(-0x1.777a5cp-25F, 0x1.1a62633145c07p-54), angle);
  angle = OT_FMA(n, OT_PICK(-0x1.ee59dap-50F, -0x1.f1976b7ed8fbcp-110), angle);
  return (OT_F(reduced)){angle, OT_BITS(rounded)};
}

/* Negates x if bit 1 of `quadrant` is set. */
OT_INLINE OT_REAL OT_F(half_turn)(OT_REAL x, OT_WORD quadrant) {
  return OT_OF_BITS(OT_BITS(x) ^ (quadrant >> 1 << OT_PICK(31, 63)));
}

OT_INLINE OT_F(phase) OT_F(sincos)(OT_REAL x) {
  OT_F(reduced) r = OT_F(reduce)(OT_ABS(x));
  OT_REAL square = r.angle * r.angle, cosine = OT_FMA(square, OT_F(fit_cos)(square), 1);
  OT_REAL sine = OT_FMA(square * r.angle, OT_F(fit_sin)(square), r.angle);
  bool is_odd = r.quadrant & 1;
  return (OT_F(phase)){
      OT_F(half_turn)(is_odd ? cosine : sine, r.quadrant ^ OT_BITS(x) >> OT_PICK(30, 62)),
      OT_F(half_turn)(is_odd ? sine : cosine, r.quadrant + 1)};
}

OT_INLINE OT_REAL OT_F(sin)(OT_REAL x) { return OT_F(sincos)(x).sine; }
OT_INLINE OT_REAL OT_F(cos)(OT_REAL x) { return OT_F(sincos)(x).cosine; }

OT_INLINE OT_REAL OT_F(portable_tan)(OT_REAL x) {
  OT_F(phase) phase = OT_F(sincos)(x);
  return phase.sine / phase.cosine;
}

/* sin(pi x), for |x| <= 1/2. */
OT_INLINE OT_REAL OT_F(sin_pi)(OT_REAL x) { return x * OT_F(fit_sin_pi)(x * x); }

/* asin(size) up to 1/2, and acos(size) / 2 beyond. */
OT_INLINE OT_REAL OT_F(small_arc)(OT_REAL size) {
  bool is_small = size <= OT_K(0.5);
  OT_REAL square = is_small ? size * size : (1 - size) / 2;
  OT_REAL sine = is_small ? size : OT_SQRT(square);
  return OT_FMA(square * sine, OT_F(fit_asin)(square), sine);
}

OT_INLINE OT_REAL OT_F(portable_asin)(OT_REAL x) {
  OT_REAL arc = OT_F(small_arc)(OT_ABS(x));
  return OT_COPYSIGN(OT_ABS(x) <= OT_K(0.5) ? arc : OT_FMA(-2, arc, OT_K(OT_PI / 2)), x);
}

OT_INLINE OT_REAL OT_F(portable_acos)(OT_REAL x) {
  OT_REAL arc = OT_COPYSIGN(OT_F(small_arc)(OT_ABS(x)), x);
  return OT_ABS(x) <= OT_K(0.5) ? OT_K(OT_PI / 2) - arc : OT_FMA(2, arc, x < 0 ? OT_K(OT_PI) : 0);
}

/* For |x| <= 1. */
OT_INLINE OT_REAL OT_F(small_atan)(OT_REAL x) {
  return OT_FMA(x * x * x, OT_F(fit_atan)(x * x), x);
}

OT_INLINE OT_REAL OT_F(portable_atan)(OT_REAL x) {
  OT_REAL size = OT_ABS(x), angle = OT_F(small_atan)(size > 1 ? 1 / size : size);
  return OT_COPYSIGN(size > 1 ? OT_K(OT_PI / 2) - angle : angle, x);
}

OT_INLINE OT_REAL OT_F(portable_atan2)(OT_REAL y, OT_REAL x) {
  OT_REAL along = OT_ABS(x), across = OT_ABS(y);
  bool is_steep = across > along, is_behind = OT_BITS(x) >> OT_PICK(31, 63);
  OT_REAL slope = (is_steep ? along : across) / (is_steep ? across : along);
  OT_REAL angle = OT_F(small_atan)(along != across ? slope : along == 0 ? 0 : 1);
  OT_REAL axis = is_steep ? OT_K(OT_PI / 2) : is_behind ? OT_K(OT_PI) : 0;
  return OT_COPYSIGN(axis + (is_steep != is_behind ? -angle : angle), y);
}
