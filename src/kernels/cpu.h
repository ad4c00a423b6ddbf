/* For loops that only a team of one thread runs: on the CPU. They go element by element through
   plain arrays, which the compiler turns into its widest vectors. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/chunk.h"

/* For an array that such loops go through, so that no vector straddles two cache lines. */
#define VECTOR_ALIGNED _Alignas(OT_SIMT ? CHUNK_BYTES : CPU_CACHE_LINE)

/* For a function with calls in nested loops, which the inlining threshold does not reach. */
#if OT_SIMT
#define INLINES_ITS_CALLS
#else
#define INLINES_ITS_CALLS __attribute__((flatten))
#endif

/* Several vectors at a time, and no further unrolling, which would only be slow to build. */
#define EACH_IN_VECTORS(i, count)                                                                  \
  _Pragma("clang loop unroll(disable) interleave_count(4)") for (size_t(i) = 0; (i) < (count);     \
                                                                 (i)++)

/* The address need not be valid. */
OT_INLINE void prefetch_run(uint64_t address, size_t bytes) {
  for (size_t at = 0; at < bytes; at += CPU_CACHE_LINE)
    __builtin_prefetch(&AT(char, address + at));
}

/* The same for one cache line, which is left in the second level. */
OT_INLINE void prefetch_far(uint64_t address) { __builtin_prefetch(&AT(char, address), 0, 2); }

/* Stores that pass the caches by, and so need not read their lines first. */
OT_INLINE void stream_chunks(uint64_t address, const void *from, size_t count) {
  for (size_t c = 0; c < count; c++) {
    chunk value;
    __builtin_memcpy(&value, (const char *)from + c * CHUNK_BYTES, CHUNK_BYTES);
    __builtin_nontemporal_store(value, &AT(chunk, address + c * CHUNK_BYTES));
  }
}

/* Copies part of a result. One of MIN_STREAMED_BYTES `is_streamed`. */
OT_INLINE void write_run(uint64_t address, const char *from, size_t bytes, bool is_streamed) {
  if (!is_streamed || bytes < MIN_STREAMED_RUN) {
    __builtin_memcpy(&AT(char, address), from, bytes);
    return;
  }
  size_t head = -address % CPU_CACHE_LINE, tail = (address + bytes) % CPU_CACHE_LINE;
  if (head)
    __builtin_memcpy(&AT(char, address), from, head);
  stream_chunks(address + head, from + head, (bytes - head - tail) / CHUNK_BYTES);
  if (tail)
    __builtin_memcpy(&AT(char, address + bytes - tail), from + bytes - tail, tail);
}

/* `size` is a constant, up to 8. */
OT_INLINE element element_at(const void *array, uint32_t size, size_t i) {
  switch (size) {
  case 1: return from_bits(((const uint8_t *)array)[i]);
  case 2: return from_bits(((const aliased_u16 *)array)[i]);
  case 4: return from_bits(((const aliased_u32 *)array)[i]);
  default: return from_bits(((const aliased_u64 *)array)[i]);
  }
}

OT_INLINE void set_element_at(void *array, uint32_t size, size_t i, element x) {
  switch (size) {
  case 1: ((uint8_t *)array)[i] = (uint8_t)x.low; break;
  case 2: ((aliased_u16 *)array)[i] = (uint16_t)x.low; break;
  case 4: ((aliased_u32 *)array)[i] = (uint32_t)x.low; break;
  default: ((aliased_u64 *)array)[i] = x.low;
  }
}
