/* What a team does. The including file first defines JOBS, with a bit for each that it does, and
   TILE_MEMORY, the chunks of shared memory that it needs. */
#pragma once

#include "kernels/reduce/copy_tile.h"
#include "kernels/reduce/rearrange_tile.h"
#include "kernels/reduce/reduce_tile.h"
#include "kernels/reduce/scan_tile.h"
#include "kernels/reduce/softmax_tile.h"
#include "kernels/reduce/tile_schedule.h"

enum {
  WORDS_A_PLACE = JOBS & 1 << SCAN         ? MAX_SHARED_WORDS
                  : JOBS == 1 << REARRANGE ? 0
                                           : MAX_ACCUMULATOR_WORDS
};

/* await_copies and a barrier come between these two. */
typedef void tile_filler(reduce_plan_pointer plan, tile *t, const void *context);
typedef void tile_finisher(reduce_job job, reduce_plan_pointer plan, const tile *t,
                           const void *context);

#pragma omp begin declare target

OT_INLINE void run_team(reduce_job job, reduce_plan_pointer plan, uint32_t team, tile_filler *fill,
                        tile_finisher *finish, const void *context) {
  /* A copy from memory is quickest between cache lines. */
  OT_SHARED chunk memory[TILE_MEMORY] __attribute__((aligned(128)));
  OT_SHARED chunk accumulators[WORDS_A_PLACE * PLACES / 2 + 1];
  OT_SHARED tile_schedule schedule;
  if (!IS_FUSED)
    OT_SIZED_BY_VENDOR(memory, REDUCE_TILE_BYTES);
  tile t = {.reducer = &plan->reducer,
            .memory = (OT_LOCAL char *)memory,
            .accumulators = (OT_LOCAL uint64_t *)accumulators};
  if (!ot_thread())
    start_schedule(job, plan, team, &schedule);
  OT_NO_UNROLL
  for (uint32_t which = 0;; which ^= 1) {
    ot_barrier();
    COPY_PLACE(t.at, schedule.places[which]);
    if (job == SOFTMAX)
      fetch_accumulators(plan, &t);
    fill(plan, &t, context);
    if (job == REARRANGE)
      fill_margins(plan, &t);
    else if (!ot_thread() && !(schedule.places[which].turn & FINAL_TURN))
      plan_turn(job, plan, &schedule, which ^ 1);
    await_copies();
    ot_barrier();
    COPY_PLACE(t.at, schedule.places[which]);
    finish(job, plan, &t, context);
    if (job != REDUCE && (job != SOFTMAX || schedule.places[which].turn & (LAST_TURN | REVISIT))) {
      ot_barrier();
      COPY_PLACE(t.at, schedule.places[which]);
      store_tile(plan, &t);
    }
    if (job == REARRANGE || schedule.places[which].turn & FINAL_TURN)
      return;
  }
}

#pragma omp end declare target
