#include "kernels/index/gather_kernel.h"

CAP_REGISTERS(64);

#pragma omp begin declare target

enum { GATHER_TEAM = OT_TEAM_SIZE(GATHER_THREADS), IN_FLIGHT = GATHER_TILE_ITEMS / GATHER_THREADS };

/* The addresses of the items that a thread has in flight; 0 for none. */
typedef struct {
  uint64_t of[GATHER_TENSORS][IN_FLIGHT];
} items;

/* `size` is a constant, so that the loads need not wait for each other. */
OT_INLINE void load_items(uint32_t size, const uint64_t *addresses, chunk *values) {
  OT_UNROLL
  for (uint32_t i = 0; i < IN_FLIGHT; i++)
    values[i] = addresses[i] ? load_bytes(addresses[i], size) : 0;
}

OT_INLINE void move_items(uint32_t size, const items *at) {
  chunk values[IN_FLIGHT];
  load_items(size, at->of[SOURCE], values);
  OT_UNROLL
  for (uint32_t i = 0; i < IN_FLIGHT; i++)
    if (at->of[TAKEN][i])
      store_bytes(at->of[TAKEN][i], size, values[i]);
}

/* An index that is out of range is reported, and its item becomes 0. */
OT_INLINE void follow_indices(uint32_t size, const OT_CONSTANT gather_plan *plan, items *at) {
  chunk indices[IN_FLIGHT];
  load_items(size, at->of[INDICES], indices);
  uint64_t dim = plan->dim, stride = (uint64_t)plan->stride, bad = 0;
  bool counts_back = is_signed(plan->index_dtype);
  OT_UNROLL
  for (uint32_t i = 0; i < IN_FLIGHT; i++) {
    uint64_t index = as_element(indices[i]).low;
    if (counts_back)
      index = as_integer(OT_I8 + __builtin_ctz(size), from_bits(index));
    uint64_t position = counts_back && (int64_t)index < 0 ? index + dim : index;
    at->of[SOURCE][i] = position < dim ? at->of[SOURCE][i] + position * stride : 0;
    bad = position < dim ? bad : index;
  }
  if (bad)
    ot_publish(plan->bad_index, bad);
}

OT_INLINE void gather(const void *argument, uint32_t tile) {
  const OT_CONSTANT gather_plan *plan = IN_PLAN(gather_plan, argument, 0);
  uint64_t base = (uint64_t)tile * GATHER_TILE_ITEMS;
  uint32_t count = (uint32_t)min_i64(plan->items.count - (int64_t)base, GATHER_TILE_ITEMS);
  for (uint32_t turn = 0; turn < GATHER_THREADS / GATHER_TEAM; turn++) {
    items at;
    OT_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++) {
      uint32_t item = ot_thread() + (turn * IN_FLIGHT + i) * GATHER_TEAM;
      offsets found = locate(&plan->items, base + min_u32(item, count - 1), 0, GATHER_TENSORS);
      at.of[SOURCE][i] = plan->addresses[SOURCE] + found.of[SOURCE];
      at.of[INDICES][i] = plan->addresses[INDICES] + found.of[INDICES];
      at.of[TAKEN][i] = item < count ? plan->addresses[TAKEN] + found.of[TAKEN] : 0;
    }
    FOR_WORD_SIZE(dtype_size(plan->index_dtype), follow_indices, plan, &at);
    FOR_SIZE(plan->unit, move_items, &at);
  }
}

#pragma omp end declare target

static void gather_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  gather(plan, first_tile + ot_team());
}

const kernel gather_kernel = {"gather", gather_region, GATHER_THREADS};
