/* The public calls that keep their operand's shape, and work along one axis of it. */
#include "api/checks.h"
#include "api/elementwise/apply.h"
#include "api/reduce/reducer.h"

#include <omptensor/reduce.h>

static ot_tensor *scan(ot_scope *s, const char *function, reducer_kind kind, ot_tensor *x,
                       int64_t axis, uint32_t flags) {
  int along;
  if (!begin_call_on(s, function, x) || !read_axis(s, axis, x->layout.rank, &along) ||
      !check_flags(s, flags, OT_EXCLUSIVE | OT_REVERSE))
    return NULL;
  return new_reduction(
      s, &(reduce_op){SCAN, flags, 1U << along, make_reducer(kind, AS_IS, x->dtype, false)}, x,
      &x->layout);
}

ot_tensor *ot_cumulative_sum(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags) {
  return scan(s, __func__, SUM, x, axis, flags);
}

ot_tensor *ot_cumulative_prod(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags) {
  return scan(s, __func__, PRODUCT, x, axis, flags);
}

static ot_tensor *softmax(ot_scope *s, const char *function, ot_tensor *x, int64_t axis,
                          uint32_t finalize) {
  int along;
  if (!begin_unary(s, function, x, FLOATS) || !read_axis(s, axis, x->layout.rank, &along))
    return NULL;
  reduce_op op = {SOFTMAX, 0, 1U << along, make_reducer(ONLINE_SOFTMAX, AS_IS, x->dtype, false)};
  op.reducer.finalize = finalize;
  return new_reduction(s, &op, x, &x->layout);
}

ot_tensor *ot_softmax(ot_scope *s, ot_tensor *x, int64_t axis) {
  return softmax(s, __func__, x, axis, 0);
}

ot_tensor *ot_log_softmax(ot_scope *s, ot_tensor *x, int64_t axis) {
  return softmax(s, __func__, x, axis, TAKES_LOG);
}
