/* How lanes fill a reduction's tile with the results of a formula. */
#pragma once

#include "kernels/fused/fused_reduction.h"
#include "kernels/reduce/shared_tile.h"

#pragma omp begin declare target

/* Where the tile has the vector of this number, in bytes. Patches go down the tile first, so that a
   team soon uses all of a transposed input's sectors. Past a row's end it gives `end`. */
OT_INLINE uint32_t place_in_tile(formula_plan_pointer plan, uint32_t vector, uint32_t bytes,
                                 bool in_patches, uint32_t end) {
  if (!in_patches)
    return vector * bytes;
  uint32_t patch = vector / PATCH_THREADS;
  uint32_t row = divmod(&patch, &plan->patches_down) * PATCH_HEIGHT +
                 vector / PATCH_WIDTH % PATCH_HEIGHT,
           column = (patch * PATCH_WIDTH + vector % PATCH_WIDTH) * bytes;
  return column < plan->row_bytes ? row * plan->row_bytes + column : end;
}

OT_INLINE void fill_from_formula(reduce_plan_pointer plan, tile *t, const void *context) {
  const fused_reduction *c = context;
  runs r = find_runs(plan, t, INPUT);
  uint32_t shift = element_shift(plan), bytes = c->vector_width << shift,
           end = r.chunks * CHUNK_BYTES;
  frame f;
  f.plan = IN_PLAN(formula_plan, plan, c->formula_at);
  f.tile = t->memory;
  uint32_t vectors = c->in_patches ? ((f.plan->row_bytes - 1) / (PATCH_WIDTH * bytes) + 1) *
                                         f.plan->patches_down.value * PATCH_THREADS
                                   : end / bytes;
  OT_NO_UNROLL
  for (uint32_t vector = ot_thread(); vector < vectors; vector += c->unroll * REDUCE_TEAM) {
    tile_chunk found[MAX_UNROLL];
    uint32_t own[MAX_UNROLL];
    EACH_VECTOR (u, c->unroll) {
      own[u] = place_in_tile(f.plan, vector + u * REDUCE_TEAM, bytes, c->in_patches, end);
      found[u] = (tile_chunk){r.address + own[u], own[u] + bytes - 1 - r.skew,
                              !c->in_patches || own[u] < end};
    }
    OT_NO_UNROLL
    for (uint32_t i = 0; i < r.axis_count; i++) {
      const OT_CONSTANT run_axis *axis = &plan->tables[i].runs[INPUT];
      EACH_VECTOR (u, c->unroll)
        step_to_run(&found[u], axis->inverse_pitch, axis->pitch,
                    axis->extent - t->at.missing * axis->is_cut, (uint64_t)axis->jump);
    }
    bool has_work = false;
    EACH_VECTOR (u, c->unroll) {
      bool exists = found[u].exists && found[u].last < r.run + bytes - 1;
      f.places[u] =
          place_at(f.plan, (uint32_t)(found[u].address >> shift), exists, own[u] >> shift);
      has_work |= exists;
    }
    if (has_work)
      c->formula(&f);
  }
}

#pragma omp end declare target
