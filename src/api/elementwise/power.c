#include "api/elementwise/power.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"
#include "cpu/float_mode.h"

#include <math.h>

static const double MAX_EXPONENT = 16, MAX_COMPLEX_EXPONENT = 4;

static double value_of(const ot_tensor *scalar) {
  return scalar->dtype == OT_F64 ? as_f64(from_bits(scalar->scalar_bits))
                                 : (double)(int64_t)scalar->scalar_bits;
}

static bool is_whole(double e) { return e == floor(e); }

/* Whether the steps' roundings add up to at most 4 ulp. */
static bool rounds_little(double e) {
  return is_whole(e) ? e >= -3 && e <= 5 : e >= -1.5 && e <= 3.5;
}

bool is_small_power(ot_dtype dtype, const ot_tensor *exponent) {
  USE_DEFAULT_FLOATS;
  double e = exponent->adaptable ? value_of(exponent) : 0;
  if (e == 0 || !(fabs(e) <= MAX_EXPONENT) || !is_whole(2 * e))
    return false;
  if (is_complex(dtype))
    return is_whole(e) && e > 0 && e <= MAX_COMPLEX_EXPONENT;
  return is_floating(dtype) ? dtype != OT_F64 || rounds_little(e) : e > 0;
}

/* x^n times `factor`, which may be absent. n > 0. */
static ot_tensor *times_power(ot_scope *s, ot_tensor *factor, ot_tensor *x, int n) {
  if (n % 2)
    factor = factor ? APPLY(s, OP_MULTIPLY, factor, x) : x;
  return n == 1 ? factor : times_power(s, factor, APPLY(s, OP_MULTIPLY, x, x), n / 2);
}

/* A root takes -0 and -inf as if they had no sign. */
static ot_tensor *base_of_root(ot_scope *s, ot_tensor *x) {
  ot_tensor *size = APPLY(s, OP_ABS, x);
  ot_tensor *is_lowest = APPLY(s, OP_EQUAL, x, real_constant(s, -INFINITY, x->dtype));
  return APPLY(s, OP_WHERE, size, APPLY(s, OP_ADD, x, real_constant(s, 0, x->dtype)), is_lowest);
}

/* Each step moves toward the result, so none overflows or underflows unless that does. */
static ot_tensor *multiply_out(ot_scope *s, ot_tensor *x, double e) {
  ot_dtype dtype = x->dtype;
  ot_tensor *factor = NULL;
  int n = (int)fabs(e);
  if (!is_whole(e)) {
    x = base_of_root(s, x);
    factor = APPLY(s, e < 0 ? OP_RSQRT : OP_SQRT, x);
  }
  if (!n || e > 0)
    return n ? times_power(s, factor, x, n) : factor;
  ot_tensor *one = real_constant(s, 1, dtype);
  if (n > 1)
    factor = times_power(s, factor, APPLY(s, OP_DIVIDE, one, x), n - 1);
  return APPLY(s, OP_DIVIDE, factor ? factor : one, x);
}

ot_tensor *small_power(ot_scope *s, ot_tensor *x, const ot_tensor *exponent) {
  USE_DEFAULT_FLOATS;
  double e = value_of(exponent);
  ot_dtype dtype = x->dtype, working = dtype;
  if (is_half(dtype) && e != 2)
    working = OT_F32;
  else if (dtype == OT_F32 && !rounds_little(e))
    working = OT_F64;
  ot_tensor *base = working == dtype && e != 1 ? x : new_cast(s, x, working);
  ot_tensor *result = base ? multiply_out(s, base, e) : NULL;
  if (ot_scope_status(s) != OT_OK)
    return NULL;
  return working == dtype ? result : new_cast(s, result, dtype);
}
