/* Which tiles a team takes. Its first thread works each place out, a turn ahead, and leaves it in
   shared memory: that spares the other threads the work, and all of them the registers. */
#pragma once

#include "kernels/reduce/tile.h"

typedef struct {
  tile_place places[2]; /* of this turn and of the next, alternately */
  tile_place origin;    /* at the first reduced index */
  uint32_t first, last, next;
} tile_schedule;

#pragma omp begin declare target

OT_INLINE void move_to_block(reduce_plan_pointer plan, uint32_t which, uint32_t block,
                             tile_place *p) {
  OT_NO_UNROLL
  for (uint32_t i = 0; i < plan->sides[which].axis_count; i++) {
    const OT_CONSTANT grid_axis *axis = &plan->tables[i].axes[which];
    int64_t start = (int64_t)((uint64_t)divmod(&block, &axis->blocks) * axis->extent);
    if (which == KEPT || !plan->sides[which].cut)
      start = min_i64(start, axis->last);
    else if (start > axis->last)
      p->missing = (uint32_t)(start - axis->last);
    p->address[INPUT] += (uint64_t)(start * axis->stride[INPUT]);
    p->address[OUTPUT] += (uint64_t)(start * axis->stride[OUTPUT]);
    p->target[which] += (uint64_t)(start * axis->target_stride);
  }
}

/* Field by field, since a copy of the whole would go through private memory. */
#define COPY_PLACE(to, from)                                                                       \
  ((to).address[INPUT] = (from).address[INPUT], (to).address[OUTPUT] = (from).address[OUTPUT],     \
   (to).target[KEPT] = (from).target[KEPT], (to).target[REDUCED] = (from).target[REDUCED],         \
   (to).missing = (from).missing, (to).kept_block = (from).kept_block,                             \
   (to).reduced_block = (from).reduced_block, (to).turn = (from).turn)

/* A softmax starts at the end, so that the tile that it reads only once is whole. It revisits its
   latest tiles first, while they are in the cache. */
OT_INLINE void plan_turn(reduce_job job, reduce_plan_pointer plan, OT_LOCAL tile_schedule *schedule,
                         uint32_t which) {
  uint32_t turn = schedule->next++, first = schedule->first, last = schedule->last;
  tile_place p;
  COPY_PLACE(p, schedule->origin);
  p.reduced_block = turn > last ? 2 * last - turn : turn;
  p.turn = (turn == first ? FIRST_TURN : 0) | (turn == last ? LAST_TURN : 0) |
           (turn > last ? REVISIT : 0) |
           (turn == (job == SOFTMAX ? 2 * last - first : last) ? FINAL_TURN : 0);
  bool reverses = job == SOFTMAX || (job == SCAN && plan->flags & OT_REVERSE);
  move_to_block(plan, REDUCED,
                reverses ? plan->reduced_blocks - 1 - p.reduced_block : p.reduced_block, &p);
  COPY_PLACE(schedule->places[which], p);
}

/* A scan that looks back takes its tile by ticket: see look_back.h. */
OT_INLINE void start_schedule(reduce_job job, reduce_plan_pointer plan, uint32_t team,
                              OT_LOCAL tile_schedule *schedule) {
  uint32_t part = job == SCAN && plan->ticket ? ot_increment(plan->ticket) : team;
  tile_place p = {.address = {plan->shared[INPUT].address, plan->shared[OUTPUT].address},
                  .target = {plan->sides[KEPT].target, plan->sides[REDUCED].target},
                  .kept_block = divmod(&part, &plan->kept_blocks),
                  .turn = FIRST_TURN | LAST_TURN | FINAL_TURN};
  move_to_block(plan, KEPT, p.kept_block, &p);
  if (job == REARRANGE || plan->reduced_blocks == 1) {
    COPY_PLACE(schedule->places[0], p);
    return;
  }
  if (job == REDUCE)
    p.target[KEPT] += part * plan->part_stride;
  COPY_PLACE(schedule->origin, p);
  schedule->next = schedule->first = part * plan->tiles_per_team;
  schedule->last = min_u32((part + 1) * plan->tiles_per_team, plan->reduced_blocks) - 1;
  plan_turn(job, plan, schedule, 0);
}

#pragma omp end declare target
