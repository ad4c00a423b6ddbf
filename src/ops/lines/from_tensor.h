/* A line kernel whose tiles are copies of a tensor. */
#pragma once

#include "line_tuning.h"
#include "ops/common/chunk.h"

enum {
  THREADS = LINE_THREADS,
  TEAM = OT_TEAM_SIZE(THREADS),
  TILE_MEMORY = LINE_TILE_BYTES(OT_VENDOR) / CHUNK_BYTES,
  CHUNKS = 4,
  IS_FUSED = false,
  UNROLLS = true
};

#include "ops/lines/copy_tile.h"

#pragma omp begin declare target

OT_INLINE void fill_tile(line_plan_pointer plan, tile *t) {
#if !OT_HAS_LANES
  /* A tile that is one run, and is only read, needs no copy. */
  if (JOBS == 1 << REDUCE && !plan->mirrors[INPUT].axis_count) {
    t->memory = &AT(char, t->at.address[INPUT] - tile_start(plan, t, INPUT));
    return;
  }
#endif
  load_tile(plan, t);
}

#pragma omp end declare target

#include "ops/lines/line_team.h"
