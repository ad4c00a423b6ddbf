/* What the kernels share whose tiles are copies of a tensor. */
#pragma once

#include "kernels/reduce/team.h"

#define DECLARE_PLAIN_MEMORY(memory, accumulators, words_a_place)                                  \
  DECLARE_TEAM_MEMORY(memory, accumulators, REDUCE_TILE_BYTES(OT_VENDOR), words_a_place);          \
  OT_SIZED_BY_VENDOR(memory, REDUCE_TILE_BYTES)

#pragma omp begin declare target

OT_INLINE void fill_from_tensor(reduce_plan_pointer plan, tile *t, const void *context) {
  (void)context;
  load_tile(plan, t, false);
}

/* Most plans take one round trip. */
OT_INLINE void copy_plan(uint64_t address, OT_LOCAL chunk *copy) {
  uint32_t at = ot_thread() * CHUNK_BYTES,
           bytes = AT(aliased_u32, address + offsetof(reduce_plan, bytes));
  if (at < MIN_PLAN_BYTES)
    copy[ot_thread()] = AT(chunk, address + at);
  OT_NO_UNROLL
  for (at += MIN_PLAN_BYTES; at < bytes; at += REDUCE_TEAM * CHUNK_BYTES)
    copy[at / CHUNK_BYTES] = AT(chunk, address + at);
  ot_barrier();
}

OT_INLINE reduce_plan_pointer fetch_plan(const void *argument) {
#ifdef OT_PLAN_IN_SHARED
  OT_SHARED chunk copy[sizeof(reduce_plan) / CHUNK_BYTES];
  copy_plan((uintptr_t)argument, copy);
  return IN_PLAN(reduce_plan, copy, 0);
#else
  return IN_PLAN(reduce_plan, (uintptr_t)argument, 0);
#endif
}

#pragma omp end declare target
