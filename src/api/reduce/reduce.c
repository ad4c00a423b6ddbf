/* The public reductions. */
#include "api/reduce/reduce.h"
#include "api/checks.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"
#include "api/reduce/reducer.h"
#include "cpu/float_mode.h"

#include <math.h>
#include <omptensor/reduce.h>

/* A checked call. */
typedef struct {
  ot_scope *s;
  ot_tensor *x;
  uint32_t axes;
  bool keeps_dims;
} reduction;

static bool begin_reduction(reduction *r, const char *function, uint32_t dtypes,
                            const int64_t *axes, int64_t count, uint32_t flags) {
  r->keeps_dims = flags & OT_KEEP_DIMS;
  return begin_unary(r->s, function, r->x, dtypes) && check_flags(r->s, flags, OT_KEEP_DIMS) &&
         read_axes(r->s, axes, count, r->x->layout.rank, &r->axes);
}

static int64_t reduced_count(const reduction *r) { return count_along(&r->x->layout, r->axes); }

/* Reduces `input`, which has the shape of the call's operand, or is NULL after a failure. */
static ot_tensor *reduce(const reduction *r, ot_tensor *input, reducer how, double if_empty) {
  USE_DEFAULT_FLOATS;
  layout shape = reduced_layout(&r->x->layout, r->axes, r->keeps_dims);
  if (!input || !check_shape(r->s, &shape))
    return NULL;
  if (!reduced_count(r))
    return new_map_result(
        r->s, &(map_parameters){OP_CONSTANT, cast_element(OT_F64, how.gives, from_f64(if_empty))},
        NULL, 0, how.gives, &shape);
  if (reduced_count(r) == 1 && input == r->x && how.kind <= MAXIMUM &&
      (how.input == AS_IS || how.input == KEYED))
    return as_snapshot(new_cast(r->s, new_view(r->s, input, &shape), how.gives));
  return as_snapshot(new_reduction(r->s, &(reduce_op){REDUCE, 0, r->axes, how}, input, &shape));
}

static reducer divided(reducer how, double divisor) {
  how.finalize |= DIVIDES;
  how.finalize_with = round_f64(part_dtype(how.accumulator_dtype), divisor).low;
  return how;
}

static ot_tensor *sum(const reduction *r, ot_tensor *input) {
  return input ? reduce(r, input, make_reducer(SUM, AS_IS, input->dtype, false), 0) : NULL;
}

ot_tensor *sum_over(ot_scope *s, ot_tensor *x, uint32_t axes) {
  return sum(&(reduction){s, x, axes, false}, x);
}

static ot_tensor *extreme(const reduction *r, ot_tensor *input, reducer_kind kind, bool smallest) {
  if (!reduced_count(r))
    refuse(r->s, "x is %s, and an empty axis has no extreme", format_dims(&r->x->layout).text);
  else if (input)
    return reduce(r, input, make_reducer(kind, KEYED, input->dtype, smallest), 0);
  return NULL;
}

/* Whether at least `least` elements are nonzero. */
static ot_tensor *has_nonzero(const reduction *r, int64_t least) {
  reducer how = make_reducer(SUM, NONZERO, r->x->dtype, false);
  how.finalize = COMPARES;
  how.finalize_with = (uint64_t)least;
  how.gives = OT_BOOL;
  return reduce(r, r->x, how, !least);
}

#define REDUCTION(function, dtypes, result)                                                        \
  ot_tensor *function(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,               \
                      uint32_t flags) {                                                            \
    reduction r = {.s = s, .x = x};                                                                \
    return begin_reduction(&r, __func__, dtypes, axes, count, flags) ? (result) : NULL;            \
  }

static ot_tensor *mean(const reduction *r) {
  USE_DEFAULT_FLOATS;
  ot_tensor *x = r->x;
  if (is_complex(x->dtype) && !reduced_count(r))
    return APPLY(r->s, OP_DIVIDE, sum(r, x), real_constant(r->s, 0, x->dtype));
  return reduce(r, x,
                divided(make_reducer(SCALED_SUM, AS_IS, x->dtype, false), (double)reduced_count(r)),
                NAN);
}

REDUCTION(ot_sum, ALL_DTYPES, sum(&r, x))
REDUCTION(ot_prod, ALL_DTYPES, reduce(&r, x, make_reducer(PRODUCT, AS_IS, x->dtype, false), 1))
REDUCTION(ot_mean, INEXACT, mean(&r))
REDUCTION(ot_max, ORDERED, extreme(&r, x, MAXIMUM, false))
REDUCTION(ot_min, ORDERED, extreme(&r, x, MAXIMUM, true))
REDUCTION(ot_all, ALL_DTYPES, has_nonzero(&r, reduced_count(&r)))
REDUCTION(ot_any, ALL_DTYPES, has_nonzero(&r, 1))
REDUCTION(ot_count_nonzero, ALL_DTYPES,
          reduce(&r, x, make_reducer(SUM, NONZERO, x->dtype, false), 0))
REDUCTION(ot_logsumexp, FLOATS,
          reduce(&r, x, make_reducer(ONLINE_SOFTMAX, AS_IS, x->dtype, false), -INFINITY))

static ot_tensor *arg_extreme(ot_scope *s, const char *function, ot_tensor *x, int64_t axis,
                              uint32_t flags, bool smallest) {
  reduction r = {.s = s, .x = x};
  if (!begin_reduction(&r, function, ORDERED, flags & OT_FLAT ? NULL : &axis,
                       flags & OT_FLAT ? -1 : 1, flags & ~(uint32_t)OT_FLAT))
    return NULL;
  return extreme(&r, x, ARGMAX, smallest);
}

ot_tensor *ot_argmax(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags) {
  return arg_extreme(s, __func__, x, axis, flags, false);
}

ot_tensor *ot_argmin(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags) {
  return arg_extreme(s, __func__, x, axis, flags, true);
}

static ot_tensor *variance(const reduction *r, ot_tensor *input, double correction,
                           bool takes_root) {
  if (!input)
    return NULL;
  if (is_complex(input->dtype))
    return APPLY(
        r->s, takes_root ? OP_HYPOT : OP_ADD,
        variance(r, new_cast(r->s, input, part_dtype(input->dtype)), correction, takes_root),
        variance(r, APPLY(r->s, OP_IMAG, input), correction, takes_root));
  reducer how = divided(make_reducer(WELFORD, AS_IS, input->dtype, false),
                        fmax((double)reduced_count(r) - correction, 0));
  how.finalize |= takes_root ? ROOTS : 0;
  return reduce(r, input, how, NAN);
}

static bool check_number(ot_scope *s, const char *name, double value) {
  return !isnan(value) || refuse(s, "%s is NaN", name);
}

static ot_tensor *spread(ot_scope *s, const char *function, ot_tensor *x, const int64_t *axes,
                         int64_t count, double correction, uint32_t flags, bool takes_root) {
  USE_DEFAULT_FLOATS;
  reduction r = {.s = s, .x = x};
  if (!begin_reduction(&r, function, INEXACT, axes, count, flags) ||
      !check_number(s, "correction", correction))
    return NULL;
  return variance(&r, x, correction, takes_root);
}

ot_tensor *ot_var(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, double correction,
                  uint32_t flags) {
  return spread(s, __func__, x, axes, count, correction, flags, false);
}

ot_tensor *ot_std(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, double correction,
                  uint32_t flags) {
  return spread(s, __func__, x, axes, count, correction, flags, true);
}

/* Whether the sum of such powers could leave the range of f64. */
static bool needs_unit(ot_dtype dtype, double order) {
  return fabs(order) >= (dtype == OT_F64 ? 0.5 : dtype == OT_F16 ? 32 : 6);
}

/* The magnitude that has the largest power in each line, or 1 if that is 0 or not finite. */
static ot_tensor *unit_of_norm(const reduction *r, ot_tensor *magnitudes, double order) {
  ot_scope *s = r->s;
  reduction kept = {s, r->x, r->axes, true};
  ot_tensor *leader = new_cast(s, extreme(&kept, magnitudes, MAXIMUM, order < 0), OT_F64);
  ot_tensor *is_usable =
      APPLY(s, OP_BITWISE_AND, APPLY(s, OP_ISFINITE, leader), new_cast(s, leader, OT_BOOL));
  return APPLY(s, OP_WHERE, leader, real_constant(s, 1, OT_F64), is_usable);
}

/* In f64, since the rounding of 1 / order is magnified by the logarithm of the sum. */
static ot_tensor *power_norm(const reduction *r, ot_tensor *magnitudes, double order) {
  ot_scope *s = r->s;
  ot_dtype dtype = part_dtype(r->x->dtype);
  bool has_unit = needs_unit(dtype, order) && reduced_count(r);
  ot_tensor *unit = has_unit ? unit_of_norm(r, magnitudes, order) : NULL;
  ot_tensor *wide = new_cast(s, magnitudes, OT_F64);
  ot_tensor *powers = APPLY(s, OP_POW, has_unit ? APPLY(s, OP_DIVIDE, wide, unit) : wide,
                            real_constant(s, order, OT_F64));
  ot_tensor *norm = APPLY(s, OP_POW, sum(r, powers), real_constant(s, 1 / order, OT_F64));
  if (unit) {
    layout shape = reduced_layout(&unit->layout, r->axes, r->keeps_dims);
    norm = APPLY(s, OP_MULTIPLY, norm, new_view(s, unit, &shape));
  }
  return new_cast(s, norm, dtype);
}

ot_tensor *ot_vector_norm(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                          double order, uint32_t flags) {
  USE_DEFAULT_FLOATS;
  reduction r = {.s = s, .x = x};
  if (!begin_reduction(&r, __func__, INEXACT, axes, count, flags) ||
      !check_number(s, "order", order))
    return NULL;
  if (order == 2) {
    reducer how = make_reducer(SCALED_SUM, SQUARED, x->dtype, false);
    how.finalize = ROOTS;
    return reduce(&r, x, how, 0);
  }
  if (order == 0)
    return sum(&r, new_cast(s, new_cast(s, x, OT_BOOL), part_dtype(x->dtype)));
  ot_tensor *magnitudes = APPLY(s, OP_ABS, x);
  if (order == 1 || (order == INFINITY && !reduced_count(&r)))
    return sum(&r, magnitudes);
  return isinf(order) ? extreme(&r, magnitudes, MAXIMUM, order < 0)
                      : power_norm(&r, magnitudes, order);
}

ot_tensor *ot_trace(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags) {
  reduction r = {.s = s, .x = x};
  if (!begin_reduction(&r, __func__, ALL_DTYPES, axes, count, flags))
    return NULL;
  /* The first of the axes becomes the diagonal, and the others get a size of 1. */
  layout diagonal = x->layout;
  for (uint32_t others = r.axes & (r.axes - 1); others; others &= others - 1) {
    int first = __builtin_ctz(r.axes), axis = __builtin_ctz(others);
    if (diagonal.dims[axis] != diagonal.dims[first]) {
      refuse(s, "axes %d and %d of %s differ in size", first, axis, format_dims(&x->layout).text);
      return NULL;
    }
    diagonal.strides[first] += diagonal.strides[axis];
    diagonal.dims[axis] = 1;
  }
  r.x = new_view(s, x, &diagonal);
  return sum(&r, r.x);
}
