#include "base/index_group.h"
#include "base/axes.h"

#include <string.h>

void add_group_axis(index_group *g, int64_t size, const int64_t *strides) {
  if (size == 1)
    return;
  group_axis *axis = &g->axes[g->rank++];
  axis->size.value = (uint64_t)size;
  memcpy(axis->strides, strides, sizeof axis->strides);
}

int64_t group_count(const index_group *g) {
  uint64_t count = 1;
  for (int i = 0; i < g->rank; i++)
    count *= g->axes[i].size.value;
  return (int64_t)count;
}

void order_group(index_group *g, int tensor) {
  sort_axes(AXIS_ARRAY(g->axes, size.value, strides), (int)g->rank, tensor);
}

void merge_group(index_group *g, uint32_t tensors) {
  g->rank = merge_axes(AXIS_ARRAY(g->axes, size.value, strides), (int)g->rank,
                       (merge_rule){.tensors = GROUP_TENSORS, .ignored = ~tensors});
}

void seal_group(index_group *g) {
  merge_group(g, UINT32_MAX);
  g->count = group_count(g);
  if (!g->rank)
    g->axes[g->rank++] = (group_axis){.size.value = 1};
  for (int i = 0; i < g->rank - 1; i++)
    g->axes[i].size = make_wide_divisor(g->axes[i].size.value);
}

uint64_t stride_bits(const index_group *g, int tensor, int first) {
  uint64_t bits = 0;
  for (int i = first; i < g->rank; i++)
    bits |= (uint64_t)g->axes[i].strides[tensor];
  return bits;
}
