#include "base/index_group.h"
#include "base/layout.h"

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
  for (int i = 1; i < g->rank; i++) {
    group_axis axis = g->axes[i];
    int at = i;
    for (; at && stride_rank(g->axes[at - 1].strides[tensor]) > stride_rank(axis.strides[tensor]);
         at--)
      g->axes[at] = g->axes[at - 1];
    g->axes[at] = axis;
  }
}

static bool continues(const group_axis *inner, const group_axis *outer, uint32_t tensors) {
  for (int t = 0; t < GROUP_TENSORS; t++)
    if (tensors >> t & 1 &&
        (uint64_t)outer->strides[t] != (uint64_t)inner->strides[t] * inner->size.value)
      return false;
  return true;
}

void merge_group(index_group *g, uint32_t tensors) {
  int kept = 0;
  for (int i = 0; i < g->rank; i++)
    if (kept && continues(&g->axes[kept - 1], &g->axes[i], tensors))
      g->axes[kept - 1].size.value *= g->axes[i].size.value;
    else
      g->axes[kept++] = g->axes[i];
  g->rank = kept;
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
