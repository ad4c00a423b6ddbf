/* Reduces a thread's share of one line. If that goes on in the team's next tile, the thread keeps
   its accumulator. */
#pragma once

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
    if ((line += REDUCE_TEAM) >= count)
      return x;
  }
}

#define SHARE_CASE(input_, dtype, kind_)                                                           \
  if (IS_CASE(kind_, input_, dtype))                                                               \
    return reduce_share(kind_, accumulator_dtype(kind_, input_, dtype), input_, dtype, plan, tl,   \
                        s, line, finishes);

/* A fused kernel has a constant dtype. Any other gets a loop for each. */
OT_INLINE accumulator reduce_any_share(bool is_fused, reducer_kind kind, ot_dtype t,
                                       input_kind given, ot_dtype reads, reduce_plan_pointer plan,
                                       const tile *tl, thread_share *s, uint32_t line,
                                       bool finishes) {
  input_kind input = kind == SUM || kind == SCALED_SUM   ? given
                     : kind == MAXIMUM || kind == ARGMAX ? KEYED
                                                         : AS_IS;
  __builtin_assume(input <= KEYED);
  if (is_fused)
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

/* All of a group must call it. Returns true if the thread has done its further lines too. */
OT_INLINE bool reduce_line(bool is_fused, reducer_kind kind, ot_dtype t, input_kind input,
                           ot_dtype reads, reduce_plan_pointer plan, const tile *tl, const group *g,
                           thread_share *s, uint32_t line) {
  uint32_t count = plan->sides[KEPT].count, place = accumulator_place(line);
  bool finishes = !g->bits && is_first(tl) && is_last(tl);
  accumulator x =
      line < count && s->first < s->end
          ? reduce_any_share(is_fused, kind, t, input, reads, plan, tl, s, line, finishes)
          : reducer_start(kind, t);
  if (finishes)
    return true;
  if (!is_first(tl))
    x = reducer_combine(kind, t, get_accumulator(kind, t, tl->accumulators, PLACES, place), x);
  if (!is_last(tl)) {
    put_accumulator(kind, t, tl->accumulators, PLACES, place, x);
    return false;
  }
  x = combine_group(kind, t, g, tl->accumulators, x, FOR_FIRST_MEMBER);
  numbering kept = numbering_of(plan, KEPT);
  finalizer f = read_finalizer(tl->reducer);
  if (line < count && !g->member)
    write_result(kind, t, &f, x, result_address(&kept, tl, line));
  return false;
}

#pragma omp end declare target
