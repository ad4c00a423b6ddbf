/* median and quantile, from a sort of each line. */
#include "api/composite.h"
#include "cpu/float_mode.h"

#include <math.h>

/* A matrix with a line in each row. */
static ot_tensor *as_lines(ot_scope *s, ot_tensor *x, uint32_t axes) {
  int64_t order[OT_MAX_RANK], counts[2] = {1, 1}, rank = 0;
  for (uint32_t is_reduced = 0; is_reduced < 2; is_reduced++)
    for (int axis = 0; axis < x->layout.rank; axis++)
      if ((axes >> axis & 1) == is_reduced) {
        order[rank++] = axis;
        counts[is_reduced] *= x->layout.dims[axis];
      }
  return ot_reshape(s, ot_permute_dims(s, x, order, rank), counts, 2);
}

/* Gives a row for each line, and a column for each fraction. */
static ot_tensor *interpolate(ot_scope *s, ot_tensor *lines, ot_tensor *fractions) {
  int64_t n = ot_dim(lines, 1);
  if (n <= 0)
    return ot_full(s, NAN, ot_dtype_of(lines), OT_LIST(ot_dim(lines, 0), ot_size(fractions)));
  ot_tensor *sorted = ot_sort(s, lines, 1, 0),
            *place = ot_multiply(s, fractions, INTEGER(s, n - 1));
  ot_tensor *below = ot_floor(s, place), *share = ot_subtract(s, place, below);
  ot_tensor *low = ot_cast(s, ot_take(s, sorted, ot_cast(s, below, OT_I64), 1), OT_F64),
            *high =
                ot_cast(s, ot_take(s, sorted, ot_cast(s, ot_ceil(s, place), OT_I64), 1), OT_F64);
  ot_tensor *mixed = ot_add(s, ot_multiply(s, low, ot_subtract(s, INTEGER(s, 1), share)),
                            ot_multiply(s, high, share));
  ot_tensor *found = ot_cast(
      s, ot_where(s, ot_equal(s, low, high), low, ot_clip(s, mixed, low, high)), lines->dtype);
  ot_tensor *last = ot_slice(s, sorted, 1, n - 1, n, 1);
  return ot_where(s, ot_isnan(s, last), last, found);
}

static ot_tensor *quantiles(ot_scope *s, ot_tensor *x, const double *fractions,
                            int64_t fraction_count, const int64_t *axes, int64_t count,
                            uint32_t flags, bool has_first_axis) {
  uint32_t mask;
  if (!check_flags(s, flags, OT_KEEP_DIMS) || !read_axes(s, axes, count, x->layout.rank, &mask))
    return NULL;
  layout shape = reduced_layout(&x->layout, mask, flags & OT_KEEP_DIMS);
  if (!check_rank(s, shape.rank + has_first_axis) || !(s = begin_parts(s)))
    return NULL;
  if (has_first_axis)
    insert_axis(&shape, 0, fraction_count, 0);
  ot_tensor *listed = fraction_count == 1 ? ot_full(s, *fractions, OT_F64, OT_LIST(1))
                                          : ot_from_host(s, fractions, OT_F64, &fraction_count, 1);
  ot_tensor *found = interpolate(s, as_lines(s, x, mask), listed);
  return as_snapshot(end_parts(s, with_dims(s, move_axis(s, found, 1, 0), &shape)));
}

ot_tensor *ot_median(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                     uint32_t flags) {
  return begin_unary(s, __func__, x, FLOATS)
             ? quantiles(s, x, &(double){0.5}, 1, axes, count, flags, false)
             : NULL;
}

ot_tensor *ot_quantile(ot_scope *s, ot_tensor *x, const double *fractions, int64_t fraction_count,
                       const int64_t *axes, int64_t count, uint32_t flags) {
  if (!begin_unary(s, __func__, x, FLOATS) ||
      !check_list(s, fractions, fraction_count, "fractions"))
    return NULL;
  USE_DEFAULT_FLOATS;
  for (int64_t i = 0; i < fraction_count; i++)
    if (!(fractions[i] >= 0 && fractions[i] <= 1))
      return refuse(s, "fraction %lld is %g, outside [0, 1]", (long long)i, fractions[i]), NULL;
  return quantiles(s, x, fractions, fraction_count, axes, count, flags, true);
}
