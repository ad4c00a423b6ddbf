/* The threads that share a line are a group. */
#pragma once

#include "kernels/reduce/reducers/accumulator.h"

/* A group's threads differ in `bits` bits of their number, from bit `shift` up. */
typedef struct {
  uint32_t team, shift, bits; /* the first is the size of the team, a constant */
  uint32_t member, line;      /* this thread's */
} group;

typedef enum { FOR_EVERY_MEMBER, FOR_FIRST_MEMBER } audience;

#pragma omp begin declare target

OT_INLINE group find_group(uint32_t team, uint32_t shift, uint32_t bits) {
  if (!OT_SIMT)
    return (group){.team = team};
  uint32_t thread = ot_thread();
  return (group){team, shift, bits, thread >> shift & ((1U << bits) - 1),
                 (thread & ((1U << shift) - 1)) | thread >> (shift + bits) << shift};
}

/* `places` has room for `count` accumulators, word by word. */
OT_INLINE void put_accumulator(reducer_kind kind, ot_dtype t, OT_LOCAL uint64_t *places,
                               uint32_t count, uint32_t at, accumulator x) {
  EACH_WORD (w, kind, t)
    places[w * count + at] = x.words[w];
}

OT_INLINE accumulator get_accumulator(reducer_kind kind, ot_dtype t,
                                      const OT_LOCAL uint64_t *places, uint32_t count,
                                      uint32_t at) {
  accumulator x = {{0}};
  EACH_WORD (w, kind, t)
    x.words[w] =
        is_wide_word(kind, t, w) ? places[w * count + at] : (uint32_t)places[w * count + at];
  return x;
}

OT_INLINE accumulator shuffle_accumulator(reducer_kind kind, ot_dtype t, accumulator x,
                                          uint32_t lane) {
  EACH_WORD (w, kind, t) {
    uint64_t high = is_wide_word(kind, t, w) ? ot_shuffle((uint32_t)(x.words[w] >> 32), lane) : 0;
    x.words[w] = high << 32 | ot_shuffle((uint32_t)x.words[w], lane);
  }
  return x;
}

/* Returns the group's total, and sets `before` to that of the earlier members. All of the team must
   call it; `exchange` has room for an accumulator a thread, and after FOR_EVERY_MEMBER it is free
   again. It has one exit, since with two AMD keeps its results in scratch. */
OT_INLINE accumulator scan_group(reducer_kind kind, ot_dtype t, const group *g,
                                 OT_LOCAL uint64_t *exchange, accumulator x, audience who,
                                 accumulator *before) {
  uint32_t thread = ot_thread(), step = 1U << g->shift, end = step << g->bits;
  accumulator earlier = reducer_start(kind, t);
  OT_NO_UNROLL
  for (; step < end && step < OT_WAVE; step *= 2) {
    accumulator other = shuffle_accumulator(kind, t, x, (thread ^ step) & (OT_WAVE - 1));
    if (thread & step)
      earlier = reducer_combine(kind, t, other, earlier);
    x = reducer_combine(kind, t, x, other);
  }
  if (step != end) {
    put_accumulator(kind, t, exchange, g->team, thread, x);
    ot_barrier();
    x = reducer_start(kind, t);
    uint32_t first = thread & ~(end - step);
    OT_NO_UNROLL
    for (uint32_t other = first;
         other < first + end && (who == FOR_EVERY_MEMBER || first == thread); other += step) {
      if (other == thread)
        earlier = reducer_combine(kind, t, x, earlier);
      x = reducer_combine(kind, t, x, get_accumulator(kind, t, exchange, g->team, other));
    }
    if (who == FOR_EVERY_MEMBER)
      ot_barrier();
  }
  *before = earlier;
  return x;
}

OT_INLINE accumulator combine_group(reducer_kind kind, ot_dtype t, const group *g,
                                    OT_LOCAL uint64_t *exchange, accumulator x, audience who) {
  accumulator unused;
  if (kind != ONLINE_SOFTMAX)
    return scan_group(kind, t, g, exchange, x, who, &unused);
  if (!g->bits)
    return x;
  /* In two rounds, it takes one exponential. */
  accumulator own = {.max = {x.online_softmax.max}};
  uint64_t max = scan_group(MAXIMUM, t, g, exchange, own, FOR_EVERY_MEMBER, &unused).max.value;
  own = (accumulator){.sum.real = rescaled_sum(t, x.online_softmax, max)};
  return (accumulator){
      .online_softmax = {max, scan_group(SUM, t, g, exchange, own, who, &unused).sum.real}};
}

#pragma omp end declare target
