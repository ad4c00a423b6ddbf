/* A line kernel whose tiles are the results of a map program. The including file first includes a
   machine, and defines UNROLLS. */
#pragma once

#include "line_tuning.h"
#include "ops/lines/line_plan.h"

enum { JOBS = 1 << REDUCE | 1 << SCAN | 1 << SOFTMAX, IS_FUSED = true };

#include "ops/lines/mirror.h"

/* Lanes make a tile in one batch, and so can put it in the slots. */
enum {
  SLOT_MEMORY = SLOTS * CHUNKS * TEAM,
  SLOTS_AT = OT_HAS_LANES ? 0 : FUSED_TILE_BYTES / CHUNK_BYTES,
  TILE_MEMORY = SLOTS_AT + SLOT_MEMORY
};

_Static_assert(TILE_MEMORY *CHUNK_BYTES >= FUSED_TILE_BYTES, "a tile fits the slots");

#pragma omp begin declare target

OT_INLINE void find_tile_batch(line_plan_pointer plan, const tile *t, const runs *r, uint32_t first,
                               batch *b) {
  plan_pointer program = IN_PLAN(map_plan, plan, plan->program_at);
  uint32_t count = program->count, lanes = program->lanes;
  uint32_t shift = (uint32_t)__builtin_ctz(CHUNK_BYTES) - (uint32_t)__builtin_ctz(lanes);
  *b = (batch){.exists = UINT64_MAX >> (64 - CHUNKS),
               .is_full = !r->axis_count &&
                          (first + (CHUNKS - 1) * TEAM + 1) * CHUNK_BYTES <= r->skew + r->run};
  if (b->is_full) {
    EACH_CHUNK (c)
      b->first[c] = (uint32_t)(r->address >> shift) + (first + (uint32_t)c * TEAM) * lanes;
    return;
  }
  mirrored_chunk found[CHUNKS];
  find_chunks(plan, t, INPUT, r, first, found);
  EACH_CHUNK (c) {
    b->first[c] = found[c].exists ? (uint32_t)(found[c].address >> shift) : 0;
    b->exists ^= (uint64_t)!found[c].exists << c;
    b->has_tail |= b->first[c] + lanes > count;
  }
}

OT_INLINE void fill_tile(line_plan_pointer plan, const tile *t) {
  plan_pointer program = IN_PLAN(map_plan, plan, plan->program_at);
  runs r = find_runs(plan, t, INPUT);
  for (uint32_t first = ot_thread(); first < (OT_HAS_LANES ? TEAM : r.chunks);
       first += CHUNKS * TEAM) {
    batch b;
    find_tile_batch(plan, t, &r, first, &b);
    chunk results[CHUNKS] = {0};
    if (b.exists)
      evaluate_batch(program, &b, &IN_TILE(chunk, t, SLOTS_AT * sizeof(chunk)) + ot_thread(),
                     results);
    uint32_t bytes = CHUNK_BYTES >> plan->narrowing;
    /* Whole chunks land in the thread's own first slot, and narrow ones in other threads'. */
    if (bytes == CHUNK_BYTES) {
      EACH_CHUNK (c)
        IN_TILE(chunk, t, (first + c * TEAM) * CHUNK_BYTES) = results[c];
      continue;
    }
    ot_barrier();
    EACH_CHUNK (c)
      write_element(t, (first + (uint32_t)c * TEAM) * bytes, bytes, as_element(results[c]));
  }
}

#pragma omp end declare target

#include "ops/lines/line_team.h"
