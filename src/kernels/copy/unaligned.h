/* Chunks at any byte address. Stores are always aligned, since a partial sector costs a write of
   its own; loads take the misalignment, which the cache absorbs. */
#pragma once

#include "kernels/chunk.h"

/* The aligned words that cover a chunk. Loading and shifting are separate steps so that a thread
   can have several loads in flight. */
typedef struct {
  chunk words;
  uint32_t next, skip;
} covering_words;

#pragma omp begin declare target

/* Reads nothing outside [begin, end); bytes out there are unspecified. */
OT_INLINE covering_words load_cover(uint64_t address, uint64_t begin, uint64_t end) {
  uint64_t first = address & ~(uint64_t)3;
  covering_words w = {.skip = (uint32_t)address & 3};
  if (__builtin_expect(first >= begin && first + CHUNK_BYTES + 4 <= end, 1)) {
    w.words = (chunk){AT(aliased_u32, first), AT(aliased_u32, first + 4),
                      AT(aliased_u32, first + 8), AT(aliased_u32, first + 12)};
    w.next = AT(aliased_u32, first + CHUNK_BYTES);
    return w;
  }
  w.skip = 0;
  OT_NO_UNROLL
  for (uint64_t at = address; at < address + CHUNK_BYTES; at++)
    w.words = shift_bytes(w.words, at >= begin && at < end ? AT(uint8_t, at) : 0, 1);
  return w;
}

OT_INLINE chunk covered_chunk(covering_words w) { return shift_bytes(w.words, w.next, w.skip); }

/* Stores those bytes of `value` whose index is in [begin, end), at an aligned address. */
OT_INLINE void store_clipped(uint64_t address, chunk value, int32_t begin, int32_t end) {
  if (begin <= 0 && end >= CHUNK_BYTES) {
    AT(chunk, address) = value;
    return;
  }
  OT_UNROLL
  for (int32_t at = 0; at < CHUNK_BYTES; at += 4) {
    uint32_t word = value[at / 4];
    if (at >= begin && at + 4 <= end) {
      AT(aliased_u32, address + (uint32_t)at) = word;
    } else if (at + 4 > begin && at < end) {
      OT_UNROLL
      for (int32_t byte = at; byte < at + 4; byte++, word >>= 8)
        if (byte >= begin && byte < end)
          AT(uint8_t, address + (uint32_t)byte) = (uint8_t)word;
    }
  }
}

#pragma omp end declare target
