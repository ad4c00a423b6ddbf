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

#include "ops/lines/mirror.h"

#pragma omp begin declare target

OT_INLINE void fill_tile(line_plan_pointer plan, const tile *t) { load_tile(plan, t); }

#pragma omp end declare target

#include "ops/lines/line_team.h"
