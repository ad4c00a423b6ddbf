/* The machine's loop. The including file first defines SLOTS, CHUNKS and `act`, which does the
   casts and the operations, and may destroy the operand. */
#pragma once

#include "ops/map/fetch.h"
#include "ops/map/store.h"

#pragma omp begin declare target

/* A plain copy would be made ahead of the branch that asks for it, and so by every step. */
OT_INLINE chunk pinned(chunk c) {
  return (chunk){ot_pin(c.x), ot_pin(c.y), ot_pin(c.z), ot_pin(c.w)};
}

OT_INLINE void fetch(plan_pointer plan, const decoded_step *step, const batch *b,
                     OT_LOCAL chunk *slots, const chunk *accumulator, chunk *operand) {
  switch (step->fetch) {
  case FETCH_NOTHING:
    /* Otherwise its registers would be kept from step to step. */
    for (size_t c = 0; OT_HAS_LANES && c < CHUNKS; c++)
      operand[c] = pinned(0);
    return;
  case FETCH_SLOT:
    EACH_CHUNK (c)
      operand[c] = slot_at(slots, step->fetch_slot)[c * TEAM];
    return;
  case FETCH_CONSTANT:
    EACH_CHUNK (c)
      operand[c] = pinned(step->data);
    break;
  case FETCH_ACCUMULATOR:
    EACH_CHUNK (c)
      operand[c] = pinned(accumulator[c]);
    break;
  default: fetch_placed(plan, step, b, operand);
  }
  keep(slots, step->operand_slot, operand);
}

/* `slots` is the thread's own: no other thread touches them, so the machine has no barrier. */
OT_INLINE void run_steps(plan_pointer plan, const batch *b, OT_LOCAL chunk *slots,
                         chunk *accumulator, bool stores) {
  const OT_CONSTANT map_step *at = IN_PLAN(map_step, plan, sizeof *plan);
  uint32_t left = plan->step_count;
  OT_NO_UNROLL
  do {
    decoded_step step = read_step(at++);
    chunk operand[CHUNKS];
    fetch(plan, &step, b, slots, accumulator, operand);
    if (step.swap)
      EACH_CHUNK (c) {
        chunk first = pinned(operand[c]);
        operand[c] = accumulator[c];
        accumulator[c] = first;
      }
    if (step.action > KEEP_ACCUMULATOR)
      act(plan, &step, accumulator, operand, slot_at(slots, step.third_slot));
    else if (step.action == TAKE_OPERAND)
      EACH_CHUNK (c)
        accumulator[c] = pinned(operand[c]);
    else if (stores && step.action == STORE_ACCUMULATOR)
      store(plan, &step, b, accumulator);
    keep(slots, step.result_slot, accumulator);
  } while (--left);
}

/* Leaves a program's only output in the accumulator, and does not store it. */
OT_INLINE void evaluate_batch(plan_pointer plan, const batch *b, OT_LOCAL chunk *slots,
                              chunk *accumulator) {
  run_steps(plan, b, slots, accumulator, false);
}

OT_INLINE void run_map(const void *argument, uint32_t tile) {
  OT_SHARED chunk slots[SLOTS * CHUNKS * TEAM];
  plan_pointer plan = IN_PLAN(map_plan, (uintptr_t)argument, 0);
  OT_NO_UNROLL
  for (uint32_t start = 0; start < MAP_TILE_CHUNKS; start += CHUNKS * TEAM) {
    batch b;
    chunk accumulator[CHUNKS];
    find_batch(plan, tile, start + ot_thread(), &b);
    if (b.exists)
      run_steps(plan, &b, slots + ot_thread(), accumulator, true);
  }
}

#pragma omp end declare target
