/* What a team does. The including file first defines TILE_MEMORY, the chunks of shared memory that
   it needs, and `fill_tile`, which a barrier follows. */
#pragma once

#include "ops/reduce/mirror.h"
#include "ops/reduce/reduce_tile.h"
#include "ops/reduce/scan_tile.h"
#include "ops/reduce/softmax_tile.h"

#pragma omp begin declare target

OT_INLINE void run_job(line_job job, const void *argument, uint32_t team) {
  OT_SHARED chunk memory[TILE_MEMORY];
  OT_SHARED uint64_t states[MAX_FIELDS * THREADS];
  line_plan_pointer plan = IN_PLAN(line_plan, (uintptr_t)argument, 0);
  uint32_t blocks = plan->position_blocks,
           part = job == SCAN && blocks > 1 ? take_ticket(plan, states) : team;
  tile lines = {.address = {plan->mirrors[INPUT].address, plan->mirrors[OUTPUT].address},
                .target = {plan->sides[LINES].target, plan->sides[POSITIONS].target},
                .line_block = peel(&part, &plan->line_blocks),
                .memory = (OT_LOCAL char *)memory,
                .states = states};
  move_to_block(plan, LINES, lines.line_block, &lines);
  if (job == REDUCE)
    lines.target[LINES] += part * plan->part_stride;
  uint32_t first = part * plan->tiles_per_team, end = min_u32(first + plan->tiles_per_team, blocks);
  OT_NO_UNROLL
  for (uint32_t block = first;; block++) {
    tile t = lines;
    t.position_block = block;
    t.is_first = block == first;
    t.is_last = job != REDUCE || block + 1 == end;
    move_to_block(plan, POSITIONS,
                  job == SCAN && plan->flags & OT_REVERSE ? blocks - 1 - block : block, &t);
    fill_tile(plan, &t);
    ot_barrier();
    if (job == REDUCE)
      reduce_tile(plan, &t);
    else if (job == SCAN)
      scan_tile(plan, &t);
    else
      softmax_tile(plan, &t);
    if (job == REDUCE && t.is_last)
      return;
    ot_barrier();
    if (job != REDUCE) {
      store_tile(plan, &t);
      return;
    }
  }
}

#pragma omp end declare target
