/* The steps that the small routines share with the batched ops. They may change. Include small.h.
 */
#define OT_ROTATION OT_JOIN(ot_rotation, _, OT_LETTER)
#define OT_JACOBI_STEP OT_JOIN(ot_jacobi_step, _, OT_LETTER)
#define OT_LONG_PRODUCT OT_JOIN(ot_long_product, _, OT_LETTER)

OT_SMALL OT_REAL ot_real_abs(OT_REAL x) { return __builtin_elementwise_abs(x); }
OT_SMALL OT_REAL ot_real_sqrt(OT_REAL x) { return __builtin_elementwise_sqrt(x); }
OT_SMALL bool ot_real_is_finite(OT_REAL x) { return ot_real_abs(x) <= OT_REAL_TRAIT(MAX); }
OT_SMALL OT_REAL ot_real_or_nan(bool is_valid, OT_REAL x) { return is_valid ? x : (OT_REAL)OT_NAN; }

OT_SMALL OT_REAL ot_real_maximum(OT_REAL a, OT_REAL b) {
  return _Generic(a, float: ot_maximum_f32, double: ot_maximum_f64)(a, b);
}

OT_SMALL OT_REAL ot_real_minimum(OT_REAL a, OT_REAL b) {
  return _Generic(a, float: ot_minimum_f32, double: ot_minimum_f64)(a, b);
}

/* The larger magnitude; NaN wins. */
OT_SMALL OT_REAL ot_real_larger(OT_REAL a, OT_REAL b) {
  OT_REAL_BITS x = OT_BITCAST(OT_REAL_BITS, ot_real_abs(a));
  OT_REAL_BITS y = OT_BITCAST(OT_REAL_BITS, ot_real_abs(b));
  return OT_BITCAST(OT_REAL, x > y ? x : y);
}

OT_SMALL void ot_real_swap_if(bool swaps, OT_REAL *a, OT_REAL *b) {
  OT_REAL x = *a, y = *b;
  *a = swaps ? y : x;
  *b = swaps ? x : y;
}

/* floor(log2 |x|), kept to where both 2^e and 2^-e are normal. */
OT_SMALL int ot_real_exponent(OT_REAL x) {
  const int bias = OT_REAL_TRAIT(MAX_EXP) - 1;
  int e = (int)(OT_BITCAST(OT_REAL_BITS, ot_real_abs(x)) >> (OT_REAL_TRAIT(MANT_DIG) - 1)) - bias;
  return e < 1 - bias ? 1 - bias : e > bias - 1 ? bias - 1 : e;
}

/* x 2^e, for an exponent in that range. */
OT_SMALL OT_REAL ot_real_shifted(OT_REAL x, int e) {
  OT_REAL_BITS biased = (OT_REAL_BITS)e + (OT_REAL_TRAIT(MAX_EXP) - 1);
  return x * OT_BITCAST(OT_REAL, biased << (OT_REAL_TRAIT(MANT_DIG) - 1));
}

/* A product that can overflow or vanish only at its end. */
typedef struct {
  OT_REAL fraction;
  int exponent;
} OT_LONG_PRODUCT;

OT_SMALL void ot_long_product_multiply(OT_LONG_PRODUCT *p, OT_REAL x) {
  int of_x = ot_real_exponent(x);
  OT_REAL product = p->fraction * ot_real_shifted(x, -of_x);
  int of_product = ot_real_exponent(product);
  p->fraction = ot_real_shifted(product, -of_product);
  p->exponent += of_x + of_product;
}

OT_SMALL OT_REAL ot_long_product_value(OT_LONG_PRODUCT p) {
  const int limit = 2 * OT_REAL_TRAIT(MAX_EXP) - 4;
  int e = p.exponent < -limit ? -limit : p.exponent > limit ? limit : p.exponent;
  return p.fraction == 0 ? 0 : ot_real_shifted(ot_real_shifted(p.fraction, e / 2), e - e / 2);
}

/* The versine is 1 - cosine. The cosine of a small angle rounds to 1, and so would lengthen what it
   turns, a little each time. */
typedef struct {
  OT_REAL versine, sine;
} OT_ROTATION;

OT_SMALL OT_ROTATION ot_rotation_of(OT_REAL cosine, OT_REAL sine) {
  return (OT_ROTATION){(sine * sine + (1 - cosine) * (1 - cosine)) / 2, sine};
}

OT_SMALL void ot_rotate(OT_ROTATION r, OT_REAL *p, OT_REAL *q) {
#pragma clang fp contract(on)
  OT_REAL x = *p, y = *q;
  *p = x - (r.sine * y + r.versine * x);
  *q = y + (r.sine * x - r.versine * y);
}

/* Rotating the rows and the columns of a 2 x 2 block so leaves this diagonal. The block must come
   from a matrix that was scaled to about 1. */
typedef struct {
  OT_ROTATION of_rows, of_columns;
  OT_REAL first, second;
} OT_JACOBI_STEP;

/* Judged against the block's own diagonal, which keeps small eigenvalues accurate. */
OT_SMALL bool ot_jacobi_is_needed(OT_REAL first, OT_REAL off, OT_REAL second) {
  const OT_REAL epsilon = OT_REAL_TRAIT(EPSILON);
  return off * off > ot_real_abs(first * second) * (epsilon * epsilon) + OT_REAL_TRAIT(MIN);
}

OT_SMALL OT_JACOBI_STEP ot_jacobi_symmetric(OT_REAL first, OT_REAL off, OT_REAL second) {
#pragma clang fp contract(on)
  OT_REAL gap = (second - first) / 2, radius = ot_real_sqrt(gap * gap + off * off);
  OT_REAL tangent = off / (gap + __builtin_elementwise_copysign(radius, gap));
  tangent = off * off >= OT_REAL_TRAIT(MIN) ? tangent : 0;
  OT_REAL cosine = 1 / ot_real_sqrt(1 + tangent * tangent);
  OT_ROTATION r = ot_rotation_of(cosine, tangent * cosine);
  return (OT_JACOBI_STEP){r, r, first - tangent * off, second + tangent * off};
}

/* The rows are first rotated to make the block symmetric. If the second column is zeros, the
   columns are left as they are. */
OT_SMALL OT_JACOBI_STEP ot_jacobi_general(OT_REAL first, OT_REAL above, OT_REAL below,
                                          OT_REAL second) {
  OT_REAL trace = first + second, skew = trace < 0 ? below - above : above - below;
  OT_REAL square = trace * trace + skew * skew, length = ot_real_sqrt(square);
  OT_ROTATION r = {0, 0};
  if (square >= OT_REAL_TRAIT(MIN))
    r = ot_rotation_of(ot_real_abs(trace) / length, skew / length);
  ot_rotate(r, &first, &below);
  ot_rotate(r, &above, &second);
  OT_JACOBI_STEP step = ot_jacobi_symmetric(first, above, second);
  OT_REAL cosine = 1 - step.of_rows.versine, sine = step.of_rows.sine;
  ot_rotate(r, &cosine, &sine);
  step.of_rows = ot_rotation_of(cosine, sine);
  return step;
}
