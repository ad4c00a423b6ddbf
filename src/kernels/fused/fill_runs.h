/* Fills a team's tile with runs of a formula's results, for the shells that scatter them or reduce
   their segments. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/fused/frame.h"

#if !OT_SIMT
#include "kernels/fused/cpu/run_lanes.h"
#endif

enum { MAP_TEAM = OT_TEAM_SIZE(MAP_THREADS) };

/* All but the first are constants in a specialised kernel. */
typedef struct {
  formula_plan_pointer plan;
  formula_function *formula;
  uint32_t vector_width, unroll;
} tile_formula;

/* In the formula's indices, each run starts on a whole vector, `pitch` after the last. In the tile
   they lie 2^shift apart. */
typedef struct {
  uint32_t first, length, count, pitch, shift;
} index_runs;

#pragma omp begin declare target

OT_INLINE index_runs one_run(uint32_t first, uint32_t length) {
  return (index_runs){first, length, 1, 0, 31};
}

/* The last vector of a run is written whole. */
OT_INLINE void fill_runs(const tile_formula *c, OT_LOCAL char *tile, index_runs r) {
#if OT_SIMT
  frame f;
  f.plan = c->plan;
  f.tile = tile;
  uint32_t end = r.count ? ((r.count - 1) << r.shift) + r.length : 0,
           step = MAP_TEAM * c->vector_width;
  OT_NO_UNROLL
  for (uint32_t first = ot_thread() * c->vector_width; first < end; first += c->unroll * step) {
    bool has_work = false;
    EACH_VECTOR (u, c->unroll) {
      uint32_t own = first + u * step, column = own & ((1U << r.shift) - 1);
      bool exists = own < end && column < r.length;
      f.places[u] = place_at(f.plan, r.first + (own >> r.shift) * r.pitch + column, exists, own);
      has_work |= exists;
    }
    if (has_work)
      c->formula(&f);
  }
#else
  OT_NO_UNROLL
  for (uint32_t run = 0; run < r.count; run++)
    run_lanes(c->plan, c->formula, c->vector_width, r.first + run * r.pitch, r.length, tile,
              run << r.shift, (row_state){0});
#endif
}

#pragma omp end declare target
