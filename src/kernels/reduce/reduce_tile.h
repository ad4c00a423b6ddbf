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
                                   reduce_plan_pointer plan, const tile *tl, thread_share *s,
                                   uint32_t line, bool finishes) {
  numbering kept = numbering_of(plan, KEPT);
  finalizer f = read_finalizer(tl->reducer);
  uint32_t count = plan->sides[KEPT].count, start = tile_start(plan, tl, INPUT);
  if (t == OT_F32 || t == OT_I32) {
    f.gives = part_dtype(reads);
    f.size = dtype_size(f.gives);
  }
  OT_NO_UNROLL
  for (;;) {
    s->start = offset_of(&kept, INPUT, start, line);
    accumulator x = fold(kind, t, input, reads, s);
    if (kind == ARGMAX)
      x.argmax.index = target_of(&s->reduced, tl, (uint32_t)x.argmax.index);
    if (!finishes)
      return x;
    write_result(kind, t, &f, x, result_address(&kept, tl, line));
    if ((line += TEAM) >= count)
      return x;
  }
}

#define SHARE_CASE(input_, dtype, kind_)                                                           \
  if (IS_CASE(kind_, input_, dtype))                                                               \
    return reduce_share(kind_, accumulator_dtype(kind_, input_, dtype), input_, dtype, plan, tl,   \
                        s, line, finishes);

OT_INLINE accumulator reduce_any_share(reducer_kind kind, ot_dtype t, input_kind given,
                                       ot_dtype reads, reduce_plan_pointer plan, const tile *tl,
                                       thread_share *s, uint32_t line, bool finishes) {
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

#if !OT_SIMT
/* The reduced axes have one digit. */
OT_INLINE void keep_columns(reducer_kind kind, ot_dtype t, const numbering *reduced, const tile *tl,
                            const column_accumulators *accumulators, uint32_t width,
                            bool is_first_tile, uint64_t *restrict held) {
  uint64_t first = tl->at.target[REDUCED], step = reduced->target_step;
  EACH_IN_VECTORS (i, width) {
    accumulator x = column_accumulator(kind, t, accumulators, i);
    if (kind == ARGMAX)
      x.argmax.index = first + x.argmax.index * step;
    put_accumulator(
        kind, t, held + i, PLACES, 0,
        is_first_tile ? x
                      : reducer_combine(kind, t, get_accumulator(kind, t, held + i, PLACES, 0), x));
  }
}

OT_INLINE bool are_sound_sums(ot_dtype t, input_kind input, ot_dtype reads,
                              const column_accumulators *accumulators, uint32_t width) {
  uint32_t unsound = 0;
  EACH_IN_VECTORS (i, width)
    unsound |=
        !is_sound_sum(t, input, reads,
                      size_of(t, running_value(SUM, column_accumulator(SUM, t, accumulators, i))));
  return !unsound;
}

/* Returns how many lines it did. It stops at those that do not suit vectors, or need a scale. */
OT_INLINE uint32_t reduce_columns(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                                  reduce_plan_pointer plan, const tile *tl) {
  numbering kept = numbering_of(plan, KEPT), reduced = numbering_of(plan, REDUCED);
  uint32_t size = dtype_size(reads), count = plan->sides[KEPT].count;
  uint32_t adjacent = kept.step[INPUT] != size ? 1
                      : kept.second_inverse    ? UINT32_MAX / (kept.second_inverse - 1)
                                               : count;
  uint32_t widest = min_u32(adjacent, MAX_COLUMNS);
  columns s = {reduced_in_tile(plan, tl), reduced.step[INPUT] / size, widest};
  reducer_kind plain = kind == SCALED_SUM ? SUM : kind;
  if (kind > ARGMAX || is_complex(t) || reduced.digit_count != 1 ||
      !suits_vectors(plain, input, reads, &s))
    return 0;
  finalizer f = read_finalizer(tl->reducer);
  for (uint32_t line = 0; line < count; line += s.width) {
    column_accumulators accumulators;
    s.width = min_u32(widest, adjacent - line % adjacent);
    fold_columns(plain, input, reads, f.mask, &s,
                 tl->memory + offset_of(&kept, INPUT, tile_start(plan, tl, INPUT), line),
                 &accumulators);
    if (kind == SCALED_SUM && !are_sound_sums(t, input, reads, &accumulators, s.width))
      return line;
    uint64_t *held = tl->accumulators + (is_first(tl) && is_last(tl) ? 0 : line);
    if (is_first(tl))
      keep_columns(kind, t, &reduced, tl, &accumulators, s.width, true, held);
    else
      keep_columns(kind, t, &reduced, tl, &accumulators, s.width, false, held);
    for (uint32_t i = 0; is_last(tl) && i < s.width; i++)
      write_result(kind, t, &f, get_accumulator(kind, t, held, PLACES, i),
                   result_address(&kept, tl, line + i));
  }
  return count;
}
#endif

OT_INLINE void reduce_lines(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                            reduce_plan_pointer plan, const tile *tl) {
  group g = find_group(plan->group_shift, plan->group_bits);
#if !OT_SIMT
  g.line = reduce_columns(kind, t, input, reads, plan, tl);
#endif
  thread_share s = find_share(plan, tl, &g);
  uint32_t count = plan->sides[KEPT].count;
  bool finishes = !g.bits && is_first(tl) && is_last(tl);
  for (uint32_t line = g.line; OT_SIMT || line < count; line++) {
    uint32_t place = OT_SIMT ? ot_thread() : line;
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
      numbering kept = numbering_of(plan, KEPT);
      finalizer f = read_finalizer(tl->reducer);
      if (line < count && !g.member)
        write_result(kind, t, &f, x, result_address(&kept, tl, line));
    }
    if (OT_SIMT)
      return;
  }
}

OT_INLINE void reduce_tile(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                           reduce_plan_pointer plan, const tile *tl) {
#define REDUCE_CASE(kind_, dtype)                                                                  \
  case PAIR_CODE(kind_, dtype): reduce_lines(kind_, dtype, input, reads, plan, tl); break;
  switch (PAIR_CODE(kind, t)) {
    EACH_REDUCER(REDUCE_CASE)
  default: __builtin_unreachable();
  }
#undef REDUCE_CASE
}

#pragma omp end declare target
