/* Copies a tile between a tensor and shared memory. The including file first defines CHUNKS, the
   number that a thread handles at once. */
#pragma once

#include "ops/move/unaligned.h"
#include "ops/reduce/line_tile.h"

#define EACH_IN_BATCH(c)                                                                           \
  OT_UNROLL                                                                                        \
  for (uint32_t(c) = 0; (c) < CHUNKS; (c)++)

enum { LAST_BYTE = CHUNK_BYTES - 1 };

/* A mirror and its outermost axis, in registers. If it has none, that axis leaves all alone. */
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
} mirrored_chunk;

#pragma omp begin declare target

OT_INLINE runs find_runs(line_plan_pointer plan, const tile *t, uint32_t tensor) {
  const OT_CONSTANT mirror *m = &plan->mirrors[tensor];
  const OT_CONSTANT run_axis *axis = &plan->tables[0].runs[tensor];
  uint32_t skew = (uint32_t)t->address[tensor] % CHUNK_BYTES;
  return (runs){t->address[tensor] - skew,
                (uint64_t)axis->jump,
                skew,
                m->run - t->missing * m->run_cut,
                m->chunks,
                m->axis_count,
                axis->inverse_pitch,
                axis->pitch,
                axis->extent - t->missing * axis->is_cut};
}

OT_INLINE void step_to_run(mirrored_chunk *found, uint32_t inverse_pitch, uint32_t pitch,
                           uint32_t extent, uint64_t jump) {
  uint32_t index = divide_small(found->last, inverse_pitch);
  found->exists &= index < extent;
  found->last -= index * pitch;
  found->address += index * jump;
}

/* Finds a batch of chunks that are TEAM apart. */
OT_INLINE void find_chunks(line_plan_pointer plan, const tile *t, uint32_t tensor, const runs *r,
                           uint32_t first, mirrored_chunk *found) {
  uint32_t offset = first * CHUNK_BYTES;
  EACH_IN_BATCH (c) {
    found[c] = (mirrored_chunk){r->address + offset + (uint64_t)c * TEAM * CHUNK_BYTES,
                                offset + LAST_BYTE - r->skew + c * TEAM * CHUNK_BYTES, true};
    step_to_run(&found[c], r->inverse_pitch, r->pitch, r->extent, r->jump);
  }
  OT_NO_UNROLL
  for (uint32_t i = 1; __builtin_expect(i < r->axis_count, 0); i++) {
    const OT_CONSTANT run_axis *axis = &plan->tables[i].runs[tensor];
    EACH_IN_BATCH (c)
      step_to_run(&found[c], axis->inverse_pitch, axis->pitch,
                  axis->extent - t->missing * axis->is_cut, (uint64_t)axis->jump);
  }
  EACH_IN_BATCH (c)
    found[c].exists &= found[c].last < r->run + LAST_BYTE;
}

OT_INLINE chunk load_inside(uint64_t address, uint64_t begin, uint64_t end) {
  chunk c = 0;
  OT_NO_UNROLL
  for (uint32_t i = 0; i < CHUNK_BYTES; i++)
    c = shift_bytes(c, address + i - begin < end - begin ? AT(uint8_t, address + i) : 0, 1);
  return c;
}

/* A chunk at either end of the tensor may reach outside it. */
OT_INLINE void load_chunks(line_plan_pointer plan, const tile *t, bool is_near_an_end) {
  OT_LOCAL chunk *chunks = &IN_TILE(chunk, t, 0);
  runs r = find_runs(plan, t, INPUT);
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < r.chunks; first += CHUNKS * TEAM) {
    mirrored_chunk found[CHUNKS];
    chunk incoming[CHUNKS] = {0};
    find_chunks(plan, t, INPUT, &r, first, found);
    EACH_IN_BATCH (c) {
      uint64_t address = found[c].address;
      if (is_near_an_end && found[c].exists &&
          (address < plan->begin || address + CHUNK_BYTES > plan->end)) {
        chunks[first + c * TEAM] = load_inside(address, plan->begin, plan->end);
        found[c].exists = false;
      }
      if (found[c].exists)
        incoming[c] = begin_copy(chunks + first + c * TEAM, address);
    }
    EACH_IN_BATCH (c)
      if (found[c].exists)
        end_copy(chunks + first + c * TEAM, incoming[c]);
  }
}

/* A barrier must follow. */
OT_INLINE void load_tile(line_plan_pointer plan, const tile *t) {
  if (t->address[INPUT] - plan->first_inner < plan->inner_range)
    load_chunks(plan, t, false);
  else
    load_chunks(plan, t, true);
  await_copies();
}

OT_INLINE void store_tile(line_plan_pointer plan, const tile *t) {
  const OT_LOCAL chunk *chunks = &IN_TILE(chunk, t, plan->mirrors[OUTPUT].at);
  runs r = find_runs(plan, t, OUTPUT);
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < r.chunks; first += CHUNKS * TEAM) {
    mirrored_chunk found[CHUNKS];
    find_chunks(plan, t, OUTPUT, &r, first, found);
    EACH_IN_BATCH (c) {
      int32_t begin = LAST_BYTE - (int32_t)found[c].last;
      if (found[c].exists)
        store_clipped(found[c].address, (chunks + first)[c * TEAM], begin, begin + (int32_t)r.run);
    }
  }
}

#pragma omp end declare target
