#include "api/checks.h"
#include "api/views.h"
#include "kernels/copy/displace.h"
#include "schedule/add_node.h"

#include <omptensor/move.h>

/* Each rolled axis cuts every part in two. */
static void add_rolled(copy_batch *batch, const view *from, const view *to,
                       const displacement *shift, int axis) {
  while (axis < from->layout.rank && !shift->by[axis])
    axis++;
  if (axis == from->layout.rank) {
    add_views(batch, from, to);
    return;
  }
  if (axis >= first_short_axis(batch, to)) {
    axis_change changes[OT_MAX_RANK] = {0};
    for (int inner = axis; inner < from->layout.rank; inner++)
      changes[inner].shift = shift->by[inner];
    if (add_in_tiles(batch, from, to, changes, NULL))
      return;
  }
  int64_t wrapped = shift->by[axis], kept = from->layout.dims[axis] - wrapped;
  for (int wraps = 0; wraps < 2; wraps++) {
    view part = *from, place = *to;
    narrow(&part, axis, wraps ? kept : 0, wraps ? wrapped : kept);
    narrow(&place, axis, wraps ? 0 : wrapped, wraps ? wrapped : kept);
    add_rolled(batch, &part, &place, shift, axis + 1);
  }
}

static bool run_roll(const node *n, const view *destination, failure *error) {
  view x = view_of(n->inputs[0]);
  copy_batch batch = {.stream = &n->queue->stream, .error = error};
  add_rolled(&batch, &x, destination, n->parameters, 0);
  return finish_batch(&batch);
}

static ot_tensor *roll(ot_scope *s, ot_tensor *x, const int64_t *amounts, int64_t amount_count,
                       const int64_t *axes, int64_t axis_count) {
  static const node_kind kind = {.run = run_roll, .index_op = ROLL};
  if (!x || !check_list(s, axes, axis_count, "axes"))
    return NULL;
  if (amount_count != axis_count && amount_count != 1) {
    refuse(s, "%lld shifts do not fit %lld axes", (long long)amount_count, (long long)axis_count);
    return NULL;
  }
  displacement total = {0};
  for (int64_t i = 0; i < axis_count; i++) {
    int axis;
    if (!read_axis(s, axes[i], x->layout.rank, &axis))
      return NULL;
    int64_t dim = x->layout.dims[axis];
    if (dim)
      total.by[axis] = (total.by[axis] + amounts[amount_count > 1 ? i : 0] % dim + dim) % dim;
  }
  return new_result(s, &(node_request){&kind, &x, 1, &total, sizeof total}, x->dtype, &x->layout);
}

ot_tensor *ot_roll(ot_scope *s, ot_tensor *x, const int64_t *shifts, int64_t shift_count,
                   const int64_t *axes, int64_t axis_count) {
  if (!begin_call_on(s, __func__, x) || !check_list(s, shifts, shift_count, "shifts"))
    return NULL;
  if (axes || axis_count != -1)
    return roll(s, x, shifts, shift_count, axes, axis_count);
  layout flat = {.rank = 1, .dims = {element_count(&x->layout)}};
  ot_tensor *rolled = roll(s, reshape_tensor(s, x, &flat), shifts, shift_count, OT_LIST(0));
  return rolled ? reshape_tensor(s, rolled, &x->layout) : NULL;
}
