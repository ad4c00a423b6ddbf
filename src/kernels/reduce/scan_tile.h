/* Scans the lines of a tile into its shared output tile. Each thread of a group has a stretch of a
   line: it finds the total, learns what comes before it, and goes over the stretch again. */
#pragma once

#include "kernels/cpu.h"
#include "kernels/reduce/fold.h"
#include "kernels/reduce/look_back.h"
#include "kernels/reduce/reducers/cascade.h"

typedef struct {
  uint32_t from, to; /* the offsets of the next element */
  uint32_t from_step, to_step, left;
  bool is_exclusive;
} stretch;

#pragma omp begin declare target

OT_INLINE element scanned_element(reducer_kind kind, ot_dtype t, ot_dtype reads, accumulator x) {
  element value = running_value(kind, t, x);
  if (kind == PRODUCT && is_floating(t))
    value = from_parts(t, unscaled(part_dtype(t), x.product.real, (int64_t)x.product.exponent),
                       unscaled(part_dtype(t), x.product.imaginary, (int64_t)x.product.exponent));
  return t == OT_F32 ? round_f32(reads, as_f32(t, value)) : value;
}

/* Returns the block's total. Small inputs meet each other before they meet `before`. */
OT_INLINE accumulator scan_block(bool is_fused, reducer_kind kind, ot_dtype t, ot_dtype reads,
                                 const tile *tl, stretch *s, accumulator before, uint32_t count) {
  element elements[BLOCK];
  /* The next tile is likely to follow in memory, and can arrive while this one is scanned. */
  if (!OT_SIMT && !is_fused && s->from_step == dtype_size(reads))
    prefetch_far(tl->at.address[INPUT] + s->from + CPU_REDUCE_TILE_BYTES);
  EACH_UP_TO (j, count)
    elements[j] = read_element(tl, s->from + j * s->from_step, dtype_size(reads));
  accumulator total = reducer_start(kind, t), previous = before;
  EACH_UP_TO (j, count) {
    accumulator input =
        accumulator_of(kind, t, input_of(t, AS_IS, reads, elements[j], 0, (input_change){0}), 0);
    /* Else AMD gets signed widening products, which its emulator cannot check. */
    if (kind == PRODUCT && t == OT_I64)
      input.product.real = pinned_scalar(t, input.product.real);
    total = j ? reducer_combine(kind, t, total, input) : input;
    accumulator through = reducer_combine(kind, t, before, total);
    write_element(tl, s->to + j * s->to_step, dtype_size(t == OT_F32 ? reads : t),
                  scanned_element(kind, t, reads, s->is_exclusive ? previous : through));
    previous = through;
  }
  s->from += count * s->from_step;
  s->to += count * s->to_step;
  s->left -= count;
  return total;
}

OT_INLINE accumulator scan_segment(bool is_fused, reducer_kind kind, ot_dtype t, ot_dtype reads,
                                   const tile *tl, stretch *s, accumulator before) {
  uint32_t block = dtype_size(t) > 4 ? BLOCK / 2 : BLOCK;
  accumulator done = reducer_start(kind, t);
  OT_NO_UNROLL
  while (s->left >= block)
    done = reducer_combine(
        kind, t, done,
        scan_block(is_fused, kind, t, reads, tl, s, reducer_combine(kind, t, before, done), block));
  OT_NO_UNROLL
  while (s->left)
    done = reducer_combine(
        kind, t, done,
        scan_block(is_fused, kind, t, reads, tl, s, reducer_combine(kind, t, before, done), 1));
  return done;
}

OT_INLINE void scan_stretch(bool is_fused, reducer_kind kind, ot_dtype t, ot_dtype reads,
                            const tile *tl, stretch *s, accumulator before) {
  cascade segments;
  segments.count = 0;
  for (uint32_t left = s->left; left;) {
    s->left = OT_SIMT || kind == PRODUCT ? left : min_u32(left, SEGMENT);
    left -= s->left;
    accumulator total = scan_segment(
        is_fused, kind, t, reads, tl, s,
        segments.count ? reducer_combine(kind, t, before, cascade_total(kind, t, &segments))
                       : before);
    if (left)
      cascade_add(kind, t, &segments, total);
  }
}

/* For a team that walks along its lines: the total of its earlier tiles. A sum is kept in two
   parts, so that no chain of merges is long. A product's error is the same in any order. */
OT_INLINE accumulator carry_on(reducer_kind kind, ot_dtype t, const tile *tl, uint32_t place,
                               accumulator total) {
  if (kind == PRODUCT) {
    OT_LOCAL uint64_t *at = tl->accumulators + (size_t)accumulator_words(kind, t) * PLACES;
    accumulator before =
        is_first(tl) ? reducer_start(kind, t) : get_accumulator(kind, t, at, PLACES, place);
    put_accumulator(kind, t, at, PLACES, place, reducer_combine(kind, t, before, total));
    return before;
  }
  OT_LOCAL uint64_t *recent_at = tl->accumulators + KEPT_ACCUMULATORS,
                    *earlier_at = recent_at + KEPT_ACCUMULATORS;
  accumulator recent = reducer_start(kind, t), earlier = recent;
  if (!is_first(tl)) {
    recent = get_accumulator(kind, t, recent_at, PLACES, place);
    earlier = get_accumulator(kind, t, earlier_at, PLACES, place);
  }
  accumulator before = reducer_combine(kind, t, earlier, recent);
  bool rolls_over = tl->at.reduced_block % MAX_CHAIN == 0;
  put_accumulator(kind, t, earlier_at, PLACES, place, rolls_over ? before : earlier);
  put_accumulator(kind, t, recent_at, PLACES, place,
                  rolls_over ? total : reducer_combine(kind, t, recent, total));
  return before;
}

#define FOLD_CASE(input_, dtype, kind_)                                                            \
  if (IS_CASE(kind_, input_, dtype))                                                               \
    return fold(kind_, accumulator_dtype(kind_, input_, dtype), input_, dtype, s);

/* A fused kernel has a constant dtype. Any other gets a loop for each. */
OT_INLINE accumulator fold_any(bool is_fused, reducer_kind kind, ot_dtype t, ot_dtype reads,
                               const thread_share *s) {
  input_kind input = AS_IS;
  if (is_fused)
    return fold(kind, t, input, reads, s);
  SCAN_READS(FOLD_CASE, SUM)
  SCAN_READS(FOLD_CASE, PRODUCT)
  __builtin_unreachable();
}

#define STRETCH_CASE(input_, dtype, kind_)                                                         \
  if (IS_CASE(kind_, input_, dtype)) {                                                             \
    scan_stretch(is_fused, kind_, accumulator_dtype(kind_, input_, dtype), dtype, tl, s, before);  \
    return;                                                                                        \
  }

OT_INLINE void scan_any(bool is_fused, reducer_kind kind, ot_dtype t, ot_dtype reads,
                        const tile *tl, stretch *s, accumulator before) {
  input_kind input = AS_IS;
  if (is_fused) {
    scan_stretch(is_fused, kind, t, reads, tl, s, before);
    return;
  }
  SCAN_READS(STRETCH_CASE, SUM)
  SCAN_READS(STRETCH_CASE, PRODUCT)
  __builtin_unreachable();
}

#undef FOLD_CASE
#undef STRETCH_CASE

OT_INLINE void scan_lines(bool is_fused, reducer_kind kind, ot_dtype t, ot_dtype reads,
                          reduce_plan_pointer plan, const tile *tl) {
  group g = group_of(plan);
  thread_share s = find_share(plan, tl, &g);
  numbering kept = numbering_of(plan, KEPT);
  uint32_t count = plan->sides[KEPT].count, from = tile_start(plan, tl, INPUT),
           to = tile_start(plan, tl, OUTPUT);
  bool is_whole = plan->reduced_blocks == 1, is_exclusive = plan->flags & OT_EXCLUSIVE;
  uint32_t *step = s.reduced.step;
  if (plan->flags & OT_REVERSE) {
    from += (s.end - 1) * step[INPUT];
    to += (s.end - 1) * step[OUTPUT];
    step[INPUT] = -step[INPUT];
    step[OUTPUT] = -step[OUTPUT];
  }
  /* An odd length puts neighbouring threads in different banks. */
  uint32_t length = (((s.end - 1) >> g.bits) + 1) | 1;
  s.first = min_u32(g.member * length, s.end);
  s.end = min_u32(s.first + length, s.end);
  s.spacing = s.reduced.digit_count = 1;
  EACH_LINE (line, g, count) {
    bool has_elements = line < count && s.first < s.end;
    s.start = offset_of(&kept, INPUT, from, line);
    accumulator before = reducer_start(kind, t);
    if (g.bits || !is_whole) {
      accumulator total = has_elements ? fold_any(is_fused, kind, t, reads, &s) : before;
      total = scan_group(kind, t, &g, tl->accumulators, total, FOR_EVERY_MEMBER, &before);
      if (!is_whole)
        before =
            reducer_combine(kind, t,
                            plan->ticket ? look_back(kind, t, plan, tl, &g, line, total)
                                         : carry_on(kind, t, tl, accumulator_place(line), total),
                            before);
    }
    /* An empty sum is +0, though sum_start is -0. */
    if (kind == SUM && is_exclusive)
      before = reducer_combine(kind, t, before, (accumulator){.sum = {0}});
    if (has_elements)
      scan_any(is_fused, kind, t, reads, tl,
               &(stretch){s.start + s.first * step[INPUT],
                          offset_of(&kept, OUTPUT, to, line) + s.first * step[OUTPUT], step[INPUT],
                          step[OUTPUT], s.end - s.first, is_exclusive},
               before);
  }
}

OT_INLINE void scan_tile(reducer_kind kind, ot_dtype t, ot_dtype reads, reduce_plan_pointer plan,
                         const tile *tl) {
#define SCAN_CASE(kind_, dtype)                                                                    \
  case PAIR_CODE(kind_, dtype): scan_lines(false, kind_, dtype, reads, plan, tl); break;
  switch (PAIR_CODE(kind, t)) {
    EACH_SCAN_REDUCER(SCAN_CASE)
  default: __builtin_unreachable();
  }
#undef SCAN_CASE
}

#pragma omp end declare target
