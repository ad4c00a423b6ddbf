#include "ops/move/gather_kernel.h"

#pragma omp begin declare target

/* False, with the index reported, if it is out of range. */
OT_INLINE bool resolve_index(const OT_CONSTANT gather_plan *plan, ot_dtype t, chunk bits,
                             uint64_t *position) {
  uint64_t index = as_integer(t, as_element(bits));
  *position = is_signed(t) && (int64_t)index < 0 ? index + plan->dim : index;
  if (*position < plan->dim)
    return true;
  ot_publish(plan->bad_index, index);
  return false;
}

OT_INLINE void gather(const void *argument, uint32_t tile) {
  enum { TEAM = OT_TEAM_SIZE(GATHER_THREADS), IN_FLIGHT = GATHER_TILE_ITEMS / GATHER_THREADS };
  const OT_CONSTANT gather_plan *plan = IN_PLAN(gather_plan, argument, 0);
  uint64_t base = (uint64_t)tile * GATHER_TILE_ITEMS;
  uint32_t count = (uint32_t)min_i64(plan->items.count - (int64_t)base, GATHER_TILE_ITEMS);
  uint32_t unit = plan->unit;
  ot_dtype t = plan->index_dtype;
  for (uint32_t first = ot_thread(); first < count; first += IN_FLIGHT * TEAM) {
    offsets at[IN_FLIGHT];
    chunk values[IN_FLIGHT];
    OT_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++) {
      at[i] = locate(&plan->items, base + min_u32(first + i * TEAM, count - 1), 0, GATHER_TENSORS);
      values[i] = load_bytes(plan->addresses[INDICES] + at[i].of[INDICES], dtype_size(t));
    }
    OT_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++) {
      uint64_t position, line = plan->addresses[SOURCE] + at[i].of[SOURCE];
      bool is_inside = resolve_index(plan, t, values[i], &position);
      values[i] = is_inside ? load_bytes(line + position * (uint64_t)plan->stride, unit) : 0;
    }
    OT_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++)
      if (first + i * TEAM < count)
        store_bytes(plan->addresses[TAKEN] + at[i].of[TAKEN], unit, values[i]);
  }
}

#pragma omp end declare target

static void gather_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  gather(plan, first_tile + ot_team());
}

const kernel gather_kernel = {"gather", gather_region, GATHER_THREADS};
