/* Combines, in sequence, some of the elements that one thread has of a line. */
#pragma once

#include "kernels/reduce/reducers/input.h"
#include "kernels/reduce/tile.h"

enum {
  BLOCK = MAX_BLOCK,
  /* The most that a CPU thread combines in sequence. Lanes have less than this of a tile. */
  SEGMENT = 16 * BLOCK
};

/* The reduced indices first, first + spacing and so on, below end. */
typedef struct {
  const tile *tile;
  numbering reduced;
  uint32_t start; /* the line's offset */
  uint32_t first, spacing, end;
  uint64_t mask; /* the reducer's */
} thread_share;

#pragma omp begin declare target

OT_INLINE element read_reducer_input(ot_dtype t, input_kind input, ot_dtype reads,
                                     const thread_share *s, uint32_t offset, input_change by) {
  return input_of(t, input, reads, read_element(s->tile, offset, dtype_size(reads)), s->mask, by);
}

/* `count` is a power of two, up to BLOCK. */
OT_INLINE accumulator fold_block(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                                 const thread_share *s, input_change by, uint32_t first,
                                 uint32_t count) {
  uint32_t offsets[BLOCK];
  accumulator inputs[BLOCK];
  find_offsets(&s->reduced, INPUT, s->start, first, s->spacing, count, offsets);
  EACH_UP_TO (j, count)
    inputs[j] = accumulator_of(kind, t, read_reducer_input(t, input, reads, s, offsets[j], by), j);
  EACH_UP_TO (level, 3)
    EACH_UP_TO (j, count >> level >> 1)
      inputs[j] = combine_in_order(kind, t, inputs[j + j], inputs[j + j + 1]);
  if (kind == ARGMAX)
    inputs[0].argmax.index = first + (uint32_t)inputs[0].argmax.index * s->spacing;
  return inputs[0];
}

OUTLINED_IF_INTERPRETED accumulator fold_inputs(reducer_kind kind, ot_dtype t, input_kind input,
                                                ot_dtype reads, const thread_share *s,
                                                input_change by) {
  uint32_t block = dtype_size(reads) > 4 ? BLOCK / 2 : BLOCK, at = s->first;
  accumulator x = reducer_start(kind, t);
  if (kind == ARGMAX)
    x.argmax.index = at;
  OT_NO_UNROLL
  for (; at + (block - 1) * s->spacing < s->end; at += block * s->spacing)
    x = combine_in_order(kind, t, x, fold_block(kind, t, input, reads, s, by, at, block));
  OT_NO_UNROLL
  for (; at < s->end; at += s->spacing)
    x = combine_in_order(kind, t, x, fold_block(kind, t, input, reads, s, by, at, 1));
  return x;
}

OT_INLINE element value_at(ot_dtype reads, const thread_share *s, uint32_t reduced_index) {
  return read_reducer_input(accumulator_dtype(SUM, AS_IS, reads), AS_IS, reads, s,
                            offset_of(&s->reduced, INPUT, s->start, reduced_index),
                            (input_change){0});
}

OUTLINED_IF_INTERPRETED uint64_t largest_size(ot_dtype reads, const thread_share *s) {
  uint64_t largest = 0;
  OT_NO_UNROLL
  for (uint32_t at = s->first; at < s->end; at += s->spacing) {
    uint64_t size = size_of(accumulator_dtype(SUM, AS_IS, reads), value_at(reads, s, at));
    largest = size > largest ? size : largest;
  }
  return largest;
}

/* Whether a plain sum of such inputs, of this size, can stand. f32 holds any that f16 gives. */
OT_INLINE bool is_sound_sum(ot_dtype t, input_kind input, ot_dtype reads, uint64_t size) {
  return reads == OT_F16 || (input == SQUARED ? is_moderate(t, size) || !size : !is_huge(t, size));
}

/* A share whose sum is extreme is read again, and scaled. */
OT_INLINE scaled_sum_accumulator fold_scaled_sum(ot_dtype t, input_kind input, ot_dtype reads,
                                                 const thread_share *s) {
  enum { ROOM = 32 }; /* a scale of 4^-32 lets a sum hold as many terms as a tensor has */
  ot_dtype part = part_dtype(t);
  int exponent = 0;
  OT_NO_UNROLL
  for (bool is_scaled = false;; is_scaled = true) {
    input_change by = {.scale = power_of_two(part, input == SQUARED ? -exponent : -2 * exponent)};
    sum_accumulator sum =
        fold_inputs(SUM, t, input == SQUARED ? SQUARED : SCALED, reads, s, by).sum;
    if (is_scaled ||
        __builtin_expect(
            is_sound_sum(part, input, reads, size_of(t, from_parts(t, sum.real, sum.imaginary))),
            1))
      return scaled_sum_of(sum, exponent);
    exponent = input == SQUARED ? exponent_of(part, largest_size(reads, s)) : ROOM;
  }
}

/* The deviations from the first element and their squares are summed together, as the parts of a
   complex number. The share is read again if its elements are extreme, with a scale, and if the
   first proves to be an outlier, about the mean. */
OT_INLINE welford_accumulator fold_welford(ot_dtype t, ot_dtype reads, const thread_share *s) {
  uint32_t count = ((s->end - s->first - 1) >> __builtin_ctz(s->spacing)) + 1;
  uint64_t pivot = value_at(reads, s, s->first).low;
  int exponent = 0;
  bool is_centred = false;
  OT_NO_UNROLL
  for (bool is_scaled = reads == OT_F16;; is_scaled = true) {
    input_change by = {power_of_two(t, -exponent), pivot};
    sum_accumulator sums =
        fold_inputs(SUM, t == OT_F32 ? OT_C64 : OT_C128, DEVIATION, reads, s, by).sum;
    uint64_t squares = sums.imaginary, largest = 0;
    if (__builtin_expect(!is_scaled && !is_moderate(t, plus(t, squares, times(t, pivot, pivot))),
                         0))
      largest = largest_size(reads, s);
    if (largest) {
      exponent = exponent_of(t, largest);
      pivot = times(t, pivot, power_of_two(t, -exponent));
      continue;
    }
    welford_accumulator x = welford_of_sums(t, pivot, sums.real, squares, count, exponent);
    if (is_centred || __builtin_expect(!beats(t, squares, times(t, x.m2, real_of(t, 8))), 1))
      return x;
    pivot = plus(t, pivot, x.mean);
    is_centred = true;
  }
}

OT_INLINE online_softmax_accumulator fold_online_softmax(ot_dtype t, ot_dtype reads,
                                                         const thread_share *s) {
  uint64_t max = fold_inputs(MAXIMUM_NUMBER, t, AS_IS, reads, s, (input_change){0}).max.value;
  return (online_softmax_accumulator){
      max, fold_inputs(SUM, t, EXPONENTIAL, reads, s, (input_change){.shift = shift_for(t, max)})
               .sum.real};
}

OT_INLINE accumulator fold_segment(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                                   const thread_share *s) {
  if (kind == SCALED_SUM)
    return (accumulator){.scaled_sum = fold_scaled_sum(t, input, reads, s)};
  if (kind == WELFORD)
    return (accumulator){.welford = fold_welford(t, reads, s)};
  if (kind == ONLINE_SOFTMAX)
    return (accumulator){.online_softmax = fold_online_softmax(t, reads, s)};
  return fold_inputs(kind, t, input, reads, s, (input_change){0});
}

#pragma omp end declare target
