/* Scans the lines of a tile into its output mirror. Each thread of a group has a stretch of a line:
   it finds the total, learns what comes before it, and goes over the stretch again. */
#pragma once

#include "ops/common/lone.h"
#include "ops/lines/fold.h"
#include "ops/lines/look_back.h"

typedef struct {
  uint32_t from, to; /* the offsets of the next element */
  uint32_t from_step, to_step, left;
  bool is_exclusive;
} stretch;

#pragma omp begin declare target

OT_INLINE element scanned_element(ot_dtype t, ot_dtype reads, state x) {
  element first = from_bits(x.fields[0]);
  if (is_complex(t))
    return make_complex(t, first, from_bits(x.fields[1]));
  return t == OT_F32 ? round_f32(reads, F32(first.low)) : first;
}

/* Returns the block's total. Small terms meet each other before they meet `before`. */
OT_INLINE state scan_block(monoid m, ot_dtype t, ot_dtype reads, const tile *tl, stretch *s,
                           state before, uint32_t count) {
  element elements[BLOCK];
  /* The next tile is likely to follow in memory, and can arrive while this one is scanned. */
  if (!OT_HAS_LANES && !IS_FUSED && s->from_step == dtype_size(reads))
    prefetch_far(tl->at.address[INPUT] + s->from + LONE_TILE_BYTES);
  EACH_UP_TO (j, count)
    elements[j] = read_element(tl, s->from + j * s->from_step, dtype_size(reads));
  state total = identity(m, t), previous = before;
  EACH_UP_TO (j, count) {
    state term = term_of(t, AS_IS, reads, elements[j], 0, 0);
    /* Else AMD gets signed widening products, which its emulator cannot check. */
    if (m == MULTIPLY && t == OT_I64)
      term.fields[0] = pinned_scalar(t, term.fields[0]);
    total = j ? merge(m, t, total, term) : term;
    state through = merge(m, t, before, total);
    write_element(tl, s->to + j * s->to_step, dtype_size(t == OT_F32 ? reads : t),
                  scanned_element(t, reads, s->is_exclusive ? previous : through));
    previous = through;
  }
  s->from += count * s->from_step;
  s->to += count * s->to_step;
  s->left -= count;
  return total;
}

OT_INLINE state scan_segment(monoid m, ot_dtype t, ot_dtype reads, const tile *tl, stretch *s,
                             state before) {
  uint32_t block = dtype_size(t) > 4 && BLOCK > 1 ? BLOCK / 2 : BLOCK;
  state done = identity(m, t);
  OT_NO_UNROLL
  while (block > 1 && s->left >= block)
    done = merge(m, t, done, scan_block(m, t, reads, tl, s, merge(m, t, before, done), block));
  OT_NO_UNROLL
  while (s->left)
    done = merge(m, t, done, scan_block(m, t, reads, tl, s, merge(m, t, before, done), 1));
  return done;
}

OT_INLINE void scan_stretch(monoid m, ot_dtype t, ot_dtype reads, const tile *tl, stretch *s,
                            state before) {
  cascade segments;
  segments.count = 0;
  for (uint32_t left = s->left; left;) {
    s->left = OT_HAS_LANES ? left : min_u32(left, SEGMENT);
    left -= s->left;
    state total =
        scan_segment(m, t, reads, tl, s,
                     segments.count ? merge(m, t, before, cascade_total(m, t, &segments)) : before);
    if (left)
      cascade_add(m, t, &segments, total);
  }
}

/* For a team that walks along its lines: the total of its earlier tiles. It is kept in two parts,
   so that no chain of merges is long. */
OT_INLINE state carry_on(monoid m, ot_dtype t, const tile *tl, uint32_t place, state total) {
  OT_LOCAL uint64_t *recent_at = tl->states + KEPT_STATES, *earlier_at = recent_at + KEPT_STATES;
  state recent = identity(m, t), earlier = recent;
  if (!is_first(tl)) {
    recent = get_state(m, t, recent_at, PLACES, place);
    earlier = get_state(m, t, earlier_at, PLACES, place);
  }
  state before = merge(m, t, earlier, recent);
  bool rolls_over = tl->at.position_block % MAX_CHAIN == 0;
  put_state(m, t, earlier_at, PLACES, place, rolls_over ? before : earlier);
  put_state(m, t, recent_at, PLACES, place, rolls_over ? total : merge(m, t, recent, total));
  return before;
}

#define FOLD_CASE(term_, dtype, monoid_)                                                           \
  if (IS_CASE(monoid_, term_, dtype))                                                              \
    return fold(monoid_, accumulator_for(monoid_, term_, dtype), term_, dtype, s);

OT_INLINE state fold_any(monoid m, ot_dtype t, ot_dtype reads, const strand *s) {
  term_kind term = AS_IS;
  if (!UNROLLS)
    return fold(m, t, term, reads, s);
  SCAN_READS(FOLD_CASE, ADD)
  SCAN_READS(FOLD_CASE, MULTIPLY)
  __builtin_unreachable();
}

#define STRETCH_CASE(term_, dtype, monoid_)                                                        \
  if (IS_CASE(monoid_, term_, dtype)) {                                                            \
    scan_stretch(monoid_, accumulator_for(monoid_, term_, dtype), dtype, tl, s, before);           \
    return;                                                                                        \
  }

OT_INLINE void scan_any(monoid m, ot_dtype t, ot_dtype reads, const tile *tl, stretch *s,
                        state before) {
  term_kind term = AS_IS;
  if (!UNROLLS) {
    scan_stretch(m, t, reads, tl, s, before);
    return;
  }
  SCAN_READS(STRETCH_CASE, ADD)
  SCAN_READS(STRETCH_CASE, MULTIPLY)
  __builtin_unreachable();
}

#undef FOLD_CASE
#undef STRETCH_CASE

OT_INLINE void scan_lines(monoid m, ot_dtype t, ot_dtype reads, line_plan_pointer plan,
                          const tile *tl) {
  group g = find_group(plan->group_shift, plan->group_bits);
  strand s = interleaved_strand(plan, tl, &g);
  numbering lines = numbering_of(plan, LINES);
  uint32_t count = plan->sides[LINES].count, from = tile_start(plan, tl, INPUT),
           to = tile_start(plan, tl, OUTPUT);
  bool is_whole = plan->position_blocks == 1, is_exclusive = plan->flags & OT_EXCLUSIVE;
  uint32_t *step = s.positions.step;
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
  s.spacing = s.positions.digit_count = 1;
  EACH_LINE (line, g, count) {
    bool has_elements = line < count && s.first < s.end;
    s.start = offset_of(&lines, INPUT, from, line);
    state before = identity(m, t);
    if (g.bits || !is_whole) {
      state total = has_elements ? fold_any(m, t, reads, &s) : before;
      total = scan_group(m, t, &g, tl->states, total, FOR_EVERY_MEMBER, &before);
      if (!is_whole)
        before = merge(m, t,
                       plan->ticket ? look_back(m, t, plan, tl, &g, line, total)
                                    : carry_on(m, t, tl, OT_HAS_LANES ? ot_thread() : line, total),
                       before);
    }
    /* An empty sum is +0, while ADD's identity is -0. */
    if (m == ADD && is_exclusive)
      before = merge(m, t, before, (state){{0}});
    if (has_elements)
      scan_any(m, t, reads, tl,
               &(stretch){s.start + s.first * step[INPUT],
                          offset_of(&lines, OUTPUT, to, line) + s.first * step[OUTPUT], step[INPUT],
                          step[OUTPUT], s.end - s.first, is_exclusive},
               before);
  }
}

OT_INLINE void scan_tile(line_plan_pointer plan, const tile *t) {
#define SCAN_CASE(m, accumulator)                                                                  \
  case PAIR_CODE(m, accumulator):                                                                  \
    if (IS_BUILT(m, accumulator))                                                                  \
      scan_lines(m, accumulator, plan->reducer.reads, plan, t);                                    \
    break;
  switch (PAIR_CODE(plan->reducer.monoid, plan->reducer.accumulator)) {
    EACH_SCAN_MONOID(SCAN_CASE)
  default: __builtin_unreachable();
  }
#undef SCAN_CASE
}

#pragma omp end declare target
