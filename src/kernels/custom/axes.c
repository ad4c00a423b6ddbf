#include "kernels/custom/axes.h"

_Static_assert((int)OT_CUSTOM_TENSORS == (int)GROUP_TENSORS, "the strides are copied whole");
_Static_assert(sizeof(ot_custom_plan) % OT_CUSTOM_RUN_BYTES == 0, "parameters follow the plan");

void describe_axes(const index_group *g, int64_t length, ot_custom_axes *axes) {
  axes->rank = g->rank;
  axes->count = 1;
  for (int i = 0; i < g->rank; i++) {
    int64_t unit = i ? 1 : length, size = ceil_div((int64_t)g->axes[i].size.value, unit);
    wide_divisor d = make_wide_divisor((uint64_t)size);
    axes->axes[i] = (ot_custom_axis){d.value, d.multiplier, d.shift, {0}};
    for (int t = 0; t < GROUP_TENSORS; t++)
      axes->axes[i].strides[t] = (int64_t)((uint64_t)g->axes[i].strides[t] * (uint64_t)unit);
    axes->count *= size;
  }
}

bool has_whole_runs(const index_group *g, int tensor, uint64_t address, uint32_t size,
                    uint64_t bytes) {
  return g->axes[0].strides[tensor] == size && (address | stride_bits(g, tensor, 1)) % bytes == 0;
}
