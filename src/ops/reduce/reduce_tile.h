/* Reduces the lines of a tile. If they go on in the team's next tile, each thread keeps its state.
 */
#pragma once

#include "ops/reduce/ending.h"
#include "ops/reduce/fold.h"

#pragma omp begin declare target

OT_INLINE void reduce_lines(monoid m, ot_dtype t, line_plan_pointer plan, const tile *tl) {
  group g = find_group(plan->group_shift, plan->group_bits);
  strand s = interleaved_strand(plan, tl, &g);
  numbering lines = numbering_of(plan, LINES);
  ending e = read_ending(&plan->reducer);
  uint32_t count = plan->sides[LINES].count, start = tile_start(plan, tl, INPUT);
  uint32_t code = PAIR_CODE(plan->reducer.term, plan->reducer.reads);
  EACH_LINE (line, g, count) {
    uint32_t place = OT_HAS_LANES ? ot_thread() : line;
    state x = identity(m, t);
    if (line < count && s.first < s.end) {
      s.start = offset_of(&lines, INPUT, start, line);
      x = fold_any(REDUCE, m, t, code, &s);
      if (m == FIRST_LARGEST)
        x.fields[1] = target_of(&s.positions, tl, (uint32_t)x.fields[1]);
    }
    if (!tl->is_first)
      x = merge(m, t, get_state(m, t, tl->states, THREADS, place), x);
    if (!tl->is_last) {
      put_state(m, t, tl->states, THREADS, place, x);
      continue;
    }
    if (g.bits)
      x = merge_group(m, t, &g, tl->states, x);
    if (line < count && !g.member)
      write_result(m, t, &e, x, target_of(&lines, tl, line));
  }
}

OT_INLINE void reduce_tile(line_plan_pointer plan, const tile *t) {
#define REDUCE_CASE(m, accumulator)                                                                \
  case PAIR_CODE(m, accumulator): reduce_lines(m, accumulator, plan, t); break;
  switch (PAIR_CODE(plan->reducer.monoid, plan->reducer.accumulator)) {
    EACH_MONOID(REDUCE_CASE)
  default: __builtin_unreachable();
  }
#undef REDUCE_CASE
}

#pragma omp end declare target
