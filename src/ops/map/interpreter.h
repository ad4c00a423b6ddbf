/* The machine's loop. The including file first defines SLOTS, CHUNKS (in a thread's accumulator)
   and `act`, which does the casts and the operations, and may destroy the operand. */
#pragma once

#include "ops/map/operand_access.h"

#pragma omp begin declare target

/* The elements that a thread is working on. */
typedef struct {
  uint32_t first[CHUNKS];
  bool is_full; /* every chunk of the tile is, and they are in order */
} batch;

OT_INLINE void load_dense(chunk *to, uint64_t address, uint32_t bytes) {
  OT_UNROLL
  for (uint64_t c = 0; c < CHUNKS; c++)
    to[c] = load_bytes(address + c * TEAM * bytes, bytes);
}

OT_INLINE void store_dense(const chunk *from, uint64_t address, uint32_t bytes) {
  OT_UNROLL
  for (uint64_t c = 0; c < CHUNKS; c++)
    store_bytes(address + c * TEAM * bytes, bytes, from[c]);
}

OT_INLINE void load(plan_pointer plan, const map_step *step, const batch *b, chunk *to) {
  if (!(b->is_full && step->is_aligned)) {
    OT_UNROLL
    for (int c = 0; c < CHUNKS; c++)
      to[c] = load_chunk(plan, step, b->first[c]);
    return;
  }
  uint64_t address = step->data[0] + (uint64_t)b->first[0] * step->size;
  switch (plan->lanes * step->size) {
  case 1: load_dense(to, address, 1); break;
  case 2: load_dense(to, address, 2); break;
  case 4: load_dense(to, address, 4); break;
  case 8: load_dense(to, address, 8); break;
  default: load_dense(to, address, CHUNK_BYTES);
  }
}

OT_INLINE void store(plan_pointer plan, const map_step *step, const batch *b, const chunk *from) {
  if (!(b->is_full && step->is_aligned)) {
    OT_UNROLL
    for (int c = 0; c < CHUNKS; c++)
      store_chunk(plan, step, b->first[c], from[c]);
    return;
  }
  uint64_t address = step->data[0] + (uint64_t)b->first[0] * step->size;
  switch (plan->lanes * step->size) {
  case 1: store_dense(from, address, 1); break;
  case 2: store_dense(from, address, 2); break;
  case 4: store_dense(from, address, 4); break;
  case 8: store_dense(from, address, 8); break;
  default: store_dense(from, address, CHUNK_BYTES);
  }
}

OT_INLINE OT_LOCAL chunk *slot_at(OT_LOCAL chunk *slots, size_t slot) {
  return slots + slot * CHUNKS * TEAM;
}

OT_INLINE void keep(OT_LOCAL chunk *slots, uint32_t slot, const chunk *from) {
  if (slot != NO_SLOT)
    EACH_CHUNK(c) slot_at(slots, slot)[c * TEAM] = from[c];
}

OT_INLINE void fetch(plan_pointer plan, const map_step *step, const batch *b, OT_LOCAL chunk *slots,
                     const chunk *accumulator, chunk *operand) {
  switch (step->fetch) {
  case FETCH_SLOT: EACH_CHUNK(c) operand[c] = slot_at(slots, step->fetch_slot)[c * TEAM]; break;
  case FETCH_CONSTANT:
    EACH_CHUNK(c) operand[c] = as_chunk((element){step->data[0], step->data[1]});
    break;
  case FETCH_MEMORY: load(plan, step, b, operand); break;
  case FETCH_ACCUMULATOR: EACH_CHUNK(c) operand[c] = accumulator[c]; break;
  default: break;
  }
}

/* `slots` is the thread's own: no other thread touches them, so the machine has no barrier. */
OT_INLINE void run_steps(plan_pointer plan, const batch *b, OT_LOCAL chunk *slots,
                         chunk *accumulator) {
  const OT_CONSTANT map_step *at = IN_PLAN(map_step, plan, sizeof *plan);
  OT_NO_UNROLL
  for (uint32_t left = plan->step_count; left; left--, at++) {
    map_step step = *at;
    chunk operand[CHUNKS];
    fetch(plan, &step, b, slots, accumulator, operand);
    keep(slots, step.operand_slot, operand);
    if (step.swap)
      EACH_CHUNK(c) {
        chunk first = operand[c];
        operand[c] = accumulator[c];
        accumulator[c] = first;
      }
    if (step.action == TAKE_OPERAND)
      EACH_CHUNK(c) accumulator[c] = operand[c];
    else if (step.action == STORE_ACCUMULATOR)
      store(plan, &step, b, accumulator);
    else if (step.action != KEEP_ACCUMULATOR)
      act(plan, &step, accumulator, operand, slot_at(slots, step.third_slot));
    keep(slots, step.result_slot, accumulator);
  }
}

OT_INLINE void run_map(const void *argument, uint32_t tile) {
  OT_SHARED chunk slots[SLOTS * CHUNKS * TEAM];
  plan_pointer plan = IN_PLAN(map_plan, (uintptr_t)argument, 0);
  OT_NO_UNROLL
  for (uint32_t start = 0; start < MAP_TILE_CHUNKS; start += CHUNKS * TEAM) {
    batch b;
    b.is_full = !plan->patch_rows && (tile + 1) * MAP_TILE_CHUNKS * plan->lanes <= plan->count;
    EACH_CHUNK(c) b.first[c] = first_of_chunk(plan, tile, start + (uint32_t)c * TEAM + ot_thread());
    if (!plan->patch_rows && b.first[0] >= plan->count)
      return;
    chunk accumulator[CHUNKS];
    run_steps(plan, &b, slots + ot_thread(), accumulator);
  }
}

#pragma omp end declare target
