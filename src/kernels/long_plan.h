/* For a file that defines OT_LONG_PLAN: see OT_CONSTANT in primitives.h. */
#pragma once

#include "kernels/chunk.h"

/* In a kernel's top function, with all of its `team` threads. The type is made of whole chunks. */
#ifdef OT_PLAN_IN_SHARED
#define FETCH_PLAN(type, argument, team)                                                           \
  __extension__({                                                                                  \
    _Static_assert(sizeof(type) % CHUNK_BYTES == 0, "a plan is copied in chunks");                 \
    OT_SHARED chunk copy[sizeof(type) / CHUNK_BYTES];                                              \
    copy_to_team((uintptr_t)(argument), copy, sizeof(type) / CHUNK_BYTES, team);                   \
    IN_PLAN(type, copy, 0);                                                                        \
  })
#else
#define FETCH_PLAN(type, argument, team) IN_PLAN(type, (uintptr_t)(argument), 0)
#endif

#pragma omp begin declare target

OT_INLINE void copy_to_team(uint64_t from, OT_LOCAL chunk *to, uint32_t chunks, uint32_t team) {
  for (uint32_t first = 0; first < chunks; first += team) {
    uint32_t i = first + ot_thread();
    if (i < chunks)
      to[i] = AT(chunk, from + (uint64_t)i * CHUNK_BYTES);
  }
  ot_barrier();
}

#pragma omp end declare target
