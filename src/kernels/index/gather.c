#include "kernels/index/gather.h"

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

bool launch_gather(stream *s, const gather_work *w, failure *error) {
  const view *taken = &w->tensors[TAKEN];
  gather_plan plan = {.bad_index = w->bad_index,
                      .dim = (uint64_t)w->dim,
                      .stride = w->stride * dtype_size(taken->dtype),
                      .unit = dtype_size(taken->dtype),
                      .index_dtype = w->tensors[INDICES].dtype};
  for (int t = 0; t < GATHER_TENSORS; t++)
    plan.addresses[t] = (uintptr_t)first_element(&w->tensors[t]);
  for (int axis = taken->layout.rank; axis--;) {
    int64_t strides[GROUP_TENSORS] = {0};
    for (int t = 0; t < GATHER_TENSORS; t++)
      strides[t] = w->tensors[t].layout.strides[axis] * dtype_size(w->tensors[t].dtype);
    add_group_axis(&plan.items, taken->layout.dims[axis], strides);
  }
  order_group(&plan.items, TAKEN);
  merge_group(&plan.items, UINT32_MAX);
  widen_items(&plan);
  seal_group(&plan.items);
  return stream_launch(s, &gather_kernel, ceil_div(plan.items.count, GATHER_TILE_ITEMS), &plan,
                       sizeof plan, NULL, error);
}
