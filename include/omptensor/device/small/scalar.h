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

OT_SMALL int ot_real_exponent(OT_REAL x) {
  return _Generic(x, float: ot_exponent_f32, double: ot_exponent_f64)(x);
}

/* x 2^e, for an exponent that ot_real_exponent can give. */
OT_SMALL OT_REAL ot_real_shifted(OT_REAL x, int e) {
  return x * _Generic(x, float: ot_power_of_two_f32, double: ot_power_of_two_f64)(e);
}

OT_SMALL OT_REAL ot_real_ldexp(OT_REAL x, int e) {
  return _Generic(x, float: ot_ldexp_f32, double: ot_ldexp_f64)(x, e);
}

/* An elimination could overflow or underflow on such an entry. Its system is then equilibrated, as
   in LAPACK's xGEEQUB: each row is divided by a power of two, and then each column. Infinity
   and NaN count, so the common case need not look for them. */
OT_SMALL bool ot_real_is_extreme(OT_REAL x) {
  const OT_REAL limit = ot_real_shifted((OT_REAL)1, OT_REAL_TRAIT(MAX_EXP) / 4);
  OT_REAL size = ot_real_abs(x);
  return !(size <= limit) | ((size < 1 / limit) & (x != 0));
}

/* Raises the exponent of a column to that of its entry `x`, in a row with the exponent `of_row`.
   It starts at OT_LOWEST_EXPONENT. */
OT_SMALL int ot_column_exponent(int so_far, OT_REAL x, int of_row) {
  int e = ot_real_exponent(x) - of_row;
  return x != 0 && e > so_far ? e : so_far;
}

/* A right-hand side is scaled as little as leaves room to grow, which spares its small entries. */
OT_SMALL int ot_side_exponent(OT_REAL like, int of_column) {
  (void)like;
  const int limit = OT_REAL_TRAIT(MAX_EXP) / 16 * 11;
  return of_column > limit ? of_column - limit : of_column < 0 ? of_column : 0;
}

/* A determinant's entries are raised by this exponent, for the same reason. */
OT_SMALL int ot_det_headroom(OT_REAL like, int side) {
  (void)like;
  return OT_REAL_TRAIT(MAX_EXP) - 3 - side;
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
  return p.fraction == 0 ? 0 : ot_real_ldexp(p.fraction, p.exponent);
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

/* Jacobi's method divides its matrix by 2 to this power. That leaves the largest entry just room to
   grow, and the smallest their digits. */
OT_SMALL int ot_jacobi_exponent(OT_REAL largest) {
  int e = ot_real_exponent(largest) - (OT_REAL_TRAIT(MAX_EXP) - 11);
  return e > 2 - OT_REAL_TRAIT(MAX_EXP) ? e : 2 - OT_REAL_TRAIT(MAX_EXP);
}

/* Scales both until the larger is about 1, so that they can be squared. It must be below the
   largest power of two. */
OT_SMALL void ot_real_pair_to_unit_scale(OT_REAL *a, OT_REAL *b) {
  const OT_REAL one = 1, infinity = (OT_REAL)__builtin_inf();
  OT_REAL_BITS exponent =
      OT_BITCAST(OT_REAL_BITS, ot_real_larger(*a, *b)) & OT_BITCAST(OT_REAL_BITS, infinity);
  OT_REAL factor = OT_BITCAST(OT_REAL, 2 * OT_BITCAST(OT_REAL_BITS, one) - exponent);
  *a *= factor;
  *b *= factor;
}

/* Rotating the rows and the columns of a 2 x 2 block so leaves this diagonal. */
typedef struct {
  OT_ROTATION of_rows, of_columns;
  OT_REAL first, second;
} OT_JACOBI_STEP;

/* Judged against the block's own diagonal, which keeps small eigenvalues accurate. The mean of two
   numbers' bits is about their geometric mean. */
OT_SMALL bool ot_jacobi_is_needed(OT_REAL first, OT_REAL off, OT_REAL second) {
  OT_REAL_BITS mean = (OT_BITCAST(OT_REAL_BITS, ot_real_abs(first)) +
                       OT_BITCAST(OT_REAL_BITS, ot_real_abs(second))) /
                      2;
  return ot_real_abs(off) > OT_BITCAST(OT_REAL, mean) * OT_REAL_TRAIT(EPSILON) + OT_REAL_TRAIT(MIN);
}

OT_SMALL OT_JACOBI_STEP ot_jacobi_symmetric(OT_REAL first, OT_REAL off, OT_REAL second) {
#pragma clang fp contract(on)
  OT_REAL gap = (second - first) / 2, rise = off;
  ot_real_pair_to_unit_scale(&gap, &rise);
  OT_REAL radius = ot_real_sqrt(gap * gap + rise * rise);
  OT_REAL tangent = rise / (gap + __builtin_elementwise_copysign(radius, gap));
  tangent = off != 0 ? tangent : 0;
  OT_REAL cosine = 1 / ot_real_sqrt(1 + tangent * tangent);
  OT_ROTATION r = ot_rotation_of(cosine, tangent * cosine);
  return (OT_JACOBI_STEP){r, r, first - tangent * off, second + tangent * off};
}

/* The rows are first rotated to make the block symmetric. If the second column is zeros, the
   columns are left as they are. */
OT_SMALL OT_JACOBI_STEP ot_jacobi_general(OT_REAL first, OT_REAL above, OT_REAL below,
                                          OT_REAL second) {
  OT_REAL trace = first + second, skew = trace < 0 ? below - above : above - below;
  ot_real_pair_to_unit_scale(&trace, &skew);
  OT_REAL square = trace * trace + skew * skew, inverse = 1 / ot_real_sqrt(square);
  OT_ROTATION r = {0, 0};
  if (square > 0)
    r = ot_rotation_of(ot_real_abs(trace) * inverse, skew * inverse);
  ot_rotate(r, &first, &below);
  ot_rotate(r, &above, &second);
  OT_JACOBI_STEP step = ot_jacobi_symmetric(first, above, second);
  OT_REAL cosine = 1 - step.of_rows.versine, sine = step.of_rows.sine;
  ot_rotate(r, &cosine, &sine);
  step.of_rows = ot_rotation_of(cosine, sine);
  return step;
}
