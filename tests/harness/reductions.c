#include "harness/reductions.h"

#include <math.h>

const char *const reduction_names[REDUCTIONS] = {
    "sum",           "prod",      "mean", "max", "min",         "all",    "any",
    "count_nonzero", "logsumexp", "var",  "std", "vector_norm", "argmax", "argmin"};

bool reduces_dtype(reduction_kind kind, ot_dtype dtype) {
  if (kind == MAX || kind == MIN || kind >= ARGMAX)
    return !dtype_is_complex(dtype);
  if (kind == LOGSUMEXP)
    return dtype_is_float(dtype) && !dtype_is_complex(dtype);
  return (kind != MEAN && kind < VAR) || dtype_is_float(dtype);
}

ot_tensor *call_reduction(reduction r, ot_tensor *x) {
  static __typeof__(ot_sum) *const plain[] = {
      ot_sum, ot_prod, ot_mean, ot_max, ot_min, ot_all, ot_any, ot_count_nonzero, ot_logsumexp};
  static __typeof__(ot_var) *const with_parameter[] = {ot_var, ot_std, ot_vector_norm};
  int64_t axes[OT_MAX_RANK] = {0}, count = list_axes(r.axes, axes);
  uint32_t flags = r.keeps_dims ? OT_KEEP_DIMS : 0;
  if (r.kind >= ARGMAX)
    return (r.kind == ARGMAX ? ot_argmax : ot_argmin)(s, x, axes[0],
                                                      flags | (count == 1 ? 0 : OT_FLAT));
  if (r.kind >= VAR)
    return with_parameter[r.kind - VAR](s, x, axes, count, r.parameter, flags);
  return plain[r.kind](s, x, axes, count, flags);
}

static ot_dtype result_dtype(reduction_kind kind, ot_dtype dtype) {
  if (kind == ALL || kind == ANY)
    return OT_BOOL;
  if (kind == COUNT_NONZERO || kind >= ARGMAX)
    return OT_I64;
  if (kind >= VAR && dtype_is_complex(dtype))
    return dtype == OT_C64 ? OT_F32 : OT_F64;
  return kind <= PROD ? widened(dtype) : dtype;
}

typedef struct {
  number value;
  long double slack;
} expectation;

/* Sums by halves, since a plain loop in long double would be no better than the code under test. */
static number total(const number *x, int64_t n) {
  return n > 1 ? total(x, n / 2) + total(x + n / 2, n - n / 2) : n ? x[0] : 0;
}

static long double magnitude(number x) { return cimagl(x) ? cabsl(x) : fabsl(creall(x)); }

static int64_t first_extreme(const number *x, int64_t n, int sign) {
  int64_t best = 0;
  for (int64_t i = 0; i < n && !isnan(creall(x[best])); i++)
    if (isnan(creall(x[i])) || sign * creall(x[i]) > sign * creall(x[best]))
      best = i;
  return best;
}

static expectation of_integers(reduction_kind kind, ot_dtype dtype, const number *x, int64_t n) {
  uint64_t result = kind == PROD;
  for (int64_t i = 0; i < n; i++) {
    uint64_t term = (uint64_t)(__int128)creall(x[i]);
    result = kind == PROD ? result * term : result + term;
  }
  return (expectation){widened(dtype) == OT_I64 ? (long double)(int64_t)result : result, 0};
}

static expectation of_sum(ot_dtype dtype, const number *x, int64_t n, long double divisor) {
  long double magnitudes = 0;
  for (int64_t i = 0; i < n; i++)
    magnitudes += magnitude(x[i]);
  number sum = total(x, n);
  long double imaginary = dtype_is_complex(dtype) ? cimagl(sum) / divisor : 0;
  return (expectation){__builtin_complex(creall(sum) / divisor, imaginary),
                       pairwise_error(dtype, n + 1) * magnitudes / divisor};
}

static expectation of_product(ot_dtype dtype, const number *x, int64_t n) {
  number product = 1;
  int64_t exponent = 0;
  for (int64_t i = 0; i < n; i++) {
    product = dtype_is_complex(dtype) ? product * x[i] : creall(product) * creall(x[i]);
    long double size = fabsl(creall(product)) + fabsl(cimagl(product));
    int shift = size > 0x1p2000L && isfinite(size) ? 2000 : size < 0x1p-2000L && size ? -2000 : 0;
    product *= ldexpl(1, -shift);
    exponent += shift;
  }
  product *= ldexpl(1, (int)fmaxl(fminl(exponent, 8000), -8000));
  return (expectation){product, 3 * n * rounding_of(dtype) * cabsl(product)};
}

/* These three overwrite the line. */
static expectation of_variance(reduction r, ot_dtype dtype, number *x, int64_t n) {
  number mean = total(x, n) / n;
  for (int64_t i = 0; i < n; i++)
    x[i] = magnitude(x[i] - mean) * magnitude(x[i] - mean);
  long double result = n ? creall(total(x, n)) / fmaxl((long double)n - r.parameter, 0) : NAN;
  result = r.kind == STD ? sqrtl(result) : result;
  return (expectation){result, (64 * rounding_of(dtype) + pairwise_error(dtype, n)) * result};
}

static expectation of_norm(long double order, ot_dtype dtype, number *x, int64_t n) {
  for (int64_t i = 0; i < n; i++)
    x[i] = isinf(order) ? magnitude(x[i]) : order ? powl(magnitude(x[i]), order) : x[i] != 0;
  long double result =
      creall(isinf(order) && n ? x[first_extreme(x, n, order > 0 ? 1 : -1)] : total(x, n));
  if (order && !isinf(order))
    result = powl(result, 1 / order);
  return (expectation){result, pairwise_error(dtype, n + 16) * result};
}

static expectation of_logsumexp(ot_dtype dtype, number *x, int64_t n) {
  long double largest = n ? creall(x[first_extreme(x, n, 1)]) : -INFINITY;
  if (!isfinite(largest))
    return (expectation){largest, 0};
  for (int64_t i = 0; i < n; i++)
    x[i] = expl(creall(x[i]) - largest);
  long double result = largest + logl(creall(total(x, n)));
  return (expectation){result, pairwise_error(dtype, n + 16) +
                                   4 * rounding_of(dtype) * (fabsl(result) + logl(n))};
}

static expectation expected_for(reduction r, ot_dtype dtype, number *x, int64_t n) {
  int64_t nonzero = 0;
  for (int64_t i = 0; i < n; i++)
    nonzero += x[i] != 0;
  if (r.kind <= PROD && !dtype_is_float(dtype))
    return of_integers(r.kind, dtype, x, n);
  switch (r.kind) {
  case SUM: return of_sum(dtype, x, n, 1);
  case MEAN: return of_sum(dtype, x, n, n);
  case PROD: return of_product(dtype, x, n);
  case MAX:
  case MIN: return (expectation){x[first_extreme(x, n, r.kind == MAX ? 1 : -1)], 0};
  case ARGMAX:
  case ARGMIN: return (expectation){first_extreme(x, n, r.kind == ARGMAX ? 1 : -1), 0};
  case ALL: return (expectation){nonzero == n, 0};
  case ANY: return (expectation){nonzero > 0, 0};
  case COUNT_NONZERO: return (expectation){nonzero, 0};
  case LOGSUMEXP: return of_logsumexp(dtype, x, n);
  case NORM: return of_norm(r.parameter, dtype, x, n);
  default: return of_variance(r, dtype, x, n);
  }
}

void expect_reduction(reduction r, array a, ot_tensor *result) {
  shape dims = {0};
  for (int axis = 0; axis < a.shape.rank; axis++)
    if (r.keeps_dims || !(r.axes >> axis & 1))
      dims.dims[dims.rank++] = r.axes >> axis & 1 ? 1 : a.shape.dims[axis];
  expect_shape(result, result_dtype(r.kind, a.dtype), dims);
  array found = fetch_or_assign(result);
  lines l = gather_lines(a, r.axes);
  for (int64_t line = 0; line < l.count; line++) {
    expectation e = expected_for(r, a.dtype, l.values + line * l.length, l.length);
    expect_near(found, line, e.value, e.slack);
  }
}
