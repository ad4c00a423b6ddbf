/* Finds the runs and the chunks of a tile in a tensor. */
#pragma once

#include "kernels/reduce/tile.h"

enum { LAST_BYTE = CHUNK_BYTES - 1, MAX_BATCH = 4 };

/* Each of the chunks that a thread handles at once. Their count is a constant. */
#define EACH_CHUNK(c, batch)                                                                       \
  OT_UNROLL                                                                                        \
  for (size_t(c) = 0; (c) < MAX_BATCH; (c)++)                                                      \
    if ((c) < (batch))

/* A shared tile and its outermost axis, in registers. If it has none, that axis leaves all alone.
 */
typedef struct {
  uint64_t address, jump;
  uint32_t skew, run, chunks, axis_count;
  uint32_t inverse_pitch, pitch, extent;
} runs;

/* A chunk belongs to the run that its last byte is in, or after. */
typedef struct {
  uint64_t address;
  uint32_t last; /* that byte's place in the run */
  bool exists;
} tile_chunk;

#pragma omp begin declare target

OT_INLINE runs find_runs(reduce_plan_pointer plan, const tile *t, uint32_t tensor) {
  const OT_CONSTANT shared_tile *m = &plan->shared[tensor];
  const OT_CONSTANT run_axis *axis = &plan->tables[0].runs[tensor];
  uint32_t skew = (uint32_t)t->at.address[tensor] % CHUNK_BYTES;
  return (runs){t->at.address[tensor] - skew,
                (uint64_t)axis->jump,
                skew,
                m->run - t->at.missing * m->run_cut,
                m->chunks,
                m->axis_count,
                axis->inverse_pitch,
                axis->pitch,
                axis->extent - t->at.missing * axis->is_cut};
}

OT_INLINE void step_to_run(tile_chunk *found, uint32_t inverse_pitch, uint32_t pitch,
                           uint32_t extent, uint64_t jump) {
  uint32_t index = divide_small(found->last, inverse_pitch);
  found->exists &= index < extent;
  found->last -= index * pitch;
  found->address += index * jump;
}

/* Finds a batch of chunks that are REDUCE_TEAM apart. */
OT_INLINE void find_chunks(reduce_plan_pointer plan, const tile *t, uint32_t tensor, const runs *r,
                           uint32_t first, uint32_t batch, tile_chunk *found) {
  uint32_t offset = first * CHUNK_BYTES;
  EACH_CHUNK (c, batch) {
    found[c] =
        (tile_chunk){r->address + offset + c * REDUCE_TEAM * CHUNK_BYTES,
                     offset + LAST_BYTE - r->skew + (uint32_t)c * REDUCE_TEAM * CHUNK_BYTES, true};
    step_to_run(&found[c], r->inverse_pitch, r->pitch, r->extent, r->jump);
  }
  OT_NO_UNROLL
  for (uint32_t i = 1; __builtin_expect(i < r->axis_count, 0); i++) {
    const OT_CONSTANT run_axis *axis = &plan->tables[i].runs[tensor];
    EACH_CHUNK (c, batch)
      step_to_run(&found[c], axis->inverse_pitch, axis->pitch,
                  axis->extent - t->at.missing * axis->is_cut, (uint64_t)axis->jump);
  }
  EACH_CHUNK (c, batch)
    found[c].exists &= found[c].last < r->run + LAST_BYTE;
}

#pragma omp end declare target
