/* Combines a sequence as a binary counter does, so that its error is that of a tree. It is for the
   CPU, where one thread has all of a tile. */
#pragma once

#include "kernels/reduce/reducers/accumulator.h"

typedef struct {
  uint32_t count;
  accumulator carries[16];
} cascade;

#pragma omp begin declare target

OT_INLINE void cascade_add(reducer_kind kind, ot_dtype t, cascade *c, accumulator x) {
  uint32_t level = 0;
  for (uint32_t carries = c->count++; carries & 1; carries >>= 1)
    x = reducer_combine(kind, t, c->carries[level++], x);
  c->carries[level] = x;
}

OT_INLINE accumulator cascade_total(reducer_kind kind, ot_dtype t, const cascade *c) {
  accumulator x = reducer_start(kind, t);
  for (uint32_t left = c->count; left; left &= left - 1)
    x = reducer_combine(kind, t, c->carries[__builtin_ctz(left)], x);
  return x;
}

#pragma omp end declare target
