/* Merges the elements that one thread has of a line. The including file first defines IS_FUSED, and
   UNROLLS: whether each dtype gets a loop of its own, in blocks. */
#pragma once

#include "ops/lines/line_tile.h"

enum {
  BLOCK = UNROLLS ? MAX_BLOCK : 1,
  /* The most that a CPU thread merges in sequence. Lanes have less than this of a tile. */
  SEGMENT = 16 * BLOCK
};

/* Positions first, first + spacing and so on, below end. */
typedef struct {
  const tile *tile;
  numbering positions;
  uint32_t start; /* the line's offset */
  uint32_t first, spacing, end;
  uint64_t mask; /* the reducer's */
} strand;

/* X(term, dtype, ...) for each kind of term that a monoid takes. */
/* clang-format off */
#define REAL_READS(X, term, ...)                                                                   \
  X(term, OT_F16, __VA_ARGS__) X(term, OT_BF16, __VA_ARGS__) X(term, OT_F32, __VA_ARGS__)          \
  X(term, OT_F64, __VA_ARGS__)
#define INEXACT_READS(X, term, ...)                                                                \
  REAL_READS(X, term, __VA_ARGS__) X(term, OT_C64, __VA_ARGS__) X(term, OT_C128, __VA_ARGS__)
#define INTEGER_READS(X, term, ...)                                                                \
  X(term, OT_BOOL, __VA_ARGS__) X(term, OT_I8, __VA_ARGS__) X(term, OT_I16, __VA_ARGS__)           \
  X(term, OT_I32, __VA_ARGS__) X(term, OT_I64, __VA_ARGS__) X(term, OT_U8, __VA_ARGS__)            \
  X(term, OT_U16, __VA_ARGS__)
#define SCAN_READS(X, m) INTEGER_READS(X, AS_IS, m) X(AS_IS, OT_U32, m) INEXACT_READS(X, AS_IS, m)
#define ORDER_READS(X, m) INTEGER_READS(X, KEYED, m) REAL_READS(X, KEYED, m)
#define EACH_REDUCTION_READ(X)                                                                     \
  INEXACT_READS(X, SQUARED, ADD) X(NONZERO, OT_I8, ADD) X(NONZERO, OT_I16, ADD)                    \
  X(NONZERO, OT_I32, ADD) X(NONZERO, OT_I64, ADD) X(NONZERO, OT_C128, ADD)
/* clang-format on */

#pragma omp begin declare target

/* `t` is the accumulator; `shift` is for a deviation or an exponential. */
OT_INLINE state term_of(ot_dtype t, term_kind term, ot_dtype reads, element x, uint64_t mask,
                        uint64_t shift) {
  ot_dtype real = part_dtype(t);
  if (term == NONZERO && dtype_size(reads) <= 4)
    return (state){{((uint32_t)x.low & (uint32_t)mask) != 0}};
  if (term == NONZERO)
    return (state){{((x.low | x.high) & mask) != 0}};
  uint64_t a = real == OT_F32   ? f32_bits(as_f32(reads, x))
               : real == OT_F64 ? x.low
                                : as_integer(reads, x);
  uint64_t b = is_complex(reads) ? imaginary_part(reads, x).low : 0, gap = minus(real, a, shift);
  switch (term) {
  case SQUARED:
    return (state){{is_complex(reads) ? plus(t, times(t, a, a), times(t, b, b)) : times(t, a, a)}};
  case KEYED: return (state){{dtype_size(t) == 4 ? (uint32_t)a ^ (uint32_t)mask : a ^ mask}};
  case DEVIATION: return (state){{gap, times(real, gap, gap)}};
  case EXPONENTIAL: return (state){{quick_exponential(t, gap)}};
  default: return (state){{a, b}};
  }
}

OT_INLINE state read_term(ot_dtype t, term_kind term, ot_dtype reads, const strand *s,
                          uint32_t offset, uint64_t shift) {
  return term_of(t, term, reads, read_element(s->tile, offset, dtype_size(reads)), s->mask, shift);
}

/* `x` comes before `y`, so a tie needs no look at the positions. */
OT_INLINE state merge_in_order(monoid m, ot_dtype t, state x, state y) {
  if (m != FIRST_LARGEST)
    return merge(m, t, x, y);
  bool later = beats(t, y.fields[0], x.fields[0]);
  return (state){
      {later ? y.fields[0] : x.fields[0], later ? (uint32_t)y.fields[1] : (uint32_t)x.fields[1]}};
}

/* `count` is a power of two, up to BLOCK. */
OT_INLINE state fold_block(monoid m, ot_dtype t, term_kind term, ot_dtype reads, const strand *s,
                           uint64_t shift, uint32_t first, uint32_t count) {
  uint32_t offsets[BLOCK];
  state terms[BLOCK];
  find_offsets(&s->positions, INPUT, s->start, first, s->spacing, count, offsets);
  EACH_UP_TO (j, count) {
    terms[j] = read_term(t, term, reads, s, offsets[j], shift);
    if (m == FIRST_LARGEST)
      terms[j].fields[1] = j;
  }
  EACH_UP_TO (level, 3)
    EACH_UP_TO (j, count >> level >> 1)
      terms[j] = merge_in_order(m, t, terms[j + j], terms[j + j + 1]);
  if (m == FIRST_LARGEST)
    terms[0].fields[1] = first + (uint32_t)terms[0].fields[1] * s->spacing;
  return terms[0];
}

OT_INLINE state fold_terms(monoid m, ot_dtype t, term_kind term, ot_dtype reads, const strand *s,
                           uint64_t shift) {
  uint32_t block = dtype_size(reads) > 4 && BLOCK > 1 ? BLOCK / 2 : BLOCK, at = s->first;
  state x = identity(m, t);
  if (m == FIRST_LARGEST)
    x.fields[1] = at;
  OT_NO_UNROLL
  for (; block > 1 && at + (block - 1) * s->spacing < s->end; at += block * s->spacing)
    x = merge_in_order(m, t, x, fold_block(m, t, term, reads, s, shift, at, block));
  OT_NO_UNROLL
  for (; at < s->end; at += s->spacing)
    x = merge_in_order(m, t, x, fold_block(m, t, term, reads, s, shift, at, 1));
  return x;
}

/* About the first element, which is as near to the mean as any. */
OT_INLINE state fold_moments(ot_dtype t, ot_dtype reads, const strand *s) {
  uint64_t pivot =
      read_term(t, AS_IS, reads, s, offset_of(&s->positions, INPUT, s->start, s->first), 0)
          .fields[0];
  state sums = fold_terms(ADD, t == OT_F32 ? OT_C64 : OT_C128, DEVIATION, reads, s, pivot);
  uint32_t terms = ((s->end - s->first - 1) >> __builtin_ctz(s->spacing)) + 1;
  uint64_t count = t == OT_F32 ? f32_bits((float)terms) : f64_bits(terms),
           mean = times(t, sums.fields[0], reciprocal(t, count));
  uint64_t explained = times(t, sums.fields[0], mean);
  /* If the squares overflow, so does the result. */
  explained = is_finite(t, mean) && !is_finite(t, explained) ? 0 : explained;
  return (state){{pivot, mean, larger(t, minus(t, sums.fields[1], explained), 0), count}};
}

OT_INLINE state fold_exponentials(ot_dtype t, ot_dtype reads, const strand *s) {
  uint64_t largest = fold_terms(LARGEST_NUMBER, t, AS_IS, reads, s, 0).fields[0];
  return (state){
      {largest, fold_terms(ADD, t, EXPONENTIAL, reads, s, shift_for(t, largest)).fields[0]}};
}

OT_INLINE state fold_segment(monoid m, ot_dtype t, term_kind term, ot_dtype reads,
                             const strand *s) {
  if (m == MOMENTS)
    return fold_moments(t, reads, s);
  return m == EXPONENTIALS ? fold_exponentials(t, reads, s) : fold_terms(m, t, term, reads, s, 0);
}

/* The strand is not empty. FIRST_LARGEST gives a position in the tile. */
OT_INLINE state fold(monoid m, ot_dtype t, term_kind term, ot_dtype reads, const strand *s) {
  if (OT_HAS_LANES || !is_floating(t) || m == LARGEST || m == FIRST_LARGEST)
    return fold_segment(m, t, term, reads, s);
  cascade segments;
  segments.count = 0;
  for (strand part = *s;; part.first = part.end) {
    part.end = min_u32(part.first + SEGMENT, s->end);
    state x = fold_segment(m, t, term, reads, &part);
    if (part.end == s->end && !segments.count)
      return x;
    cascade_add(m, t, &segments, x);
    if (part.end == s->end)
      return cascade_total(m, t, &segments);
  }
}

#define IS_BUILT(monoid_, dtype)                                                                   \
  (!IS_FUSED || !UNROLLS || (LEAN_READS >> (dtype) & 1 && (monoid_) != MULTIPLY))

/* Whether the local `m`, `t`, `term` and `reads` are this combination. */
#define IS_CASE(monoid_, term_, dtype)                                                             \
  (IS_BUILT(monoid_, dtype) && m == (monoid_) && t == accumulator_for(monoid_, term_, dtype) &&    \
   term == (term_) && reads == (dtype))

/* A thread's share of a line, with its group's members interleaved. */
OT_INLINE strand interleaved_strand(line_plan_pointer plan, const tile *t, const group *g) {
  return (strand){t,
                  numbering_of(plan, POSITIONS),
                  0,
                  g->member,
                  1U << g->bits,
                  position_count(plan, t),
                  plan->reducer.mask};
}

/* Each of the thread's lines. If groups have several threads, there is one turn, which threads
   with no line take too, since they must reach the shuffles and the barriers. */
#define EACH_LINE(line, g, count)                                                                  \
  OT_NO_UNROLL                                                                                     \
  for (uint32_t(line) = (g).line, end_of_lines = (g).bits ? (line) + 1 : (count);                  \
       (line) < end_of_lines; (line) += TEAM)

#pragma omp end declare target
