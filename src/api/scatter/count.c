/* bincount and histogram. */
#include "api/move/take.h"
#include "api/reduce/reduce.h"
#include "api/scatter/scattered.h"
#include "cpu/float_mode.h"

#include <math.h>

static bool check_counting(ot_scope *s, const ot_tensor *x, const ot_tensor *weights, int64_t bins,
                           int64_t least, uint32_t flags) {
  layout stretched;
  if (!check_flags(s, flags, OT_ANY_ORDER) || (weights && !check_operand(s, weights, "weights")))
    return false;
  if (weights && !broadcast_layout(&weights->layout, &x->layout, &stretched))
    return refuse(s, "weights of shape %s do not broadcast to %s",
                  format_dims(&weights->layout).text, format_dims(&x->layout).text);
  return (bins >= least && bins < MAX_ELEMENTS) ||
         refuse(s, "there cannot be %lld bins", (long long)bins);
}

static ot_tensor *count_positions(ot_scope *s, ot_tensor *positions, ot_tensor *weights,
                                  int64_t bins, uint32_t flags) {
  if (!positions || !weights)
    return counted(s, positions, bins);
  ot_dtype dtype = total_dtype(weights->dtype);
  return scattered(s, (scatter){ot_broadcast_to(s, real_constant(s, 0, dtype), &bins, 1), positions,
                                stretch_to(s, as_dtype(s, weights, dtype), &positions->layout), 0,
                                false, OT_COMBINE_ADD, flags & OT_ANY_ORDER});
}

ot_tensor *ot_bincount(ot_scope *s, ot_tensor *indices, ot_tensor *weights, int64_t bins,
                       uint32_t flags) {
  if (!begin_call(s, __func__) || !check_operand(s, indices, "indices") ||
      !check_integers(s, indices, "the indices") ||
      !check_counting(s, indices, weights, bins, 0, flags) || !(s = begin_parts(s)))
    return NULL;
  return as_snapshot(end_parts(
      s, count_positions(s, check_positions(s, indices, 0, bins, false), weights, bins, flags)));
}

typedef struct {
  double low, step;
  ot_dtype dtype;
} bin_edges;

/* As numpy.linspace gives it. */
static ot_tensor *edge_of(ot_scope *s, const bin_edges *e, ot_tensor *bin) {
  return as_dtype(s, ot_add(s, ot_multiply(s, bin, ot_scalar(s, e->step)), ot_scalar(s, e->low)),
                  e->dtype);
}

/* A quotient gives the bin to within one, and the edges decide. */
static ot_tensor *find_bins(ot_scope *s, ot_tensor *x, double low, double high, int64_t bins) {
  bin_edges e = {low, (high - low) / (double)bins,
                 is_floating(x->dtype) ? combined_dtype(x->dtype) : OT_F64};
  x = as_dtype(s, x, e.dtype);
  ot_tensor *zero = ot_scalar(s, 0), *last = ot_scalar(s, (double)bins - 1), *one = ot_scalar(s, 1);
  ot_tensor *offset = ot_subtract(s, as_dtype(s, x, OT_F64), ot_scalar(s, low));
  ot_tensor *bin = isfinite(1 / e.step) ? ot_multiply(s, offset, ot_scalar(s, 1 / e.step))
                                        : ot_divide(s, offset, ot_scalar(s, e.step));
  bin = ot_floor(s, bin);
  ot_tensor *next = ot_add(s, bin, one);
  bin = ot_where(s, ot_less(s, x, edge_of(s, &e, bin)), ot_subtract(s, bin, one),
                 ot_where(s, ot_less(s, x, edge_of(s, &e, next)), bin, next));
  ot_tensor *is_inside = ot_bitwise_and(s, ot_less_equal(s, ot_scalar(s, low), x),
                                        ot_less_equal(s, x, ot_scalar(s, high)));
  return ot_where(s, is_inside, ot_cast(s, ot_clip(s, bin, zero, last), position_dtype(bins)),
                  INTEGER(s, -1));
}

ot_tensor *ot_histogram(ot_scope *s, ot_tensor *x, ot_tensor *weights, double low, double high,
                        int64_t bins, uint32_t flags) {
  if (!begin_unary(s, __func__, x, ORDERED) || !check_counting(s, x, weights, bins, 1, flags))
    return NULL;
  USE_DEFAULT_FLOATS;
  if (!(low < high && isfinite(high - low)))
    return refuse(s, "bins from %g to %g must ascend, and span a finite range", low, high), NULL;
  if (!(s = begin_parts(s)))
    return NULL;
  return as_snapshot(
      end_parts(s, count_positions(s, find_bins(s, x, low, high, bins), weights, bins, flags)));
}
