/* take and take_along_axis. */
#include "core/checks.h"
#include "core/node.h"
#include "ops/move/gather_kernel.h"

#include <omptensor/move.h>

typedef struct {
  index_fault kind;
  int64_t strides[2][OT_MAX_RANK]; /* of the source and the indices, along the result's axes */
} take_parameters;

/* Moves a run that has one index in the widest units that its alignment allows. */
static void widen_items(gather_plan *plan) {
  index_group *g = &plan->items;
  group_axis *run = g->axes;
  if (!g->rank || run->strides[INDICES] || run->strides[SOURCE] != plan->unit ||
      run->strides[TAKEN] != plan->unit)
    return;
  uint64_t bytes = run->size.value * plan->unit;
  uint64_t bits = CHUNK_BYTES | bytes | plan->addresses[SOURCE] | plan->addresses[TAKEN] |
                  (uint64_t)plan->stride | stride_bits(g, SOURCE, 1) | stride_bits(g, TAKEN, 1);
  run->strides[SOURCE] = run->strides[TAKEN] = plan->unit = (uint32_t)(bits & -bits);
  run->size.value = bytes / plan->unit;
}

static bool run_take(const node *n, const view *destination, failure *error) {
  const take_parameters *p = n->parameters;
  view x = view_of(n->inputs[SOURCE]), indices = view_of(n->inputs[INDICES]);
  int64_t size = dtype_size(x.dtype);
  gather_plan plan = {.addresses = {(uintptr_t)first_element(&x),
                                    (uintptr_t)first_element(&indices),
                                    (uintptr_t)first_element(destination)},
                      .bad_index = raise_doubt(n->outputs[0], &p->kind, error),
                      .dim = (uint64_t)p->kind.dim,
                      .stride = x.layout.strides[p->kind.axis] * size,
                      .unit = (uint32_t)size,
                      .index_dtype = indices.dtype};
  for (int axis = n->layout.rank; axis--;)
    add_group_axis(&plan.items, n->layout.dims[axis],
                   (int64_t[GROUP_TENSORS]){p->strides[SOURCE][axis] * size,
                                            p->strides[INDICES][axis] * dtype_size(indices.dtype),
                                            destination->layout.strides[axis] * size});
  order_group(&plan.items, TAKEN);
  merge_group(&plan.items, UINT32_MAX);
  widen_items(&plan);
  seal_group(&plan.items);
  return plan.bad_index && stream_launch(&n->queue->stream, &gather_kernel,
                                         ceil_div(plan.items.count, GATHER_TILE_ITEMS), &plan,
                                         sizeof plan, NULL, error);
}

static bool begin_take(ot_scope *s, const char *function, const ot_tensor *x,
                       const ot_tensor *indices, int64_t axis, take_parameters *p) {
  *p = (take_parameters){.kind.op = function};
  if (!begin_call_on(s, function, x) || !check_operand(s, indices, "indices") ||
      !read_axis(s, axis, x->layout.rank, &p->kind.axis))
    return false;
  p->kind.dim = x->layout.dims[p->kind.axis];
  p->kind.is_signed = is_signed(indices->dtype);
  return is_integer(indices->dtype) ||
         refuse(s, "the indices are %s, but must be integers", ot_dtype_name(indices->dtype));
}

static ot_tensor *new_take(ot_scope *s, ot_tensor *x, ot_tensor *indices, const take_parameters *p,
                           const layout *shape) {
  static const node_kind kind = {.run = run_take};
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

ot_tensor *ot_take(ot_scope *s, ot_tensor *x, ot_tensor *indices, int64_t axis) {
  take_parameters p;
  if (!begin_take(s, __func__, x, indices, axis, &p) ||
      !check_rank(s, x->layout.rank - 1 + indices->layout.rank))
    return NULL;
  layout shape = x->layout;
  remove_axis(&shape, p.kind.axis);
  for (int i = 0; i < indices->layout.rank; i++) {
    insert_axis(&shape, p.kind.axis + i, indices->layout.dims[i], 0);
    p.strides[INDICES][p.kind.axis + i] = indices->layout.strides[i];
  }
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
