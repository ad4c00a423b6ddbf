/* arange and linspace: arithmetic on each element's position, which fuses like any other. */
#include "api/checks.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"
#include "cpu/float_mode.h"

#include <float.h>
#include <math.h>
#include <omptensor/create.h>

static ot_tensor *positions(ot_scope *s, int64_t count) {
  layout shape;
  if (!read_shape(s, &count, 1, &shape))
    return NULL;
  return new_positions(s, &shape);
}

/* A power of two that keeps the span of a range from overflowing, and its step from underflowing.
 */
static double scale_for(double start, double stop, double steps) {
  double span = fabs(stop - start);
  return isinf(span) ? 0.25 : span > 0 && span / steps < DBL_MIN ? 0x1p200 : 1;
}

/* `step` has been multiplied by the scale. */
static ot_tensor *evenly_spaced(ot_scope *s, ot_tensor *index, double start, double step,
                                double scale) {
  ot_tensor *offset =
      APPLY(s, OP_MULTIPLY, new_cast(s, index, OT_F64), real_constant(s, step, OT_F64));
  ot_tensor *values = APPLY(s, OP_ADD, offset, real_constant(s, start * scale, OT_F64));
  return scale == 1 ? values : APPLY(s, OP_MULTIPLY, values, real_constant(s, 1 / scale, OT_F64));
}

ot_tensor *ot_arange(ot_scope *s, double start, double stop, double step, ot_dtype dtype) {
  if (!begin_call(s, __func__) || !check_dtype(s, dtype))
    return NULL;
  USE_DEFAULT_FLOATS;
  double scale = fmin(scale_for(start, stop, 1), 1);
  double count = ceil((stop * scale - start * scale) / (step * scale));
  /* The quotient may underflow. */
  if (count == 0 && (step > 0 ? start < stop : start > stop))
    count = 1;
  if (!isfinite(count) || !isfinite(step) || count > (double)MAX_ELEMENTS) {
    refuse(s, "steps of %g from %g to %g cannot be counted", step, start, stop);
    return NULL;
  }
  return new_cast(
      s, evenly_spaced(s, positions(s, count > 0 ? (int64_t)count : 0), start, step * scale, scale),
      dtype);
}

ot_tensor *ot_arange_int(ot_scope *s, int64_t start, int64_t stop, int64_t step, ot_dtype dtype) {
  if (!begin_call(s, __func__) || !check_dtype(s, dtype))
    return NULL;
  uint64_t first = (uint64_t)start, stride = (uint64_t)step, count = 0;
  if (step > 0 && stop > start)
    count = ((uint64_t)stop - first - 1) / stride + 1;
  else if (step < 0 && stop < start)
    count = (first - (uint64_t)stop - 1) / -stride + 1;
  if (!step || count > MAX_ELEMENTS) {
    refuse(s, "steps of %lld from %lld to %lld cannot be counted", (long long)step,
           (long long)start, (long long)stop);
    return NULL;
  }
  if (count && !(check_fits(s, start, dtype) &&
                 check_fits(s, (int64_t)(first + (count - 1) * stride), dtype)))
    return NULL;
  ot_tensor *offset =
      APPLY(s, OP_MULTIPLY, positions(s, (int64_t)count), integer_constant(s, stride, OT_I64));
  return new_cast(s, APPLY(s, OP_ADD, offset, integer_constant(s, first, OT_I64)), dtype);
}

ot_tensor *ot_linspace(ot_scope *s, double start, double stop, int64_t count, uint32_t flags,
                       ot_dtype dtype) {
  if (!begin_call(s, __func__) || !check_dtype(s, dtype) || !check_flags(s, flags, OT_EXCLUSIVE))
    return NULL;
  ot_tensor *index = positions(s, count);
  if (!index)
    return NULL;
  int64_t steps = flags & OT_EXCLUSIVE ? count : count - 1;
  USE_DEFAULT_FLOATS;
  double scale = steps > 0 ? scale_for(start, stop, (double)steps) : 1;
  ot_tensor *values = evenly_spaced(
      s, index, start, steps > 0 ? (stop * scale - start * scale) / (double)steps : 0, scale);
  if (steps > 0 && steps < count) {
    ot_tensor *is_last = APPLY(s, OP_EQUAL, index, integer_constant(s, (uint64_t)steps, OT_I64));
    values = APPLY(s, OP_WHERE, real_constant(s, stop, OT_F64), values, is_last);
  }
  return new_cast(s, values, dtype);
}
