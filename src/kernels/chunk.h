/* Sixteen bytes, the widest access that a lane has, and the ways that kernels load and store them.
   Addresses are integers, so that every access is known to be to device memory. */
#pragma once

#include "base/element.h"

enum { CHUNK_BYTES = 16 };

typedef uint32_t chunk __attribute__((ext_vector_type(4), may_alias));
typedef uint32_t half_chunk __attribute__((ext_vector_type(2), may_alias));
typedef uint64_t aliased_u64 __attribute__((may_alias));
typedef uint32_t aliased_u32 __attribute__((may_alias));
typedef uint16_t aliased_u16 __attribute__((may_alias));

#define AT(type, address) (*(OT_GLOBAL type *)(uintptr_t)(address))
/* A kernel's view of its plan, or of a table `offset` bytes into it. */
#define IN_PLAN(type, plan, offset)                                                                \
  ((const OT_CONSTANT type *)((const OT_CONSTANT char *)(plan) + (offset)))

/* Call a function with a size, of up to 8 or up to 16 bytes, as a constant first argument. */
#define FOR_WORD_SIZE(size, function, ...)                                                         \
  ((size) == 8   ? function(8, __VA_ARGS__)                                                        \
   : (size) == 4 ? function(4, __VA_ARGS__)                                                        \
   : (size) == 2 ? function(2, __VA_ARGS__)                                                        \
                 : function(1, __VA_ARGS__))
#define FOR_SIZE(size, function, ...)                                                              \
  ((size) == CHUNK_BYTES ? function(CHUNK_BYTES, __VA_ARGS__)                                      \
                         : FOR_WORD_SIZE(size, function, __VA_ARGS__))

#pragma omp begin declare target

/* `bytes` is a power of two up to 16, to which the address is aligned. The rest is zero. */
OT_INLINE chunk load_bytes(uint64_t address, uint32_t bytes) {
  switch (bytes) {
  case 1: return (chunk){AT(uint8_t, address), 0, 0, 0};
  case 2: return (chunk){AT(aliased_u16, address), 0, 0, 0};
  case 4: return (chunk){AT(aliased_u32, address), 0, 0, 0};
  case 8: {
    half_chunk words = AT(half_chunk, address);
    return (chunk){words.x, words.y, 0, 0};
  }
  default: return AT(chunk, address);
  }
}

/* Unpinned, a narrow store makes LLVM hold every chunk as 16 separate bytes. */
OT_INLINE void store_bytes(uint64_t address, uint32_t bytes, chunk value) {
  switch (bytes) {
  case 1: AT(uint8_t, address) = (uint8_t)ot_pin(value.x); break;
  case 2: AT(aliased_u16, address) = (uint16_t)ot_pin(value.x); break;
  case 4: AT(aliased_u32, address) = value.x; break;
  case 8: AT(half_chunk, address) = value.xy; break;
  default: AT(chunk, address) = value;
  }
}

/* The lane emulator chooses as it runs. */
#if defined(OT_NATIVE_ASYNC_COPY)
#define COPIES_ARE_ASYNC 1
#elif defined(OT_EMULATED_ASYNC_COPY)
#define COPIES_ARE_ASYNC OT_EMULATED_ASYNC_COPY
#else
#define COPIES_ARE_ASYNC 0
#define ot_native_begin_copy(to, from) (void)0
#define ot_native_copy_or_clear(to, from, bytes, copies) (void)0
#define ot_native_await_copies() (void)0
#define ot_native_close_batch() (void)0
#define OT_NATIVE_AWAIT_BATCHES(left) (void)0
#endif

/* Says that only the first `size(vendor)` bytes of a team's array are there on that vendor's cards.
   The lane emulator checks it. */
#ifndef OT_SIZED_BY_VENDOR
#define OT_SIZED_BY_VENDOR(array, size) (void)0
#endif

/* A copy to shared memory, in steps, so that a thread can have many in flight. The chunk has
   arrived after await_copies. */
OT_INLINE chunk begin_copy(OT_LOCAL chunk *to, uint64_t address) {
  (void)to;
  if (!COPIES_ARE_ASYNC)
    return AT(chunk, address);
  ot_native_begin_copy(to, address);
  return 0;
}

OT_INLINE void end_copy(OT_LOCAL chunk *to, chunk begun) {
  if (!COPIES_ARE_ASYNC)
    *to = begun;
}

OT_INLINE void await_copies(void) {
  if (COPIES_ARE_ASYNC)
    ot_native_await_copies();
}

OT_INLINE element as_element(chunk c) {
  return (element){c.x | (uint64_t)c.y << 32, c.z | (uint64_t)c.w << 32};
}

OT_INLINE chunk as_chunk(element x) {
  return (chunk){(uint32_t)x.low, (uint32_t)(x.low >> 32), (uint32_t)x.high,
                 (uint32_t)(x.high >> 32)};
}

/* For an `index` that is a constant once loops are unrolled. */
OT_INLINE element get_element(chunk c, uint32_t size, uint32_t index) {
  if (size <= 4)
    return from_bits(c[index * size / 4] >> (index * size % 4 * 8));
  return as_element(size == 8 && index ? c.zwzw : c);
}

/* The same; the element's place must hold zeros. */
OT_INLINE chunk put_element(chunk c, uint32_t size, uint32_t index, element x) {
  if (size <= 4)
    c[index * size / 4] |= ((uint32_t)x.low & UINT32_MAX >> (32 - 8 * size))
                           << index * size % 4 * 8;
  else if (size == 16)
    c = as_chunk(x);
  else if (index)
    c.zw = as_chunk(x).xy;
  else
    c.xy = as_chunk(x).xy;
  return c;
}

/* The 16 bytes that start `bytes` (0 to 3) into `words`, with `next` after them. */
OT_INLINE chunk shift_bytes(chunk words, uint32_t next, uint32_t bytes) {
  uint32_t all[] = {words.x, words.y, words.z, words.w, next};
  chunk result;
  OT_ALWAYS_UNROLL
  for (int i = 0; i < 4; i++)
    result[i] = (uint32_t)((all[i] | (uint64_t)all[i + 1] << 32) >> (8 * bytes & 31));
  return result;
}

/* Drops the first element, and appends the first of `incoming`. Rolled loops walk a chunk this way,
   since a register cannot be indexed. */
OT_INLINE chunk shift_element(chunk c, chunk incoming, uint32_t size) {
  if (size < 4)
    return shift_bytes(c, incoming.x, size);
  if (size == 4)
    return (chunk){c.y, c.z, c.w, incoming.x};
  return size == 8 ? (chunk){c.z, c.w, incoming.x, incoming.y} : incoming;
}

#pragma omp end declare target
