/* What a team does. The including file first defines JOBS, with a bit for each that it does;
   TILE_MEMORY, the chunks of shared memory that it needs; and `fill_tile`, which await_copies and a
   barrier follow. */
#pragma once

#include "ops/lines/copy_tile.h"
#include "ops/lines/itinerary.h"
#include "ops/lines/rearrange_tile.h"
#include "ops/lines/reduce_tile.h"
#include "ops/lines/scan_tile.h"
#include "ops/lines/softmax_tile.h"

#pragma omp begin declare target

OT_INLINE void run_job(line_job job, line_plan_pointer plan, uint32_t team,
                       OT_LOCAL itinerary *trip, tile *t) {
  if (!ot_thread())
    start_trip(job, plan, team, trip);
  OT_NO_UNROLL
  for (uint32_t which = 0;; which ^= 1) {
    ot_barrier();
    COPY_PLACE(t->at, trip->places[which]);
    if (job == SOFTMAX)
      fetch_accumulators(plan, t);
    fill_tile(plan, t);
    if (job == REARRANGE)
      fill_margins(plan, t);
    else if (!ot_thread() && !(trip->places[which].turn & FINAL_TURN))
      plan_turn(job, plan, trip, which ^ 1);
    await_copies();
    ot_barrier();
    COPY_PLACE(t->at, trip->places[which]);
    switch (job) {
    case REDUCE: reduce_tile(plan, t); break;
    case SCAN: scan_tile(plan, t); break;
    case SOFTMAX: softmax_tile(plan, t); break;
    default: rearrange_tile(plan, t);
    }
    if (job != REDUCE && (job != SOFTMAX || trip->places[which].turn & (LAST_TURN | REVISIT))) {
      ot_barrier();
      COPY_PLACE(t->at, trip->places[which]);
      store_tile(plan, t);
    }
    if (job == REARRANGE || trip->places[which].turn & FINAL_TURN)
      return;
  }
}

/* Most plans take one round trip. */
OT_INLINE void copy_plan(uint64_t address, OT_LOCAL chunk *copy) {
  uint32_t at = ot_thread() * CHUNK_BYTES,
           bytes = AT(aliased_u32, address + offsetof(line_plan, bytes));
  if (at < MIN_PLAN_BYTES)
    copy[ot_thread()] = AT(chunk, address + at);
  OT_NO_UNROLL
  for (at += MIN_PLAN_BYTES; at < bytes; at += TEAM * CHUNK_BYTES)
    copy[at / CHUNK_BYTES] = AT(chunk, address + at);
  ot_barrier();
}

/* A scan keeps two accumulators of two words, beside one that it exchanges. */
enum { WORDS_A_PLACE = JOBS & 1 << SCAN ? 6 : JOBS == 1 << REARRANGE ? 0 : MAX_ACCUMULATOR_WORDS };

/* Spelled out, so that a fused kernel has no code to rearrange. */
OT_INLINE line_job fused_job(line_plan_pointer plan) {
  return plan->job == REDUCE ? REDUCE : plan->job == SCAN ? SCAN : SOFTMAX;
}

OT_INLINE void run_lines(const void *argument, uint32_t team) {
  /* A copy from memory is quickest between cache lines. */
  OT_SHARED chunk memory[TILE_MEMORY] __attribute__((aligned(128)));
  OT_SHARED chunk accumulators[WORDS_A_PLACE * PLACES / 2 + 1];
#ifdef OT_PLAN_IN_SHARED
  OT_SHARED chunk copy[MAX_SHORT_PLAN / CHUNK_BYTES];
  copy_plan((uintptr_t)argument, copy);
  line_plan_pointer plan = IN_PLAN(line_plan, copy, 0);
#else
  line_plan_pointer plan = IN_PLAN(line_plan, (uintptr_t)argument, 0);
#endif
  OT_SHARED itinerary trip;
  tile t = {.memory = (OT_LOCAL char *)memory, .accumulators = (OT_LOCAL uint64_t *)accumulators};
  run_job(IS_FUSED ? fused_job(plan) : (line_job)__builtin_ctz(JOBS), plan, team, &trip, &t);
}

#pragma omp end declare target
