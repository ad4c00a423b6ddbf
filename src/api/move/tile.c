/* ot_tile. */
#include "api/checks.h"
#include "kernels/copy/copy.h"
#include "schedule/add_node.h"

#include <omptensor/move.h>

static bool run_tile(const node *n, const view *destination, failure *error) {
  view from = view_of(n->inputs[0]), first = *destination;
  int rank = first.layout.rank;
  raise_rank(&from.layout, rank);
  for (int axis = 0; axis < rank; axis++)
    first.layout.dims[axis] = from.layout.dims[axis];
  strided_copy c;
  copy_between(&from, &first, &c);
  for (int axis = 0; axis < rank; axis++)
    c.axes[c.rank++] = (copy_axis){destination->layout.dims[axis] / c.axes[axis].size, 0,
                                   c.axes[axis].to_stride * c.axes[axis].size};
  return launch_copy(&n->queue->stream, &c, error);
}

ot_tensor *ot_tile(ot_scope *s, ot_tensor *x, const int64_t *repetitions, int64_t count) {
  static const node_kind kind = {.run = run_tile, .index_op = TILE};
  if (!begin_call_on(s, __func__, x) || !check_list(s, repetitions, count, "repetitions") ||
      !check_rank(s, count))
    return NULL;
  layout shape = x->layout;
  raise_rank(&shape, (int)count);
  for (int64_t i = 0; i < count; i++) {
    int64_t *dim = &shape.dims[shape.rank - count + i];
    if (repetitions[i] < 0 || __builtin_mul_overflow(*dim, repetitions[i], dim)) {
      refuse(s, "repetition %lld is %lld, which is %s", (long long)i, (long long)repetitions[i],
             repetitions[i] < 0 ? "negative" : "too many");
      return NULL;
    }
  }
  if (!check_shape(s, &shape))
    return NULL;
  return new_result(s, &(node_request){&kind, &x, 1, NULL, 0}, x->dtype, &shape);
}
