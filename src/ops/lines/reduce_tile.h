/* Reduces the lines of a tile. If they go on in the team's next tile, each thread keeps its state.
 */
#pragma once

#include "ops/common/lone.h"
#include "ops/lines/ending.h"
#include "ops/lines/fold.h"
#include "ops/lines/sheet.h"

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

#if !OT_HAS_LANES
/* The positions have one digit. */
OT_INLINE void keep_sheet(monoid m, ot_dtype t, const numbering *positions, const tile *tl,
                          const sheet_states *states, uint32_t width, bool is_first_tile,
                          uint64_t *restrict kept) {
  uint64_t first = tl->at.target[POSITIONS], step = positions->target_step;
  EACH_IN_VECTORS (i, width) {
    state x = {{element_at(states->values, dtype_size(t), i).low,
                m == FIRST_LARGEST ? first + states->rows[i] * step : 0}};
    put_state(m, t, kept + i, PLACES, 0,
              is_first_tile ? x : merge(m, t, get_state(m, t, kept + i, PLACES, 0), x));
  }
}

/* Returns false, and does nothing, if the tile does not suit vectors. */
OT_INLINE bool reduce_sheets(monoid m, ot_dtype t, line_plan_pointer plan, const tile *tl) {
  numbering lines = numbering_of(plan, LINES), positions = numbering_of(plan, POSITIONS);
  uint32_t size = dtype_size(plan->reducer.reads), count = plan->sides[LINES].count;
  uint32_t adjacent = lines.step[INPUT] != size ? 1
                      : lines.second_inverse    ? UINT32_MAX / (lines.second_inverse - 1)
                                                : count;
  uint32_t widest = min_u32(adjacent, SHEET_WIDTH);
  sheet s = {position_count(plan, tl), positions.step[INPUT] / size, widest};
  if (m > FIRST_LARGEST || is_complex(t) || positions.digit_count != 1 ||
      !suits_vectors(&plan->reducer, &s))
    return false;
  ending e = read_ending(&plan->reducer);
  for (uint32_t line = 0; line < count; line += s.width) {
    sheet_states states;
    s.width = min_u32(widest, adjacent - line % adjacent);
    fold_sheet(&plan->reducer, &s,
               tl->memory + offset_of(&lines, INPUT, tile_start(plan, tl, INPUT), line), &states);
    uint64_t *kept = tl->states + (is_first(tl) && is_last(tl) ? 0 : line);
    if (is_first(tl))
      keep_sheet(m, t, &positions, tl, &states, s.width, true, kept);
    else
      keep_sheet(m, t, &positions, tl, &states, s.width, false, kept);
    for (uint32_t i = 0; is_last(tl) && i < s.width; i++)
      write_result(m, t, &e, get_state(m, t, kept, PLACES, i), target_of(&lines, tl, line + i));
  }
  return true;
}
#endif

OT_INLINE void reduce_lines(monoid m, ot_dtype t, line_plan_pointer plan, const tile *tl) {
#if !OT_HAS_LANES
  if (reduce_sheets(m, t, plan, tl))
    return;
#endif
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
      x = merge(m, t, get_state(m, t, tl->states, PLACES, place), x);
    if (!is_last(tl)) {
      put_state(m, t, tl->states, PLACES, place, x);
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
