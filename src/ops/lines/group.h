/* The threads that share a line are a group. The including file first defines TEAM. */
#pragma once

#include "ops/lines/monoid.h"

/* A group's threads differ in `bits` bits of their number, from bit `shift` up. */
typedef struct {
  uint32_t shift, bits;
  uint32_t member, line; /* this thread's */
} group;

typedef enum { FOR_EVERY_MEMBER, FOR_FIRST_MEMBER } audience;

#pragma omp begin declare target

OT_INLINE group find_group(uint32_t shift, uint32_t bits) {
  if (!OT_HAS_LANES)
    return (group){0, 0, 0, 0};
  uint32_t thread = ot_thread();
  return (group){shift, bits, thread >> shift & ((1U << bits) - 1),
                 (thread & ((1U << shift) - 1)) | thread >> (shift + bits) << shift};
}

/* `places` has room for `count` states, field by field. */
OT_INLINE void put_state(monoid m, ot_dtype t, OT_LOCAL uint64_t *places, uint32_t count,
                         uint32_t at, state x) {
  EACH_FIELD (f, m, t)
    places[f * count + at] = x.fields[f];
}

OT_INLINE state get_state(monoid m, ot_dtype t, const OT_LOCAL uint64_t *places, uint32_t count,
                          uint32_t at) {
  state x = {{0}};
  EACH_FIELD (f, m, t)
    x.fields[f] =
        is_wide_field(m, t, f) ? places[f * count + at] : (uint32_t)places[f * count + at];
  return x;
}

OT_INLINE state shuffle_state(monoid m, ot_dtype t, state x, uint32_t lane) {
  EACH_FIELD (f, m, t) {
    uint64_t high = is_wide_field(m, t, f) ? ot_shuffle((uint32_t)(x.fields[f] >> 32), lane) : 0;
    x.fields[f] = high << 32 | ot_shuffle((uint32_t)x.fields[f], lane);
  }
  return x;
}

/* Returns the group's total, and sets `before` to that of the earlier members. All of the team must
   call it; `exchange` has room for a state a thread, and after FOR_EVERY_MEMBER it is free again.
 */
OT_INLINE state scan_group(monoid m, ot_dtype t, const group *g, OT_LOCAL uint64_t *exchange,
                           state x, audience who, state *before) {
  uint32_t thread = ot_thread(), step = 1U << g->shift, end = step << g->bits;
  *before = identity(m, t);
  OT_NO_UNROLL
  for (; step < end && step < OT_WAVE; step *= 2) {
    state other = shuffle_state(m, t, x, (thread ^ step) & (OT_WAVE - 1));
    if (thread & step)
      *before = merge(m, t, other, *before);
    x = merge(m, t, x, other);
  }
  if (step == end)
    return x;
  put_state(m, t, exchange, TEAM, thread, x);
  ot_barrier();
  x = identity(m, t);
  uint32_t first = thread & ~(end - step);
  OT_NO_UNROLL
  for (uint32_t other = first; other < first + end && (who == FOR_EVERY_MEMBER || first == thread);
       other += step) {
    if (other == thread)
      *before = merge(m, t, x, *before);
    x = merge(m, t, x, get_state(m, t, exchange, TEAM, other));
  }
  if (who == FOR_EVERY_MEMBER)
    ot_barrier();
  return x;
}

OT_INLINE state merge_group(monoid m, ot_dtype t, const group *g, OT_LOCAL uint64_t *exchange,
                            state x, audience who) {
  state unused;
  if (m != EXPONENTIALS)
    return scan_group(m, t, g, exchange, x, who, &unused);
  if (!g->bits)
    return x;
  /* In two rounds, it takes one exponential. */
  uint64_t largest = scan_group(LARGEST, t, g, exchange, x, FOR_EVERY_MEMBER, &unused).fields[0];
  state sum = scan_group(ADD, t, g, exchange, (state){{rescaled_sum(t, x, largest)}}, who, &unused);
  return (state){{largest, sum.fields[0]}};
}

#pragma omp end declare target
