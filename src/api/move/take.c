/* take and take_along_axis. */
#include "api/move/take.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"
#include "graph/index_node.h"
#include "schedule/add_node.h"

#include <omptensor/move.h>
#include <string.h>

static bool run_take(const node *n, const view *destination, failure *error) {
  const take_parameters *p = n->parameters;
  view x = view_of(n->inputs[SOURCE]), indices = view_of(n->inputs[INDICES]);
  if (!reserve_error_words(n->queue, 1, error))
    return false;
  gather_work w = {{x, indices, *destination},
                   p->kind.dim,
                   x.layout.strides[p->kind.axis],
                   defer_error(n->queue, &p->kind, &n->outputs[0]->deferred)};
  for (int tensor = SOURCE; tensor <= INDICES; tensor++)
    memcpy(w.tensors[tensor].layout.strides, p->strides[tensor], sizeof *p->strides);
  return launch_gather(&n->queue->stream, &w, error);
}

static bool begin_take(ot_scope *s, const char *function, const ot_tensor *x,
                       const ot_tensor *indices, int64_t axis, take_parameters *p) {
  *p = (take_parameters){.kind.op = function};
  if (!begin_call_on(s, function, x) || !check_operand(s, indices, "indices") ||
      !read_axis(s, axis, x->layout.rank, &p->kind.axis))
    return false;
  p->kind.dim = x->layout.dims[p->kind.axis];
  p->kind.is_signed = is_signed(indices->dtype);
  return check_integers(s, indices, "the indices");
}

static ot_tensor *new_take(ot_scope *s, ot_tensor *x, ot_tensor *indices, const take_parameters *p,
                           const layout *shape) {
  static const node_kind kind = {.run = run_take, .index_op = TAKE};
  if (!check_shape(s, shape))
    return NULL;
  if (!p->kind.dim && element_count(shape)) {
    refuse(s, "axis %d of shape %s is empty, so every index is outside it", p->kind.axis,
           format_dims(&x->layout).text);
    return NULL;
  }
  return new_result(s, &(node_request){&kind, OT_TENSORS(x, indices), p, sizeof *p}, x->dtype,
                    shape);
}

/* It takes from the axis's own positions, counted from 1. */
ot_tensor *check_positions(ot_scope *s, ot_tensor *indices, int axis, int64_t dim,
                           bool counts_back) {
  take_parameters p = {.kind = {.op = s->error.context,
                                .dim = dim,
                                .axis = axis,
                                .is_signed = is_signed(indices->dtype)},
                       .zeroes_bad = true};
  layout line = {.rank = axis + 1, .offset = 1};
  for (int i = 0; i <= axis; i++)
    line.dims[i] = i < axis ? 1 : dim;
  line.strides[axis] = 1;
  ot_tensor *positions = new_positions(s, &(layout){.rank = 1, .dims = {dim + 1}});
  if (!positions || !(positions = new_view(s, positions, &line)) ||
      (!counts_back && !(indices = new_cast(s, indices, OT_U64))))
    return NULL;
  memcpy(p.strides[INDICES], indices->layout.strides,
         (size_t)indices->layout.rank * sizeof(int64_t));
  ot_tensor *taken = new_take(s, positions, indices, &p, &indices->layout);
  return new_cast(s, APPLY(s, OP_SUBTRACT, taken, integer_constant(s, 1, OT_I64)),
                  position_dtype(dim));
}

bool find_taken_shape(ot_scope *s, const ot_tensor *x, const ot_tensor *indices, int axis,
                      layout *shape) {
  *shape = x->layout;
  if (!check_rank(s, shape->rank - 1 + indices->layout.rank))
    return false;
  remove_axis(shape, axis);
  for (int i = 0; i < indices->layout.rank; i++)
    insert_axis(shape, axis + i, indices->layout.dims[i], 0);
  return true;
}

ot_tensor *ot_take(ot_scope *s, ot_tensor *x, ot_tensor *indices, int64_t axis) {
  take_parameters p;
  layout shape;
  if (!begin_take(s, __func__, x, indices, axis, &p) ||
      !find_taken_shape(s, x, indices, p.kind.axis, &shape))
    return NULL;
  for (int i = 0; i < indices->layout.rank; i++)
    p.strides[INDICES][p.kind.axis + i] = indices->layout.strides[i];
  for (int i = 0; i < shape.rank; i++)
    p.strides[SOURCE][i] = shape.strides[i];
  return new_take(s, x, indices, &p, &shape);
}

ot_tensor *ot_take_along_axis(ot_scope *s, ot_tensor *x, ot_tensor *indices, int64_t axis) {
  take_parameters p;
  if (!begin_take(s, __func__, x, indices, axis, &p))
    return NULL;
  layout source = x->layout, shape = indices->layout, stretched[2];
  source.dims[p.kind.axis] = 1;
  source.strides[p.kind.axis] = 0;
  for (int i = 0; i < shape.rank && shape.rank == source.rank; i++)
    shape.dims[i] = shape.dims[i] == 1 ? source.dims[i] : shape.dims[i];
  if (shape.rank != source.rank || !broadcast_layout(&source, &shape, &stretched[SOURCE])) {
    refuse(s, "indices of shape %s do not fit shape %s on the axes other than %d",
           format_dims(&indices->layout).text, format_dims(&x->layout).text, p.kind.axis);
    return NULL;
  }
  broadcast_layout(&indices->layout, &shape, &stretched[INDICES]);
  for (int i = 0; i < shape.rank; i++)
    for (int tensor = SOURCE; tensor <= INDICES; tensor++)
      p.strides[tensor][i] = stretched[tensor].strides[i];
  return new_take(s, x, indices, &p, &shape);
}
