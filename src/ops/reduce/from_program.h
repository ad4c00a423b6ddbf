/* A line kernel whose tiles are the results of a map program. The including file first includes a
   machine, and defines UNROLLS. */
#pragma once

#include "line_tuning.h"
#include "ops/reduce/mirror.h"

/* Lanes make a tile in one batch, and so can put it in the slots. */
enum {
  SLOT_MEMORY = SLOTS * CHUNKS * TEAM,
  SLOTS_AT = OT_HAS_LANES ? 0 : FUSED_TILE_BYTES / CHUNK_BYTES,
  TILE_MEMORY = SLOTS_AT + SLOT_MEMORY
};

_Static_assert(TILE_MEMORY *CHUNK_BYTES >= FUSED_TILE_BYTES, "a tile fits the slots");

#pragma omp begin declare target

OT_INLINE void fill_tile(line_plan_pointer plan, const tile *t) {
  plan_pointer program = IN_PLAN(map_plan, plan, sizeof *plan);
  uint32_t count = program->count, lanes = program->lanes, bytes = CHUNK_BYTES >> plan->narrowing;
  uint32_t shift = (uint32_t)__builtin_ctz(CHUNK_BYTES) - (uint32_t)__builtin_ctz(lanes);
  runs r = find_runs(plan, t, INPUT);
  for (uint32_t first = ot_thread(); first < (OT_HAS_LANES ? TEAM : r.chunks);
       first += CHUNKS * TEAM) {
    mirrored_chunk found[CHUNKS];
    find_chunks(plan, t, INPUT, &r, first, found);
    batch b = {.is_full = !r.axis_count};
    EACH_CHUNK (c) {
      bool exists = found[c].exists;
      b.first[c] = exists ? (uint32_t)(found[c].address >> shift) : 0;
      b.exists |= (uint64_t)exists << c;
      b.has_tail |= b.first[c] + lanes > count;
      b.is_full &= exists && !b.has_tail;
    }
    chunk results[CHUNKS] = {0};
    if (b.exists)
      evaluate_batch(program, &b, &IN_TILE(chunk, t, SLOTS_AT * sizeof(chunk)) + ot_thread(),
                     results);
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

#include "ops/reduce/line_team.h"

#pragma omp begin declare target

OT_INLINE void run_fused(const void *plan, uint32_t team) {
  run_job((line_job)IN_PLAN(line_plan, (uintptr_t)plan, 0)->job, plan, team);
}

#pragma omp end declare target
