/* States, and how two of them merge. The monoid and the accumulator `t` must be constants. Every
   merge but that of MOMENTS gives the same bits with its operands swapped. */
#pragma once

#include "ops/common/chunk.h"
#include "ops/lines/field.h"
#include "ops/lines/reducer.h"

enum { MAX_FIELDS = 4 };

/* Each field is the bits of a scalar of the accumulator's type, or an index. */
typedef struct {
  uint64_t fields[MAX_FIELDS];
} state;

#define EACH_FIELD(f, m, t)                                                                        \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(f) = 0; (f) < MAX_FIELDS; (f)++)                                                   \
    if ((f) < field_count(m, t))

#pragma omp begin declare target

OT_INLINE state identity(monoid m, ot_dtype t) {
  uint64_t lowest =
      is_floating(t) ? real_of(t, -OT_INFINITY) : (uint64_t)1 << (t == OT_I32 ? 31 : 63);
  uint64_t zero = is_floating(t) ? real_of(part_dtype(t), -0.0) : 0;
  switch (m) {
  case ADD: return (state){{zero, zero}};
  case MULTIPLY: return (state){{is_floating(t) ? real_of(part_dtype(t), 1) : 1}};
  case FIRST_LARGEST: return (state){{lowest, UINT64_MAX}};
  case MOMENTS: return (state){{0}};
  default: return (state){{lowest}};
  }
}

/* Chan, Golub and LeVeque's update. The pivots hold the means' leading digits. */
OT_INLINE state merge_moments(ot_dtype t, state x, state y) {
  const uint64_t *a = x.fields, *b = y.fields;
  uint64_t gap = plus(t, minus(t, b[0], a[0]), minus(t, b[1], a[1])), count = plus(t, a[3], b[3]);
  uint64_t move = times(t, gap, times(t, b[3], reciprocal(t, count)));
  state both = {{a[0], plus(t, a[1], move),
                 plus(t, plus(t, a[2], b[2]), times(t, times(t, gap, move), a[3])), count}};
  return !a[3] ? y : !b[3] ? x : both;
}

/* The sum of a state of EXPONENTIALS, as if its largest term were this one. */
OT_INLINE uint64_t rescaled_sum(ot_dtype t, state x, uint64_t largest) {
  uint64_t gap = equals(t, x.fields[0], largest) ? 0 : minus(t, x.fields[0], largest);
  return times(t, x.fields[1], quick_exponential(t, gap));
}

OT_INLINE state merge_exponentials(ot_dtype t, state x, state y) {
  bool swaps = beats(t, y.fields[0], x.fields[0]);
  state high = swaps ? y : x, low = swaps ? x : y;
  return (state){{high.fields[0], plus(t, high.fields[1], rescaled_sum(t, low, high.fields[0]))}};
}

OT_INLINE state merge(monoid m, ot_dtype t, state x, state y) {
  const uint64_t *a = x.fields, *b = y.fields;
  ot_dtype part = part_dtype(t);
  switch (m) {
  case ADD: return (state){{plus(part, a[0], b[0]), is_complex(t) ? plus(part, a[1], b[1]) : 0}};
  case MULTIPLY:
    if (!is_complex(t))
      return (state){{times(t, a[0], b[0])}};
    return (state){{minus(part, times(part, a[0], b[0]), times(part, a[1], b[1])),
                    plus(part, times(part, a[0], b[1]), times(part, a[1], b[0]))}};
  case LARGEST: return (state){{larger(t, a[0], b[0])}};
  case LARGEST_NUMBER:
    return (state){{t == OT_F64 ? (F64(a[0]) > F64(b[0]) ? a[0] : b[0]) : larger(t, a[0], b[0])}};
  case FIRST_LARGEST: return beats(t, b[0], a[0]) || (!beats(t, a[0], b[0]) && b[1] < a[1]) ? y : x;
  case MOMENTS: return merge_moments(t, x, y);
  default: return merge_exponentials(t, x, y);
  }
}

/* Merges a sequence as a binary counter does, so that its error is that of a tree. It is for the
   CPU, where one thread has all of a tile. */
typedef struct {
  uint32_t count;
  state carries[16];
} cascade;

OT_INLINE void cascade_add(monoid m, ot_dtype t, cascade *c, state x) {
  uint32_t level = 0;
  for (uint32_t carries = c->count++; carries & 1; carries >>= 1)
    x = merge(m, t, c->carries[level++], x);
  c->carries[level] = x;
}

OT_INLINE state cascade_total(monoid m, ot_dtype t, const cascade *c) {
  state x = identity(m, t);
  for (uint32_t left = c->count; left; left &= left - 1)
    x = merge(m, t, c->carries[__builtin_ctz(left)], x);
  return x;
}

OT_INLINE state load_state(monoid m, ot_dtype t, uint64_t address) {
  state x = {{0}};
  EACH_FIELD (f, m, t)
    x.fields[f] =
        as_element(load_bytes(address + f * sizeof(uint64_t), is_wide_field(m, t, f) ? 8 : 4)).low;
  return x;
}

#pragma omp end declare target
