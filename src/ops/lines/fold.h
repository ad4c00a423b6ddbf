/* Combines the elements that one thread has of a line. The including file first defines IS_FUSED:
   without it, each dtype gets a loop of its own. */
#pragma once

#include "kernels/reduce/cascade.h"
#include "kernels/reduce/input.h"
#include "ops/lines/line_tile.h"

enum {
  BLOCK = MAX_BLOCK,
  /* The most that a CPU thread combines in sequence. Lanes have less than this of a tile. */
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

/* X(input, dtype, ...) for each kind of input that a reducer takes. */
/* clang-format off */
#define REAL_READS(X, input, ...)                                                                  \
  X(input, OT_F16, __VA_ARGS__) X(input, OT_BF16, __VA_ARGS__) X(input, OT_F32, __VA_ARGS__)       \
  X(input, OT_F64, __VA_ARGS__)
#define INEXACT_READS(X, input, ...)                                                               \
  REAL_READS(X, input, __VA_ARGS__) X(input, OT_C64, __VA_ARGS__) X(input, OT_C128, __VA_ARGS__)
#define INTEGER_READS(X, input, ...)                                                               \
  X(input, OT_BOOL, __VA_ARGS__) X(input, OT_I8, __VA_ARGS__) X(input, OT_I16, __VA_ARGS__)        \
  X(input, OT_I32, __VA_ARGS__) X(input, OT_I64, __VA_ARGS__) X(input, OT_U8, __VA_ARGS__)         \
  X(input, OT_U16, __VA_ARGS__)
#define SCAN_READS(X, k) INTEGER_READS(X, AS_IS, k) X(AS_IS, OT_U32, k) INEXACT_READS(X, AS_IS, k)
#define ORDER_READS(X, k) INTEGER_READS(X, KEYED, k) REAL_READS(X, KEYED, k)
#define EACH_REDUCTION_READ(X)                                                                     \
  INEXACT_READS(X, SQUARED, SUM) X(NONZERO, OT_I8, SUM) X(NONZERO, OT_I16, SUM)                    \
  X(NONZERO, OT_I32, SUM) X(NONZERO, OT_I64, SUM) X(NONZERO, OT_C128, SUM)
/* clang-format on */

#pragma omp begin declare target

OT_INLINE scalar_parts read_reducer_input(ot_dtype t, input_kind input, ot_dtype reads,
                                          const strand *s, uint32_t offset, uint64_t shift) {
  return input_of(t, input, reads, read_element(s->tile, offset, dtype_size(reads)), s->mask,
                  shift);
}

/* `count` is a power of two, up to BLOCK. */
OT_INLINE accumulator fold_block(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                                 const strand *s, uint64_t shift, uint32_t first, uint32_t count) {
  uint32_t offsets[BLOCK];
  accumulator inputs[BLOCK];
  find_offsets(&s->positions, INPUT, s->start, first, s->spacing, count, offsets);
  EACH_UP_TO (j, count)
    inputs[j] = accumulator_of(kind, read_reducer_input(t, input, reads, s, offsets[j], shift), j);
  EACH_UP_TO (level, 3)
    EACH_UP_TO (j, count >> level >> 1)
      inputs[j] = combine_in_order(kind, t, inputs[j + j], inputs[j + j + 1]);
  if (kind == ARGMAX)
    inputs[0].argmax.index = first + (uint32_t)inputs[0].argmax.index * s->spacing;
  return inputs[0];
}

OUTLINED_IF_INTERPRETED accumulator fold_inputs(reducer_kind kind, ot_dtype t, input_kind input,
                                                ot_dtype reads, const strand *s, uint64_t shift) {
  uint32_t block = dtype_size(reads) > 4 ? BLOCK / 2 : BLOCK, at = s->first;
  accumulator x = reducer_start(kind, t);
  if (kind == ARGMAX)
    x.argmax.index = at;
  OT_NO_UNROLL
  for (; at + (block - 1) * s->spacing < s->end; at += block * s->spacing)
    x = combine_in_order(kind, t, x, fold_block(kind, t, input, reads, s, shift, at, block));
  OT_NO_UNROLL
  for (; at < s->end; at += s->spacing)
    x = combine_in_order(kind, t, x, fold_block(kind, t, input, reads, s, shift, at, 1));
  return x;
}

/* About the first element, which is as near to the mean as any. The deviations and their squares
   are summed together, as the parts of a complex number. */
OT_INLINE welford_accumulator fold_welford(ot_dtype t, ot_dtype reads, const strand *s) {
  uint64_t pivot =
      read_reducer_input(t, AS_IS, reads, s, offset_of(&s->positions, INPUT, s->start, s->first), 0)
          .real;
  sum_accumulator sums =
      fold_inputs(SUM, t == OT_F32 ? OT_C64 : OT_C128, DEVIATION, reads, s, pivot).sum;
  uint32_t count = ((s->end - s->first - 1) >> __builtin_ctz(s->spacing)) + 1;
  return welford_of_sums(t, pivot, sums.real, sums.imaginary, count);
}

OT_INLINE online_softmax_accumulator fold_online_softmax(ot_dtype t, ot_dtype reads,
                                                         const strand *s) {
  uint64_t max = fold_inputs(MAXIMUM_NUMBER, t, AS_IS, reads, s, 0).max.value;
  return (online_softmax_accumulator){
      max, fold_inputs(SUM, t, EXPONENTIAL, reads, s, shift_for(t, max)).sum.real};
}

OT_INLINE accumulator fold_segment(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                                   const strand *s) {
  if (kind == WELFORD)
    return (accumulator){.welford = fold_welford(t, reads, s)};
  if (kind == ONLINE_SOFTMAX)
    return (accumulator){.online_softmax = fold_online_softmax(t, reads, s)};
  return fold_inputs(kind, t, input, reads, s, 0);
}

/* The strand is not empty. ARGMAX gives a position in the tile. */
OT_INLINE accumulator fold(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                           const strand *s) {
  if (OT_HAS_LANES || !is_floating(t) || kind == MAXIMUM || kind == ARGMAX)
    return fold_segment(kind, t, input, reads, s);
  cascade segments;
  segments.count = 0;
  for (strand part = *s;; part.first = part.end) {
    part.end = min_u32(part.first + SEGMENT, s->end);
    accumulator x = fold_segment(kind, t, input, reads, &part);
    if (part.end == s->end && !segments.count)
      return x;
    cascade_add(kind, t, &segments, x);
    if (part.end == s->end)
      return cascade_total(kind, t, &segments);
  }
}

/* Whether the local `kind`, `t`, `input` and `reads` are this combination. */
#define IS_CASE(kind_, input_, dtype)                                                              \
  (kind == (kind_) && t == accumulator_dtype(kind_, input_, dtype) && input == (input_) &&         \
   reads == (dtype))

/* A thread's share of a line, with its group's members interleaved. */
OT_INLINE strand interleaved_strand(line_plan_pointer plan, const tile *t, const group *g) {
  return (strand){t,
                  numbering_of(plan, POSITIONS),
                  0,
                  g->member,
                  1U << g->bits,
                  position_count(plan, t),
                  t->reducer->mask};
}

/* Each of the thread's lines. If groups have several threads, there is one turn, which threads
   with no line take too, since they must reach the shuffles and the barriers. */
#define EACH_LINE(line, g, count)                                                                  \
  OT_NO_UNROLL                                                                                     \
  for (uint32_t(line) = (g).line, end_of_lines = (g).bits ? (line) + 1 : (count);                  \
       (line) < end_of_lines; (line) += TEAM)

#pragma omp end declare target
