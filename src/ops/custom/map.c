/* Custom maps and generators. */
#include "core/node.h"
#include "ops/custom/plan.h"

#include <stdlib.h>
#include <string.h>

/* `tensors` are the result and then the inputs, and `g` has their strides. */
static void plan_runs(const view *tensors, int64_t count, const index_group *g,
                      ot_custom_plan *plan) {
  uint32_t sizes = 0;
  for (int t = 0; t < count; t++)
    sizes |= dtype_size(tensors[t].dtype);
  uint32_t length = OT_CUSTOM_RUN_BYTES >> (31 - __builtin_clz(sizes));
  plan->line_length = g->axes[0].size.value;
  describe_axes(g, length, &plan->kept);
  for (int t = 0; t < count; t++) {
    uint32_t size = dtype_size(tensors[t].dtype);
    plan->addresses[t] = (uintptr_t)first_element(&tensors[t]);
    plan->steps[t] = g->axes[0].strides[t];
    if (has_whole_runs(g, t, plan->addresses[t], size, (uint64_t)size * length))
      plan->whole_runs |= 1U << t;
    else if (t && !plan->steps[t] && g->rank == 1)
      plan->constants |= 1U << t;
  }
}

static bool run_map(const node *n, const view *destination, failure *error) {
  view tensors[OT_CUSTOM_TENSORS] = {*destination};
  for (int i = 0; i < n->input_count; i++) {
    tensors[1 + i] = view_of(n->inputs[i]);
    broadcast_layout(&n->inputs[i]->layout, &n->layout, &tensors[1 + i].layout);
  }
  index_group g = {0};
  for (int axis = n->layout.rank; axis--;) {
    int64_t strides[GROUP_TENSORS] = {0};
    for (int t = 0; t <= n->input_count; t++)
      strides[t] = tensors[t].layout.strides[axis] * dtype_size(tensors[t].dtype);
    add_group_axis(&g, n->layout.dims[axis], strides);
  }
  order_group(&g, 0);
  seal_group(&g);
  ot_custom_plan plan = {0};
  plan_runs(tensors, 1 + n->input_count, &g, &plan);
  int64_t blocks = ceil_div(plan.kept.count, (int64_t)OT_CUSTOM_SPACING * OT_CUSTOM_RUNS);
  return stream_launch_custom(&n->queue->stream, n->parameters, blocks * OT_CUSTOM_SPACING, &plan,
                              sizeof plan, error);
}

ot_tensor *ot_custom_map(ot_scope *s, const ot_custom_op *op, ot_tensor *const *tensors,
                         int64_t count) {
  static const node_kind kind = {.run = run_map};
  if (!begin_custom(s, __func__, op, count) || !check_operands(s, tensors, count))
    return NULL;
  if (count != op->operands) {
    refuse(s, "it takes %d tensors, not %lld", op->operands, (long long)count);
    return NULL;
  }
  ot_tensor *inputs[OT_CUSTOM_TENSORS];
  layout shape = {0};
  for (int i = 0; i < count; i++)
    if (!(inputs[i] = custom_operand(s, op, tensors[i], i)) ||
        !broadcast_with(s, &shape, &inputs[i]->layout))
      return NULL;
  return new_result(s, &(node_request){&kind, inputs, count, op, sizeof *op}, op->dtypes[0],
                    &shape);
}

/* The node's parameters are the op, and then the user's. */
static bool run_generator(const node *n, const view *destination, failure *error) {
  const ot_custom_op *op = n->parameters;
  size_t bytes = sizeof(ot_custom_plan) + (size_t)op->extra_bytes;
  ot_custom_plan *plan = calloc(1, bytes);
  if (!plan)
    return fail_host_memory(error);
  memcpy(plan + 1, op + 1, (size_t)op->extra_bytes);
  const layout *l = &destination->layout;
  index_group g = {.rank = max_i64(l->rank, 1), .axes[0].size.value = 1};
  for (int axis = 0; axis < l->rank; axis++)
    g.axes[l->rank - 1 - axis] =
        (group_axis){{.value = (uint64_t)l->dims[axis]}, {l->strides[axis] * dtype_size(n->dtype)}};
  plan_runs(destination, 1, &g, plan);
  bool done = stream_launch_custom(&n->queue->stream, op, plan->kept.count, plan, bytes, error);
  free(plan);
  return done;
}

ot_tensor *ot_custom_generate(ot_scope *s, const ot_custom_op *op, const int64_t *dims,
                              int64_t rank, const void *parameters) {
  static const node_kind kind = {.run = run_generator};
  layout shape;
  if (!begin_custom(s, __func__, op, 0) || !read_shape(s, dims, rank, &shape))
    return NULL;
  if (rank != op->operands) {
    refuse(s, "shape %s was asked for, but the function takes %d indices", format_dims(&shape).text,
           op->operands);
    return NULL;
  }
  size_t bytes = sizeof *op + (size_t)op->extra_bytes;
  ot_custom_op *copy = calloc(1, bytes);
  if (!copy) {
    fail_host_memory(&s->error);
    return NULL;
  }
  *copy = *op;
  if (parameters)
    memcpy(copy + 1, parameters, (size_t)op->extra_bytes);
  ot_tensor *result =
      new_result(s, &(node_request){&kind, NULL, 0, copy, bytes}, op->dtypes[0], &shape);
  free(copy);
  return result;
}
