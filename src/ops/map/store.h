/* Stores the chunks of a thread's batch. */
#pragma once

#include "ops/common/lone.h"
#include "ops/map/tile.h"

#pragma omp begin declare target

OT_INLINE bool has_chunk(const batch *b, size_t c) {
  return (CHUNKS > 32 ? b->exists : ot_pin((uint32_t)b->exists)) >> c & 1;
}

OT_INLINE void store_whole(const batch *b, const uint64_t *address, uint32_t bytes,
                           const chunk *from) {
  EACH_CHUNK (c) {
    if (has_chunk(b, c))
      store_bytes(address[c], bytes, from[c]);
  }
}

OT_INLINE void store_tail(plan_pointer plan, const decoded_step *step, const batch *b,
                          const chunk *from) {
  EACH_CHUNK (c) {
    uint32_t first = ot_pin(b->first[c]),
             bytes = has_chunk(b, c) ? bytes_in_chunk(plan, step, first) : 0;
    uint64_t address = as_element(step->data).low + (uint64_t)first * step->size;
    chunk left = from[c];
    OT_NO_UNROLL
    for (uint32_t i = 0; i < bytes; i++, left = shift_bytes(left, 0, 1))
      store_bytes(address + i, 1, left);
  }
}

OT_INLINE void store_singly(plan_pointer plan, const decoded_step *step, const batch *b,
                            const chunk *from) {
  chunk left[CHUNKS];
  EACH_CHUNK (c)
    left[c] = from[c];
  OT_NO_UNROLL
  for (uint32_t i = 0; i < plan->lanes; i++) {
    uint64_t address[CHUNKS];
    locate(plan, step, b, i, address);
    EACH_CHUNK (c) {
      if (has_chunk(b, c) && ot_pin(b->first[c]) + i < plan->count)
        store_bytes(address[c], step->size, left[c]);
      left[c] = shift_element(left[c], left[c], step->size);
    }
  }
}

OT_INLINE void store(plan_pointer plan, const decoded_step *step, const batch *b,
                     const chunk *from) {
  uint32_t size = step->size, bytes = plan->lanes * size;
  if (step->access == DENSE && b->is_full && bytes >= 8) {
    uint64_t first = as_element(step->data).low + (uint64_t)b->first[0] * size;
    if (bytes == 8)
      EACH_CHUNK (c)
        store_bytes(first + c * TEAM * 8, 8, from[c]);
    else if (!OT_HAS_LANES && CHUNKS > 1 && (uint64_t)plan->count * size >= MIN_STREAMED_BYTES)
      stream_chunks(first, from, CHUNKS);
    else
      EACH_CHUNK (c)
        AT(chunk, first + c * TEAM * CHUNK_BYTES) = from[c];
  } else if (step->access <= ALIGNED && !b->has_tail) {
    uint64_t address[CHUNKS];
    locate_whole(plan, step, b, size, address);
    switch (bytes) {
    case 1: store_whole(b, address, 1, from); break;
    case 2: store_whole(b, address, 2, from); break;
    case 4: store_whole(b, address, 4, from); break;
    case 8: store_whole(b, address, 8, from); break;
    default: store_whole(b, address, CHUNK_BYTES, from);
    }
  } else if (SINGLY) {
    store_singly(plan, step, b, from);
  } else {
    store_tail(plan, step, b, from);
  }
}

#pragma omp end declare target
