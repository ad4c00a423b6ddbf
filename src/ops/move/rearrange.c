/* tile, pad, inflate and roll: each is a few strided copies of one tensor. */
#include "ops/move/rearrange.h"
#include "core/checks.h"
#include "core/node.h"
#include "line_tuning.h"
#include "ops/create/scalar.h"
#include "ops/move/copy.h"
#include "ops/move/tiled.h"
#include "ops/view/views.h"

#include <omptensor/move.h>

/* The parameters of pad and roll: how far each axis of the input moves up. */
typedef struct {
  int64_t by[OT_MAX_RANK];
} displacement;

static void narrow(view *v, int axis, int64_t start, int64_t length) {
  v->layout.offset += start * v->layout.strides[axis];
  v->layout.dims[axis] = length;
}

/* The first of the inner axes whose rows are so short that cutting them up would waste sectors. */
static int first_short_axis(const view *v) {
  int axis = v->layout.rank;
  int64_t bytes = dtype_size(v->dtype);
  if (element_count(&v->layout) * bytes < MIN_TILED_BYTES)
    return axis;
  while (axis && (bytes *= v->layout.dims[axis - 1]) <= MAX_TILED_ROW)
    axis--;
  return axis;
}

/* False if the batch is to take this part itself. */
static bool add_in_tiles(copy_batch *batch, const view *from, const view *to,
                         const axis_change *changes, const char *filler) {
  tiled_outcome outcome =
      batch->failed ? TILED_FAILED
                    : move_view_in_tiles(batch->stream, from, to, changes, filler, batch->error);
  batch->failed = outcome == TILED_FAILED;
  return outcome != TILED_DECLINED;
}

static bool run_tile(const node *n, const view *destination, failure *error) {
  view from = view_of(n->inputs[0]), first = *destination;
  int rank = first.layout.rank;
  while (from.layout.rank < rank)
    insert_axis(&from.layout, 0, 1, 0);
  for (int axis = 0; axis < rank; axis++)
    first.layout.dims[axis] = from.layout.dims[axis];
  box b;
  box_between(&from, &first, &b);
  for (int axis = 0; axis < rank; axis++)
    b.axes[b.rank++] = (box_axis){destination->layout.dims[axis] / b.axes[axis].size, 0,
                                  b.axes[axis].to_stride * b.axes[axis].size};
  return copy_box(&n->queue->stream, &b, error);
}

ot_tensor *ot_tile(ot_scope *s, ot_tensor *x, const int64_t *repetitions, int64_t count) {
  static const node_kind kind = {.run = run_tile};
  if (!begin_call_on(s, __func__, x) || !check_list(s, repetitions, count, "repetitions") ||
      !check_rank(s, count))
    return NULL;
  layout shape = x->layout;
  while (shape.rank < count)
    insert_axis(&shape, 0, 1, 0);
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
  for (int axis = 0, first_short = first_short_axis(destination); axis < x.layout.rank; axis++) {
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
  static const node_kind kind = {.run = run_pad};
  layout shape = x->layout;
  displacement before = {0};
  if (!value || !read_widths(s, widths, &shape, &before) ||
      !(value = adapt_scalar(s, value, x->dtype)))
    return NULL;
  if (value->dtype != x->dtype || value->layout.rank) {
    refuse(s, "the value must be %s of rank 0, but is %s %s", ot_dtype_name(x->dtype),
           ot_dtype_name(value->dtype), format_dims(&value->layout).text);
    return NULL;
  }
  return new_result(s, &(node_request){&kind, OT_TENSORS(x, value), &before, sizeof before},
                    x->dtype, &shape);
}

ot_tensor *ot_pad(ot_scope *s, ot_tensor *x, const int64_t *widths, int64_t count,
                  ot_tensor *value) {
  if (!begin_call_on(s, __func__, x) || !check_operand(s, value, "the value") ||
      !check_list(s, widths, count, "widths"))
    return NULL;
  int rank = x->layout.rank;
  if (count == 2 * (int64_t)rank)
    return pad_tensor(s, x, widths, value);
  refuse(s, "rank %d needs %d widths, not %lld", rank, 2 * rank, (long long)count);
  return NULL;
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

/* Each rolled axis cuts every part in two. */
static void add_rolled(copy_batch *batch, const view *from, const view *to,
                       const displacement *shift, int axis) {
  while (axis < from->layout.rank && !shift->by[axis])
    axis++;
  if (axis == from->layout.rank) {
    add_views(batch, from, to);
    return;
  }
  if (axis >= first_short_axis(to)) {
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
  static const node_kind kind = {.run = run_roll};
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
