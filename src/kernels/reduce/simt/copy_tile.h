/* How lanes copy a tile: each takes every REDUCE_TEAM-th chunk. */
#pragma once

#include "kernels/reduce/shared_tile.h"

#pragma omp begin declare target

OT_INLINE chunk load_inside(uint64_t address, uint64_t begin, uint64_t end) {
  chunk c = 0;
  OT_NO_UNROLL
  for (uint32_t i = 0; i < CHUNK_BYTES; i++)
    c = shift_bytes(c, address + i - begin < end - begin ? AT(uint8_t, address + i) : 0, 1);
  return c;
}

/* A chunk at either end of the tensor may reach outside it. */
OT_INLINE void load_chunks(reduce_plan_pointer plan, const tile *t, bool is_near_an_end) {
  OT_LOCAL chunk *chunks = &IN_TILE(chunk, t, 0);
  runs r = find_runs(plan, t, INPUT);
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < r.chunks; first += MAX_BATCH * REDUCE_TEAM) {
    tile_chunk found[MAX_BATCH];
    chunk incoming[MAX_BATCH] = {0};
    find_chunks(plan, t, INPUT, &r, first, MAX_BATCH, found);
    EACH_CHUNK (c, MAX_BATCH) {
      uint64_t address = found[c].address;
      if (is_near_an_end && found[c].exists &&
          (address < plan->begin || address + CHUNK_BYTES > plan->end)) {
        (chunks + first)[c * REDUCE_TEAM] = load_inside(address, plan->begin, plan->end);
        found[c].exists = false;
      }
      if (found[c].exists)
        incoming[c] = begin_copy(chunks + first + c * REDUCE_TEAM, address);
    }
    EACH_CHUNK (c, MAX_BATCH)
      if (found[c].exists)
        end_copy(chunks + first + c * REDUCE_TEAM, incoming[c]);
  }
}

/* For a shared tile that is one run. */
OT_INLINE void load_run(reduce_plan_pointer plan, const tile *t) {
  runs r = find_runs(plan, t, INPUT);
  OT_NO_UNROLL
  for (uint32_t at = ot_thread() * CHUNK_BYTES, end = r.skew + r.run; at < end;
       at += MAX_BATCH * REDUCE_TEAM * CHUNK_BYTES) {
    OT_LOCAL chunk *to = &IN_TILE(chunk, t, at);
    chunk incoming[MAX_BATCH] = {0};
    EACH_CHUNK (c, MAX_BATCH)
      if ((uint32_t)c * REDUCE_TEAM * CHUNK_BYTES < end - at)
        incoming[c] =
            begin_copy(to + c * REDUCE_TEAM, r.address + at + c * REDUCE_TEAM * CHUNK_BYTES);
    EACH_CHUNK (c, MAX_BATCH)
      if ((uint32_t)c * REDUCE_TEAM * CHUNK_BYTES < end - at)
        end_copy(to + c * REDUCE_TEAM, incoming[c]);
  }
}

/* await_copies and a barrier must follow. */
OT_INLINE void load_tile(reduce_plan_pointer plan, const tile *t, bool is_only_read) {
  (void)is_only_read;
  if (t->at.address[INPUT] - plan->first_inner >= plan->inner_range)
    load_chunks(plan, t, true);
  else if (plan->shared[INPUT].axis_count)
    load_chunks(plan, t, false);
  else
    load_run(plan, t);
}

/* Stores the bytes in [begin, end), which are whole units. Where rows are misaligned most waves
   have a lane with only part of a chunk, so that must be quick too. */
OT_INLINE void store_part(uint64_t address, chunk value, int32_t begin, int32_t end,
                          uint32_t unit) {
  if (begin <= 0 && end >= CHUNK_BYTES) {
    AT(chunk, address) = value;
    return;
  }
  uint32_t bytes =
      (0xffffU << (begin > 0 ? begin : 0)) & 0xffffU >> (end < CHUNK_BYTES ? CHUNK_BYTES - end : 0);
  uint32_t words = bytes & bytes >> 3;
  EACH_UP_TO (i, 4)
    if (words >> 4 * i & 1)
      AT(aliased_u32, address + i * sizeof(uint32_t)) = value[i];
  /* What is left is the top of one word and the bottom of another. */
  uint32_t rest = bytes & ~((words & 0x1111) * 15);
  OT_NO_UNROLL
  for (; unit < 4 && rest; rest &= rest - 1, rest &= unit == 2 ? rest - 1 : rest) {
    uint32_t at = (uint32_t)__builtin_ctz(rest);
    uint32_t word = (at < 8    ? (at < 4 ? value.x : value.y)
                     : at < 12 ? value.z
                               : value.w) >>
                    at % 4 * 8;
    store_bytes(address + at, unit == 2 ? 2 : 1, word);
  }
}

OT_INLINE void store_tile(reduce_plan_pointer plan, const tile *t, uint32_t batch) {
  const OT_LOCAL chunk *chunks = &IN_TILE(chunk, t, plan->shared[OUTPUT].at);
  runs r = find_runs(plan, t, OUTPUT);
  uint32_t unit = plan->shared[OUTPUT].unit;
  if (!r.axis_count && (r.skew | r.run) % CHUNK_BYTES == 0) {
    _Pragma("unroll 4") for (uint32_t c = ot_thread(); c < r.run / CHUNK_BYTES; c += REDUCE_TEAM)
        AT(chunk, r.address + (uint64_t)c * CHUNK_BYTES) = chunks[c];
    return;
  }
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < r.chunks; first += batch * REDUCE_TEAM) {
    tile_chunk found[MAX_BATCH];
    find_chunks(plan, t, OUTPUT, &r, first, batch, found);
    EACH_CHUNK (c, batch) {
      int32_t begin = LAST_BYTE - (int32_t)found[c].last;
      if (found[c].exists)
        store_part(found[c].address, (chunks + first)[c * REDUCE_TEAM], begin,
                   begin + (int32_t)r.run, unit);
    }
  }
}

#pragma omp end declare target
