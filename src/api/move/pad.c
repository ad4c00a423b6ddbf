/* pad and inflate, which put a filler around or between the elements. */
#include "api/move/pad.h"
#include "api/checks.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"
#include "graph/index_node.h"
#include "kernels/copy/displace.h"
#include "schedule/add_node.h"

#include <omptensor/move.h>

static void add_border(copy_batch *batch, const view *value, view border, int axis, int64_t start,
                       int64_t length) {
  narrow(&border, axis, start, length);
  view filler = *value;
  broadcast_layout(&value->layout, &border.layout, &filler.layout);
  add_views(batch, &filler, &border);
}

/* Pads the axes from `first` on, which `inside` still has whole. */
static bool pad_in_tiles(copy_batch *batch, const view *x, const view *value, view inside,
                         const displacement *before, int first) {
  axis_change changes[OT_MAX_RANK] = {0};
  bool pads = false;
  for (int axis = first; axis < x->layout.rank; axis++) {
    int64_t more = inside.layout.dims[axis] - x->layout.dims[axis];
    changes[axis] = (axis_change){.margins = {before->by[axis], more - before->by[axis]}};
    narrow(&inside, axis, before->by[axis], x->layout.dims[axis]);
    pads |= more > 0;
  }
  return pads && element_count(&x->layout) &&
         add_in_tiles(batch, x, &inside, changes, first_element(value));
}

static bool run_pad(const node *n, const view *destination, failure *error) {
  const displacement *before = n->parameters;
  view x = view_of(n->inputs[0]), value = view_of(n->inputs[1]), inside = *destination;
  copy_batch batch = {.stream = &n->queue->stream, .error = error};
  for (int axis = 0, first_short = first_short_axis(&batch, destination); axis < x.layout.rank;
       axis++) {
    if (axis == first_short && pad_in_tiles(&batch, &x, &value, inside, before, axis))
      return finish_batch(&batch);
    int64_t end = before->by[axis] + x.layout.dims[axis];
    add_border(&batch, &value, inside, axis, 0, before->by[axis]);
    add_border(&batch, &value, inside, axis, end, inside.layout.dims[axis] - end);
    narrow(&inside, axis, before->by[axis], x.layout.dims[axis]);
  }
  add_views(&batch, &x, &inside);
  return finish_batch(&batch);
}

static bool read_widths(ot_scope *s, const int64_t *widths, layout *shape, displacement *before) {
  for (int i = 0; i < 2 * shape->rank; i++) {
    if (widths[i] < 0 || __builtin_add_overflow(shape->dims[i / 2], widths[i], &shape->dims[i / 2]))
      return refuse(s, "width %d is %lld, which is %s", i, (long long)widths[i],
                    widths[i] < 0 ? "negative" : "too large");
    if (i % 2 == 0)
      before->by[i / 2] = widths[i];
  }
  return check_shape(s, shape);
}

ot_tensor *pad_tensor(ot_scope *s, ot_tensor *x, const int64_t *widths, ot_tensor *value) {
  static const node_kind kind = {.run = run_pad, .index_op = PAD};
  layout shape = x->layout;
  displacement before = {0};
  if (!value || !read_widths(s, widths, &shape, &before) ||
      !(value = adapt_scalar(s, value, x->dtype)))
    return NULL;
  if (value->dtype != x->dtype || value->layout.rank) {
    refuse(s, "the value must be %s of rank 0, but is %s %s", dtype_name(x->dtype),
           dtype_name(value->dtype), format_dims(&value->layout).text);
    return NULL;
  }
  return new_result(s, &(node_request){&kind, OT_TENSORS(x, value), &before, sizeof before},
                    x->dtype, &shape);
}

static bool check_width_count(ot_scope *s, const ot_tensor *x, const int64_t *widths,
                              int64_t count) {
  int rank = x->layout.rank;
  return check_list(s, widths, count, "widths") &&
         (count == 2 * (int64_t)rank ||
          refuse(s, "rank %d needs %d widths, not %lld", rank, 2 * rank, (long long)count));
}

ot_tensor *ot_pad(ot_scope *s, ot_tensor *x, const int64_t *widths, int64_t count,
                  ot_tensor *value) {
  if (!begin_call_on(s, __func__, x) || !check_operand(s, value, "the value") ||
      !check_width_count(s, x, widths, count))
    return NULL;
  return pad_tensor(s, x, widths, value);
}

/* A node for each axis, which only a formula runs. */
ot_tensor *ot_pad_with(ot_scope *s, ot_tensor *x, const int64_t *widths, int64_t count,
                       ot_pad_mode mode) {
  static const node_kind kind = {.index_op = EXTEND};
  if (!begin_call_on(s, __func__, x) || !check_width_count(s, x, widths, count))
    return NULL;
  layout padded = x->layout, shape = x->layout;
  displacement before;
  if (!read_widths(s, widths, &padded, &before))
    return NULL;
  if (mode < OT_PAD_EDGE || mode > OT_PAD_WRAP)
    return refuse(s, "%d is not a mode", mode), NULL;
  if (same_dims(&padded, &shape))
    return new_cast(s, x, x->dtype);
  for (int axis = 0; axis < shape.rank && x; axis++) {
    if (padded.dims[axis] == shape.dims[axis])
      continue;
    if (!shape.dims[axis])
      return refuse(s, "axis %d is empty, so it has nothing to pad with", axis), NULL;
    shape.dims[axis] = padded.dims[axis];
    extension e = {axis, before.by[axis], mode};
    x = new_result(s, &(node_request){&kind, &x, 1, &e, sizeof e}, x->dtype, &shape);
  }
  return x;
}

static bool run_inflate(const node *n, const view *destination, failure *error) {
  const int64_t *strides = n->parameters;
  view x = view_of(n->inputs[0]), zeros = view_of(n->inputs[1]), spread = *destination;
  broadcast_layout(&n->inputs[1]->layout, &destination->layout, &zeros.layout);
  for (int axis = 0; axis < x.layout.rank; axis++) {
    spread.layout.dims[axis] = x.layout.dims[axis];
    spread.layout.strides[axis] *= x.layout.dims[axis] > 1 ? strides[axis] : 1;
  }
  return copy_view(&n->queue->stream, &zeros, destination, error) &&
         copy_view(&n->queue->stream, &x, &spread, error);
}

static bool read_inflation(ot_scope *s, const int64_t *strides, int64_t count, layout *shape) {
  if (!check_list(s, strides, count, "strides"))
    return false;
  if (count != shape->rank)
    return refuse(s, "%lld strides were given for rank %d", (long long)count, shape->rank);
  for (int axis = 0; axis < count; axis++) {
    int64_t *dim = &shape->dims[axis];
    if (strides[axis] < 1 || (*dim > 1 && strides[axis] > MAX_ELEMENTS / (*dim - 1)))
      return refuse(s, "stride %d is %lld, which is %s", axis, (long long)strides[axis],
                    strides[axis] < 1 ? "below 1" : "too large");
    *dim = *dim ? (*dim - 1) * strides[axis] + 1 : 0;
  }
  return check_shape(s, shape);
}

ot_tensor *ot_inflate(ot_scope *s, ot_tensor *x, const int64_t *strides, int64_t count) {
  static const node_kind kind = {.run = run_inflate};
  if (!begin_call_on(s, __func__, x))
    return NULL;
  layout shape = x->layout;
  ot_tensor *zero =
      read_inflation(s, strides, count, &shape) ? real_constant(s, 0, x->dtype) : NULL;
  node_request request = {&kind, OT_TENSORS(x, zero), strides, (size_t)count * sizeof *strides};
  return zero ? new_result(s, &request, x->dtype, &shape) : NULL;
}
