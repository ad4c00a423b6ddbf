/* Copies a tile between a tensor and shared memory. */
#pragma once

#include "ops/move/unaligned.h"
#include "ops/reduce/line_tile.h"

enum { CHUNKS_AT_ONCE = 4 };

/* A chunk of a mirror. It belongs to the run that its last byte is in, or after. */
typedef struct {
  uint64_t address;
  int32_t from; /* its first byte's place in that run; past the run if it holds nothing */
} mirrored_chunk;

#pragma omp begin declare target

OT_INLINE int32_t run_bytes(line_plan_pointer plan, const tile *t, uint32_t tensor) {
  return (int32_t)(plan->mirrors[tensor].run - t->missing * plan->mirrors[tensor].run_cut);
}

/* Finds `count` chunks that are TEAM apart. */
OT_INLINE void find_chunks(line_plan_pointer plan, const tile *t, uint32_t tensor, uint32_t first,
                           uint32_t count, mirrored_chunk *found) {
  enum { LAST_BYTE = CHUNK_BYTES - 1, NOWHERE = 1 << 30 };
  uint32_t skew = (uint32_t)t->address[tensor] % CHUNK_BYTES;
  EACH_UP_TO (c, count)
    found[c] = (mirrored_chunk){t->address[tensor],
                                (int32_t)((first + c * TEAM) * CHUNK_BYTES + LAST_BYTE - skew)};
  OT_NO_UNROLL
  for (uint32_t i = 0; i < plan->mirrors[tensor].axis_count; i++) {
    const OT_CONSTANT run_axis *axis = &plan->tables[i].runs[tensor];
    uint32_t inverse = axis->inverse_pitch, pitch = axis->pitch,
             extent = axis->extent - t->missing * axis->is_cut;
    uint64_t stride = (uint64_t)axis->stride;
    EACH_UP_TO (c, count) {
      uint32_t index = divide_small((uint32_t)found[c].from, inverse);
      found[c].from = index < extent ? found[c].from - (int32_t)(index * pitch) : NOWHERE;
      found[c].address += index * stride;
    }
  }
  EACH_UP_TO (c, count) {
    found[c].from -= LAST_BYTE;
    found[c].address += (uint64_t)(int64_t)found[c].from;
  }
}

OT_INLINE chunk load_inside(uint64_t address, uint64_t begin, uint64_t end) {
  chunk c = 0;
  OT_NO_UNROLL
  for (uint64_t at = address; at < address + CHUNK_BYTES; at++)
    c = shift_bytes(c, at >= begin && at < end ? AT(uint8_t, at) : 0, 1);
  return c;
}

/* A barrier must follow. */
OT_INLINE void load_tile(line_plan_pointer plan, const tile *t) {
  OT_LOCAL chunk *chunks = &IN_TILE(chunk, t, 0);
  int32_t run = run_bytes(plan, t, INPUT);
  uint64_t begin = plan->begin, end = plan->end;
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < plan->mirrors[INPUT].chunks;
       first += CHUNKS_AT_ONCE * TEAM) {
    mirrored_chunk found[CHUNKS_AT_ONCE];
    chunk incoming[CHUNKS_AT_ONCE] = {0};
    bool is_inside[CHUNKS_AT_ONCE];
    find_chunks(plan, t, INPUT, first, CHUNKS_AT_ONCE, found);
    EACH_UP_TO (c, CHUNKS_AT_ONCE) {
      is_inside[c] = (found[c].address >= begin) & (found[c].address + CHUNK_BYTES <= end);
      if ((found[c].from < run) & is_inside[c])
        incoming[c] = begin_copy(&chunks[first + c * TEAM], found[c].address);
    }
    EACH_UP_TO (c, CHUNKS_AT_ONCE) {
      if ((found[c].from < run) & is_inside[c])
        end_copy(&chunks[first + c * TEAM], incoming[c]);
      else if (__builtin_expect(found[c].from < run, 0))
        chunks[first + c * TEAM] = load_inside(found[c].address, begin, end);
    }
  }
  await_copies();
}

OT_INLINE void store_tile(line_plan_pointer plan, const tile *t) {
  const OT_LOCAL chunk *chunks = &IN_TILE(chunk, t, plan->mirrors[OUTPUT].at);
  int32_t run = run_bytes(plan, t, OUTPUT);
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < plan->mirrors[OUTPUT].chunks;
       first += CHUNKS_AT_ONCE * TEAM) {
    mirrored_chunk found[CHUNKS_AT_ONCE];
    find_chunks(plan, t, OUTPUT, first, CHUNKS_AT_ONCE, found);
    EACH_UP_TO (c, CHUNKS_AT_ONCE)
      if (found[c].from < run)
        store_clipped(found[c].address, chunks[first + c * TEAM], -found[c].from,
                      run - found[c].from);
  }
}

#pragma omp end declare target
