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

OT_INLINE void advance_items(const OT_CONSTANT group_axis *axis, const uint64_t *positions,
                             items *at) {
  OT_UNROLL
  for (uint32_t t = 0; t < GATHER_TENSORS; t++) {
    OT_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++)
      at->of[t][i] += positions[i] * (uint64_t)axis->strides[t];
  }
}

/* As `locate`, but it reads each axis once: loads of the plan queue behind those of the items. */
OT_INLINE void locate_items(const OT_CONSTANT gather_plan *plan, uint64_t *indices, items *at) {
  OT_UNROLL
  for (uint32_t t = 0; t < GATHER_TENSORS; t++) {
    OT_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++)
      at->of[t][i] = plan->addresses[t];
  }
  const OT_CONSTANT group_axis *axis = plan->items.axes;
  OT_NO_UNROLL
  for (uint32_t left = (uint32_t)plan->items.rank; --left; axis++) {
    uint64_t positions[IN_FLIGHT];
    OT_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++)
      positions[i] = divmod_wide(&indices[i], &axis->size);
    advance_items(axis, positions, at);
  }
  advance_items(axis, indices, at);
}

OT_INLINE void gather(const void *argument, uint32_t tile) {
  const OT_CONSTANT gather_plan *plan = IN_PLAN(gather_plan, argument, 0);
  uint64_t base = (uint64_t)tile * GATHER_TILE_ITEMS;
  uint32_t count = (uint32_t)min_i64(plan->items.count - (int64_t)base, GATHER_TILE_ITEMS);
  for (uint32_t turn = 0; turn < GATHER_THREADS / GATHER_TEAM; turn++) {
    uint32_t first = ot_thread() + turn * IN_FLIGHT * GATHER_TEAM;
    uint64_t indices[IN_FLIGHT];
    OT_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++)
      indices[i] = base + min_u32(first + i * GATHER_TEAM, count - 1);
    items at;
    locate_items(plan, indices, &at);
    OT_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++)
      at.of[TAKEN][i] = first + i * GATHER_TEAM < count ? at.of[TAKEN][i] : 0;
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
