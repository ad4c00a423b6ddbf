/* Which elements a thread of the machine has, and where an operand keeps them. The including file
   first defines THREADS; CHUNKS, the length of a thread's accumulator; ANY_ACCESS, without which
   there are no patches, and every operand, random bits too, is in aligned chunks; and SINGLY,
   without which only inputs in memory may be unaligned, and nothing is ANYHOW or a position. */
#pragma once

#include "ops/common/chunk.h"
#include "ops/map/machine.h"
#include "tuning.h"

enum { TEAM = OT_TEAM_SIZE(THREADS) };

#pragma omp begin declare target

typedef const OT_CONSTANT map_plan *plan_pointer;

/* A map_step in registers. */
typedef struct {
  uint32_t action, fetch, fetch_slot, operand_slot, swap, third_slot, result_slot;
  uint32_t size, access, gives, is_light, strides_at;
  chunk data;
} decoded_step;

typedef struct {
  uint32_t first[CHUNKS]; /* each chunk's first element; 0 if it has none, which is safe to load */
  uint64_t exists;        /* a bit for each chunk */
  bool is_full;           /* all exist, are whole, and are TEAM chunks apart */
  bool has_tail;          /* the last element is inside one of them */
} batch;

OT_INLINE OT_LOCAL chunk *slot_at(OT_LOCAL chunk *slots, uint32_t slot) {
  return slots + (size_t)(slot * CHUNKS * TEAM);
}

OT_INLINE void keep(OT_LOCAL chunk *slots, uint32_t slot, const chunk *from) {
  if (slot != NO_SLOT)
    EACH_CHUNK (c)
      slot_at(slots, slot)[c * TEAM] = from[c];
}

#define FIELD(name) .name = (uint32_t)get_element(fields, 1, offsetof(map_step, name)).low & 0xff

/* Two wide loads. Field by field, AMD would use the vector unit, and lose sight of the fact that
   all lanes branch alike. */
OT_INLINE decoded_step read_step(const OT_CONSTANT map_step *at) {
  chunk fields = IN_PLAN(chunk, at, 0)[0], data = IN_PLAN(chunk, at, 0)[1];
  return (decoded_step){.action = fields.y & 0xffff,
                        FIELD(fetch),
                        FIELD(fetch_slot),
                        FIELD(operand_slot),
                        .swap = fields.z >> 24 & SWAPS,
                        FIELD(third_slot),
                        FIELD(result_slot),
                        FIELD(size),
                        FIELD(access),
                        FIELD(gives),
                        .is_light = fields.z >> 24 & LIGHT,
                        .strides_at = fields.w,
                        .data = data};
}

/* At least the count if the chunk has no element. In a patch, a wave covers 4 chunks of each of 8
   rows, which fills sectors along both axes. */
OT_INLINE uint32_t first_in_patch(plan_pointer plan, uint32_t tile, uint32_t position) {
  uint32_t lanes = plan->lanes, width = plan->patch_width;
  uint32_t column = peel(&tile, &plan->patches_across) * MAP_PATCH_COLUMNS + (position & 3) +
                    (position >> 3 & 12);
  uint32_t row = tile * MAP_PATCH_ROWS + (position >> 2 & 7) + (position >> 7) * 8;
  /* A row owns the chunks that start in it. */
  uint32_t first = ((row * width + lanes - 1) & -lanes) + column * lanes;
  return row < plan->patch_rows && first < (row + 1) * width ? first : plan->count;
}

OT_INLINE void find_batch(plan_pointer plan, uint32_t tile, uint32_t position, batch *b) {
  uint32_t count = plan->count, lanes = plan->lanes;
  EACH_CHUNK (c)
    b->first[c] = (tile * MAP_TILE_CHUNKS + position + (uint32_t)c * TEAM) * lanes;
  b->is_full = tile < plan->full_tiles;
  b->exists = UINT64_MAX >> (64 - CHUNKS);
  b->has_tail = false;
  if (b->is_full)
    return;
  if (ANY_ACCESS && plan->patch_rows)
    EACH_CHUNK (c)
      b->first[c] = first_in_patch(plan, tile, position + (uint32_t)c * TEAM);
  EACH_CHUNK (c) {
    bool exists = b->first[c] < count;
    b->has_tail |= exists && b->first[c] + lanes > count;
    b->exists ^= (uint64_t)!exists << c;
    b->first[c] = exists ? b->first[c] : 0;
  }
}

/* The address of element `skip` of each chunk. Past the last element it wraps around to the first.
 */
OT_INLINE void locate(plan_pointer plan, const decoded_step *step, const batch *b, uint32_t skip,
                      uint64_t *address) {
  const OT_CONSTANT divisor *dim = IN_PLAN(divisor, plan, plan->dims_at);
  const OT_CONSTANT uint64_t *stride = IN_PLAN(uint64_t, plan, step->strides_at);
  uint32_t rest[CHUNKS], left = plan->rank;
  EACH_CHUNK (c) {
    rest[c] = ot_pin(b->first[c]) + skip;
    address[c] = as_element(step->data).low;
  }
  OT_NO_UNROLL
  do {
    EACH_CHUNK (c)
      address[c] += peel(&rest[c], dim) * *stride;
  } while (dim++, stride++, --left);
}

/* For chunks that are each one access. `size` is the step between neighbouring elements. */
OT_INLINE void locate_whole(plan_pointer plan, const decoded_step *step, const batch *b,
                            uint32_t size, uint64_t *address) {
  if (step->access == DENSE)
    EACH_CHUNK (c)
      address[c] = as_element(step->data).low + (uint64_t)ot_pin(b->first[c]) * size;
  else
    locate(plan, step, b, 0, address);
}

/* Only dense operands can have a chunk that the last element cuts short. */
OT_INLINE uint32_t bytes_in_chunk(plan_pointer plan, const decoded_step *step, uint32_t first) {
  return min_u32(plan->lanes, plan->count - first) * step->size;
}

#pragma omp end declare target
