/* Reduces the lines of a tile. If they go on in the team's next tile, each thread keeps its
   accumulator. */
#pragma once

#include "kernels/cpu.h"
#include "kernels/reduce/cpu/columns.h"
#include "kernels/reduce/fold.h"
#include "kernels/reduce/reducers/finalize.h"

#pragma omp begin declare target

/* Gives the accumulator of a thread's share of `line`. A thread that `finishes` has all of each of
   its lines, and writes all their results here, where a short line costs least. */
OT_INLINE accumulator reduce_share(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                                   line_plan_pointer plan, const tile *tl, strand *s, uint32_t line,
                                   bool finishes) {
  numbering lines = numbering_of(plan, LINES);
  finalizer f = read_finalizer(tl->reducer);
  uint32_t count = plan->sides[LINES].count, start = tile_start(plan, tl, INPUT);
  if (t == OT_F32 || t == OT_I32) {
    f.gives = part_dtype(reads);
    f.size = dtype_size(f.gives);
  }
  OT_NO_UNROLL
  for (;;) {
    s->start = offset_of(&lines, INPUT, start, line);
    accumulator x = fold(kind, t, input, reads, s);
    if (kind == ARGMAX)
      x.argmax.index = target_of(&s->positions, tl, (uint32_t)x.argmax.index);
    if (!finishes)
      return x;
    write_result(kind, t, &f, x, result_address(&lines, tl, line));
    if ((line += TEAM) >= count)
      return x;
  }
}

#define SHARE_CASE(input_, dtype, kind_)                                                           \
  if (IS_CASE(kind_, input_, dtype))                                                               \
    return reduce_share(kind_, accumulator_dtype(kind_, input_, dtype), input_, dtype, plan, tl,   \
                        s, line, finishes);

OT_INLINE accumulator reduce_any_share(reducer_kind kind, ot_dtype t, input_kind given,
                                       ot_dtype reads, line_plan_pointer plan, const tile *tl,
                                       strand *s, uint32_t line, bool finishes) {
  input_kind input = kind == SUM || kind == SCALED_SUM   ? given
                     : kind == MAXIMUM || kind == ARGMAX ? KEYED
                                                         : AS_IS;
  __builtin_assume(input <= KEYED);
  if (IS_FUSED)
    return reduce_share(kind, t, input, reads, plan, tl, s, line, finishes);
  SCAN_READS(SHARE_CASE, SUM)
  SCAN_READS(SHARE_CASE, PRODUCT)
  EACH_REDUCTION_READ(SHARE_CASE)
  ORDER_READS(SHARE_CASE, MAXIMUM)
  ORDER_READS(SHARE_CASE, ARGMAX)
  REAL_READS(SHARE_CASE, AS_IS, WELFORD)
  REAL_READS(SHARE_CASE, AS_IS, ONLINE_SOFTMAX)
  __builtin_unreachable();
}

#undef SHARE_CASE

#if !OT_HAS_LANES
/* The positions have one digit. */
OT_INLINE void keep_sheet(reducer_kind kind, ot_dtype t, const numbering *positions, const tile *tl,
                          const sheet_accumulators *accumulators, uint32_t width,
                          bool is_first_tile, uint64_t *restrict kept) {
  uint64_t first = tl->at.target[POSITIONS], step = positions->target_step;
  EACH_IN_VECTORS (i, width) {
    accumulator x = column_accumulator(kind, t, accumulators, i);
    if (kind == ARGMAX)
      x.argmax.index = first + x.argmax.index * step;
    put_accumulator(
        kind, t, kept + i, PLACES, 0,
        is_first_tile ? x
                      : reducer_combine(kind, t, get_accumulator(kind, t, kept + i, PLACES, 0), x));
  }
}

OT_INLINE bool are_sound_sums(ot_dtype t, input_kind input, ot_dtype reads,
                              const sheet_accumulators *accumulators, uint32_t width) {
  uint32_t unsound = 0;
  EACH_IN_VECTORS (i, width)
    unsound |=
        !is_sound_sum(t, input, reads,
                      size_of(t, running_value(SUM, column_accumulator(SUM, t, accumulators, i))));
  return !unsound;
}

/* Returns how many lines it did. It stops at those that do not suit vectors, or need a scale. */
OT_INLINE uint32_t reduce_sheets(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                                 line_plan_pointer plan, const tile *tl) {
  numbering lines = numbering_of(plan, LINES), positions = numbering_of(plan, POSITIONS);
  uint32_t size = dtype_size(reads), count = plan->sides[LINES].count;
  uint32_t adjacent = lines.step[INPUT] != size ? 1
                      : lines.second_inverse    ? UINT32_MAX / (lines.second_inverse - 1)
                                                : count;
  uint32_t widest = min_u32(adjacent, SHEET_WIDTH);
  sheet s = {position_count(plan, tl), positions.step[INPUT] / size, widest};
  reducer_kind plain = kind == SCALED_SUM ? SUM : kind;
  if (kind > ARGMAX || is_complex(t) || positions.digit_count != 1 ||
      !suits_vectors(plain, input, reads, &s))
    return 0;
  finalizer f = read_finalizer(tl->reducer);
  for (uint32_t line = 0; line < count; line += s.width) {
    sheet_accumulators accumulators;
    s.width = min_u32(widest, adjacent - line % adjacent);
    fold_sheet(plain, input, reads, f.mask, &s,
               tl->memory + offset_of(&lines, INPUT, tile_start(plan, tl, INPUT), line),
               &accumulators);
    if (kind == SCALED_SUM && !are_sound_sums(t, input, reads, &accumulators, s.width))
      return line;
    uint64_t *kept = tl->accumulators + (is_first(tl) && is_last(tl) ? 0 : line);
    if (is_first(tl))
      keep_sheet(kind, t, &positions, tl, &accumulators, s.width, true, kept);
    else
      keep_sheet(kind, t, &positions, tl, &accumulators, s.width, false, kept);
    for (uint32_t i = 0; is_last(tl) && i < s.width; i++)
      write_result(kind, t, &f, get_accumulator(kind, t, kept, PLACES, i),
                   result_address(&lines, tl, line + i));
  }
  return count;
}
#endif

OT_INLINE void reduce_lines(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                            line_plan_pointer plan, const tile *tl) {
  group g = find_group(plan->group_shift, plan->group_bits);
#if !OT_HAS_LANES
  g.line = reduce_sheets(kind, t, input, reads, plan, tl);
#endif
  strand s = interleaved_strand(plan, tl, &g);
  uint32_t count = plan->sides[LINES].count;
  bool finishes = !g.bits && is_first(tl) && is_last(tl);
  for (uint32_t line = g.line; OT_HAS_LANES || line < count; line++) {
    uint32_t place = OT_HAS_LANES ? ot_thread() : line;
    accumulator x = line < count && s.first < s.end
                        ? reduce_any_share(kind, t, input, reads, plan, tl, &s, line, finishes)
                        : reducer_start(kind, t);
    if (finishes)
      return;
    if (!is_first(tl))
      x = reducer_combine(kind, t, get_accumulator(kind, t, tl->accumulators, PLACES, place), x);
    if (!is_last(tl)) {
      put_accumulator(kind, t, tl->accumulators, PLACES, place, x);
    } else {
      x = combine_group(kind, t, &g, tl->accumulators, x, FOR_FIRST_MEMBER);
      numbering lines = numbering_of(plan, LINES);
      finalizer f = read_finalizer(tl->reducer);
      if (line < count && !g.member)
        write_result(kind, t, &f, x, result_address(&lines, tl, line));
    }
    if (OT_HAS_LANES)
      return;
  }
}

OT_INLINE void reduce_tile(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                           line_plan_pointer plan, const tile *tl) {
#define REDUCE_CASE(kind_, dtype)                                                                  \
  case PAIR_CODE(kind_, dtype): reduce_lines(kind_, dtype, input, reads, plan, tl); break;
  switch (PAIR_CODE(kind, t)) {
    EACH_REDUCER(REDUCE_CASE)
  default: __builtin_unreachable();
  }
#undef REDUCE_CASE
}

#pragma omp end declare target
