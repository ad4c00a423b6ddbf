/* Reduces the lines of a tile. If they go on in the team's next tile, each thread keeps its state.
 */
#pragma once

#include "ops/lines/ending.h"
#include "ops/lines/fold.h"

#pragma omp begin declare target

/* Gives the state of a thread's share of `line`. A thread that `finishes` has all of each of its
   lines, and writes all their results here, where a short line costs least. */
OT_INLINE state reduce_share(monoid m, ot_dtype t, term_kind term, ot_dtype reads,
                             line_plan_pointer plan, const tile *tl, strand *s, uint32_t line,
                             bool finishes) {
  numbering lines = numbering_of(plan, LINES);
  ending e = read_ending(&plan->reducer);
  uint32_t count = plan->sides[LINES].count, start = tile_start(plan, tl, INPUT);
  if (t == OT_F32 || t == OT_I32) {
    e.gives = part_dtype(reads);
    e.size = dtype_size(e.gives);
  }
  OT_NO_UNROLL
  for (;;) {
    s->start = offset_of(&lines, INPUT, start, line);
    state x = fold(m, t, term, reads, s);
    if (m == FIRST_LARGEST)
      x.fields[1] = target_of(&s->positions, tl, (uint32_t)x.fields[1]);
    if (!finishes)
      return x;
    write_result(m, t, &e, x, target_of(&lines, tl, line));
    if ((line += TEAM) >= count)
      return x;
  }
}

#define SHARE_CASE(term_, dtype, monoid_)                                                          \
  if (IS_CASE(monoid_, term_, dtype))                                                              \
    return reduce_share(monoid_, accumulator_for(monoid_, term_, dtype), term_, dtype, plan, tl,   \
                        s, line, finishes);

OT_INLINE state reduce_any_share(monoid m, ot_dtype t, line_plan_pointer plan, const tile *tl,
                                 strand *s, uint32_t line, bool finishes) {
  term_kind term = m == ADD                             ? (term_kind)plan->reducer.term
                   : m == LARGEST || m == FIRST_LARGEST ? KEYED
                                                        : AS_IS;
  ot_dtype reads = plan->reducer.reads;
  __builtin_assume(term <= KEYED);
  if (!UNROLLS)
    return reduce_share(m, t, term, reads, plan, tl, s, line, finishes);
  SCAN_READS(SHARE_CASE, ADD)
  SCAN_READS(SHARE_CASE, MULTIPLY)
  EACH_REDUCTION_READ(SHARE_CASE)
  ORDER_READS(SHARE_CASE, LARGEST)
  ORDER_READS(SHARE_CASE, FIRST_LARGEST)
  REAL_READS(SHARE_CASE, AS_IS, MOMENTS)
  REAL_READS(SHARE_CASE, AS_IS, EXPONENTIALS)
  __builtin_unreachable();
}

#undef SHARE_CASE

OT_INLINE void reduce_lines(monoid m, ot_dtype t, line_plan_pointer plan, const tile *tl) {
  group g = find_group(plan->group_shift, plan->group_bits);
  strand s = interleaved_strand(plan, tl, &g);
  uint32_t count = plan->sides[LINES].count;
  bool finishes = !g.bits && is_first(tl) && is_last(tl);
  for (uint32_t line = g.line; OT_HAS_LANES || line < count; line++) {
    uint32_t place = OT_HAS_LANES ? ot_thread() : line;
    state x = line < count && s.first < s.end ? reduce_any_share(m, t, plan, tl, &s, line, finishes)
                                              : identity(m, t);
    if (finishes)
      return;
    if (!is_first(tl))
      x = merge(m, t, get_state(m, t, tl->states, THREADS, place), x);
    if (!is_last(tl)) {
      put_state(m, t, tl->states, THREADS, place, x);
    } else {
      x = merge_group(m, t, &g, tl->states, x, FOR_FIRST_MEMBER);
      numbering lines = numbering_of(plan, LINES);
      ending e = read_ending(&plan->reducer);
      if (line < count && !g.member)
        write_result(m, t, &e, x, target_of(&lines, tl, line));
    }
    if (OT_HAS_LANES)
      return;
  }
}

OT_INLINE void reduce_tile(line_plan_pointer plan, const tile *t) {
#define REDUCE_CASE(m, accumulator)                                                                \
  case PAIR_CODE(m, accumulator):                                                                  \
    if (IS_BUILT(m, accumulator))                                                                  \
      reduce_lines(m, accumulator, plan, t);                                                       \
    break;
  switch (PAIR_CODE(plan->reducer.monoid, plan->reducer.accumulator)) {
    EACH_MONOID(REDUCE_CASE)
  default: __builtin_unreachable();
  }
#undef REDUCE_CASE
}

#pragma omp end declare target
