/* Custom maps and generators. */
#include "base/dtype.h"
#include "kernels/custom/axes.h"
#include "kernels/custom/launch.h"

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

bool launch_custom_map(stream *s, const ot_custom_op *op, const view *tensors, failure *error) {
  index_group g = {0};
  for (int axis = tensors->layout.rank; axis--;) {
    int64_t strides[GROUP_TENSORS] = {0};
    for (int t = 0; t <= op->operands; t++)
      strides[t] = tensors[t].layout.strides[axis] * dtype_size(tensors[t].dtype);
    add_group_axis(&g, tensors->layout.dims[axis], strides);
  }
  order_group(&g, 0);
  seal_group(&g);
  ot_custom_plan plan = {0};
  plan_runs(tensors, 1 + op->operands, &g, &plan);
  int64_t blocks = ceil_div(plan.kept.count, (int64_t)OT_CUSTOM_SPACING * OT_CUSTOM_RUNS);
  return stream_launch_custom(s, op, blocks * OT_CUSTOM_SPACING, &plan, sizeof plan, error);
}

bool launch_custom_generator(stream *s, const ot_custom_op *op, const void *parameters,
                             const view *destination, failure *error) {
  size_t bytes = sizeof(ot_custom_plan) + (size_t)op->extra_bytes;
  ot_custom_plan *plan = calloc(1, bytes);
  if (!plan)
    return fail_host_memory(error);
  memcpy(plan + 1, parameters, (size_t)op->extra_bytes);
  const layout *l = &destination->layout;
  index_group g = {.rank = max_i64(l->rank, 1), .axes[0].size.value = 1};
  for (int axis = 0; axis < l->rank; axis++)
    g.axes[l->rank - 1 - axis] = (group_axis){{.value = (uint64_t)l->dims[axis]},
                                              {l->strides[axis] * dtype_size(destination->dtype)}};
  plan_runs(destination, 1, &g, plan);
  bool done = stream_launch_custom(s, op, plan->kept.count, plan, bytes, error);
  free(plan);
  return done;
}
