/* A team's loop: it fills each of its tiles, works on it, and stores it. */
#pragma once

#include "kernels/reduce/copy_tile.h"
#include "kernels/reduce/rearrange_tile.h"
#include "kernels/reduce/softmax_tile.h"
#include "kernels/reduce/tile_schedule.h"

/* In a kernel's top function. A copy from memory is quickest between cache lines. */
#define DECLARE_TEAM_MEMORY(memory, accumulators, tile_bytes, words_a_place)                       \
  OT_SHARED chunk memory[(tile_bytes) / CHUNK_BYTES] __attribute__((aligned(128)));                \
  OT_SHARED chunk accumulators[(words_a_place) * PLACES / 2 + 1]

/* await_copies and a barrier come between these two. */
typedef void tile_filler(reduce_plan_pointer plan, tile *t, const void *context);
typedef void tile_finisher(reduce_job job, reduce_plan_pointer plan, const tile *t);

#pragma omp begin declare target

/* A thread stores `batch` chunks at once. `context` is for `fill`. */
OT_INLINE void run_team(reduce_job job, reduce_plan_pointer plan, uint32_t team,
                        OT_LOCAL chunk *memory, OT_LOCAL chunk *accumulators, tile_filler *fill,
                        tile_finisher *finish, uint32_t batch, const void *context) {
  OT_SHARED tile_schedule schedule;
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
    finish(job, plan, &t);
    if (job != REDUCE && (job != SOFTMAX || schedule.places[which].turn & (LAST_TURN | REVISIT))) {
      ot_barrier();
      COPY_PLACE(t.at, schedule.places[which]);
      store_tile(plan, &t, batch);
    }
    if (job == REARRANGE || schedule.places[which].turn & FINAL_TURN)
      return;
  }
}

#pragma omp end declare target
