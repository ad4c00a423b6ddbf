/* Normalises the lines of a tile into its output mirror. A line that is longer than a tile has its
   state of EXPONENTIALS at its target. */
#pragma once

#include "ops/reduce/fold.h"

#pragma omp begin declare target

/* `scale` is a logarithm to subtract, or a factor. */
OT_INLINE element normalise(ot_dtype t, ot_dtype reads, bool takes_log, element x, uint64_t shift,
                            uint64_t scale) {
  uint64_t result = term_of(t, DEVIATION, reads, x, 0, shift).fields[0];
  if (takes_log)
    result = minus(t, result, scale);
  else if (t == OT_F64 || reads == OT_F16)
    result = times(t, quick_exponential(t, result), scale);
  else
    result = times(t, f32_bits(expf(F32(result))), scale);
  return t == OT_F32 ? round_f32(reads, F32(result)) : from_bits(result);
}

OT_INLINE void normalise_block(ot_dtype t, ot_dtype reads, bool takes_log, const strand *s,
                               uint32_t to, uint64_t shift, uint64_t scale, uint32_t first,
                               uint32_t count) {
  uint32_t sources[BLOCK], destinations[BLOCK];
  element elements[BLOCK];
  find_offsets(&s->positions, INPUT, s->start, first, s->spacing, count, sources);
  find_offsets(&s->positions, OUTPUT, to, first, s->spacing, count, destinations);
  EACH_UP_TO (j, count)
    elements[j] = read_element(s->tile, sources[j], dtype_size(reads));
  EACH_UP_TO (j, count)
    write_element(s->tile, destinations[j], dtype_size(reads),
                  normalise(t, reads, takes_log, elements[j], shift, scale));
}

OT_INLINE void normalise_strand(ot_dtype t, ot_dtype reads, bool takes_log, const strand *s,
                                uint32_t to, state x) {
  uint64_t largest = x.fields[0], sum = x.fields[1], shift = shift_for(t, largest);
  uint64_t scale =
      takes_log ? logarithm(t, sum) : over(t, real_of(t, is_finite(t, largest) ? 1 : OT_NAN), sum);
  uint32_t block = t == OT_F64 && BLOCK > 1 ? 2 : BLOCK, at = s->first;
  OT_NO_UNROLL
  for (; block > 1 && at + (block - 1) * s->spacing < s->end; at += block * s->spacing)
    normalise_block(t, reads, takes_log, s, to, shift, scale, at, block);
  OT_NO_UNROLL
  for (; at < s->end; at += s->spacing)
    normalise_block(t, reads, takes_log, s, to, shift, scale, at, 1);
}

OT_INLINE void softmax_lines(ot_dtype t, ot_dtype reads, line_plan_pointer plan, const tile *tl) {
  group g = find_group(plan->group_shift, plan->group_bits);
  strand s = interleaved_strand(plan, tl, &g);
  numbering lines = numbering_of(plan, LINES);
  uint32_t count = plan->sides[LINES].count, from = tile_start(plan, tl, INPUT),
           to = tile_start(plan, tl, OUTPUT);
  bool has_states = plan->sides[LINES].target, takes_log = plan->reducer.endings & TAKES_LOG;
  s.positions.digit_count = 1;
  EACH_LINE (line, g, count) {
    bool has_elements = line < count && s.first < s.end;
    s.start = offset_of(&lines, INPUT, from, line);
    state x = identity(EXPONENTIALS, t);
    if (has_elements)
      x = has_states ? load_state(EXPONENTIALS, t, target_of(&lines, tl, line))
                     : fold(EXPONENTIALS, t, AS_IS, reads, &s);
    if (g.bits && !has_states)
      x = merge_group(EXPONENTIALS, t, &g, tl->states, x);
    if (has_elements && takes_log)
      normalise_strand(t, reads, true, &s, offset_of(&lines, OUTPUT, to, line), x);
    else if (has_elements)
      normalise_strand(t, reads, false, &s, offset_of(&lines, OUTPUT, to, line), x);
  }
}

OT_INLINE void softmax_tile(line_plan_pointer plan, const tile *t) {
  switch (plan->reducer.reads) {
  case OT_F16: softmax_lines(OT_F32, OT_F16, plan, t); break;
  case OT_BF16: softmax_lines(OT_F32, OT_BF16, plan, t); break;
  case OT_F32: softmax_lines(OT_F32, OT_F32, plan, t); break;
  default: softmax_lines(OT_F64, OT_F64, plan, t);
  }
}

#pragma omp end declare target
