/* Normalises the lines of a tile into its shared output tile. If there are targets, each holds its
   line's accumulator. */
#pragma once

#include "kernels/reduce/fold.h"

#pragma omp begin declare target

/* As accurate as a result of this dtype needs. */
OT_INLINE uint64_t exponential(ot_dtype t, ot_dtype reads, uint64_t x) {
  float root = ot_fast_exp2(F32(x) * (float)(0.5 / OT_LN2));
  if (reads == OT_BF16) /* a square reaches the subnormals */
    return f32_bits(root * root);
  return reads == OT_F32 ? f32_bits(ot_exp_f32(F32(x))) : quick_exponential(t, x);
}

OT_INLINE element rounded(ot_dtype t, ot_dtype reads, uint64_t x) {
  return t == OT_F32 ? round_f32(reads, F32(x)) : from_bits(x);
}

/* A logarithm to subtract, or a factor. */
OT_INLINE uint64_t scale_for(ot_dtype t, ot_dtype reads, bool takes_log,
                             online_softmax_accumulator x) {
  if (takes_log && is_half(reads))
    return f32_bits(ot_fast_log2(F32(x.sum)) * (float)OT_LN2);
  if (takes_log)
    return logarithm(t, pinned_scalar(t, x.sum));
  return is_finite(t, x.max) ? reciprocal(t, x.sum) : real_of(t, OT_NAN);
}

OUTLINED_IF_INTERPRETED element normalise(ot_dtype t, ot_dtype reads, bool takes_log, element x,
                                          uint64_t shift, uint64_t scale) {
  uint64_t gap = minus(t, input_of(t, AS_IS, reads, x, 0, (input_change){0}).low, shift);
  return rounded(t, reads,
                 takes_log ? minus(t, gap, scale) : times(t, exponential(t, reads, gap), scale));
}

OT_INLINE void normalise_block(ot_dtype t, ot_dtype reads, bool takes_log, const thread_share *s,
                               uint32_t to, uint64_t shift, uint64_t scale, uint32_t first,
                               uint32_t count) {
  uint32_t sources[BLOCK], destinations[BLOCK];
  element elements[BLOCK];
  find_offsets(&s->reduced, INPUT, s->start, first, s->spacing, count, sources);
  find_offsets(&s->reduced, OUTPUT, to, first, s->spacing, count, destinations);
  EACH_UP_TO (j, count)
    elements[j] = read_element(s->tile, sources[j], dtype_size(reads));
  EACH_UP_TO (j, count)
    write_element(s->tile, destinations[j], dtype_size(reads),
                  normalise(t, reads, takes_log, elements[j], shift, scale));
}

OT_INLINE void normalise_share(ot_dtype t, ot_dtype reads, bool takes_log, const thread_share *s,
                               uint32_t to, online_softmax_accumulator x) {
  uint64_t shift = shift_for(t, x.max), scale = scale_for(t, reads, takes_log, x);
  uint32_t block = t == OT_F64 ? BLOCK / 2 : BLOCK, at = s->first;
  OT_NO_UNROLL
  for (; at + (block - 1) * s->spacing < s->end; at += block * s->spacing)
    normalise_block(t, reads, takes_log, s, to, shift, scale, at, block);
  OT_NO_UNROLL
  for (; at < s->end; at += s->spacing)
    normalise_block(t, reads, takes_log, s, to, shift, scale, at, 1);
}

/* If the lines have accumulators at their targets, starts to copy them to the team's. */
OT_INLINE void fetch_accumulators(reduce_plan_pointer plan, const tile *t) {
  numbering kept = numbering_of(plan, KEPT);
  OT_NO_UNROLL
  for (uint32_t line = ot_thread(); plan->sides[KEPT].target && line < plan->sides[KEPT].count;
       line += REDUCE_TEAM) {
    OT_LOCAL chunk *to = (OT_LOCAL chunk *)t->accumulators + line;
    end_copy(to, begin_copy(to, target_of(&kept, t, line)));
  }
}

OT_INLINE accumulator fetched_accumulator(ot_dtype t, const tile *tl, uint32_t line) {
  chunk x = ((const OT_LOCAL chunk *)tl->accumulators)[line];
  return t == OT_F32 ? (accumulator){.words = {x.x, x.z}}
                     : (accumulator){.words = {as_element(x).low, as_element(x).high}};
}

/* The accumulator of a line that takes several threads or several tiles. Until the team has seen
   its last tile, it is only this thread's share. */
OT_INLINE accumulator shared_accumulator(ot_dtype t, const tile *tl, const group *g, uint32_t line,
                                         accumulator x) {
  OT_LOCAL uint64_t *held = tl->accumulators + KEPT_ACCUMULATORS;
  uint32_t place = accumulator_place(line);
  if (is_revisited(tl))
    return get_accumulator(ONLINE_SOFTMAX, t, held, PLACES, place);
  if (!is_first(tl))
    x = reducer_combine(ONLINE_SOFTMAX, t, get_accumulator(ONLINE_SOFTMAX, t, held, PLACES, place),
                        x);
  if (is_last(tl))
    x = combine_group(ONLINE_SOFTMAX, t, g, tl->accumulators, x, FOR_EVERY_MEMBER);
  if (!is_first(tl) || !is_last(tl))
    put_accumulator(ONLINE_SOFTMAX, t, held, PLACES, place, x);
  return x;
}

/* A thread has whole lines of at most `most` elements, and keeps each in registers. */
OT_INLINE void short_softmax_lines(ot_dtype t, ot_dtype reads, uint32_t most,
                                   reduce_plan_pointer plan, const tile *tl) {
  numbering kept = numbering_of(plan, KEPT), reduced = numbering_of(plan, REDUCED);
  uint32_t count = plan->sides[KEPT].count, length = plan->sides[REDUCED].count;
  uint32_t first_from = tile_start(plan, tl, INPUT), first_to = tile_start(plan, tl, OUTPUT);
  bool takes_log = plan->reducer.finalize & TAKES_LOG;
  OT_NO_UNROLL
  for (uint32_t line = ot_thread(); line < count; line += REDUCE_TEAM) {
    uint32_t from = offset_of(&kept, INPUT, first_from, line),
             to = offset_of(&kept, OUTPUT, first_to, line);
    uint64_t gaps[MAX_BLOCK], powers[MAX_BLOCK];
    max_accumulator max = max_start(t);
    EACH_UP_TO (j, most) {
      gaps[j] = max_start(t).value;
      if (j <= most / 2 || j < length)
        gaps[j] = input_of(t, AS_IS, reads,
                           read_element(tl, from + j * reduced.step[INPUT], dtype_size(reads)), 0,
                           (input_change){0})
                      .low;
      max = max_combine_numbers(t, max, (max_accumulator){gaps[j]});
    }
    uint64_t sum = 0, shift = shift_for(t, max.value);
    EACH_UP_TO (j, most) {
      gaps[j] = minus(t, gaps[j], shift);
      powers[j] = exponential(t, reads, gaps[j]);
      sum = j ? plus(t, sum, powers[j]) : powers[j];
    }
    uint64_t scale = scale_for(t, reads, takes_log, (online_softmax_accumulator){max.value, sum});
    EACH_UP_TO (j, most)
      if (j <= most / 2 || j < length)
        write_element(
            tl, to + j * reduced.step[OUTPUT], dtype_size(reads),
            rounded(t, reads, takes_log ? minus(t, gaps[j], scale) : times(t, powers[j], scale)));
  }
}

OT_INLINE void softmax_lines(ot_dtype t, ot_dtype reads, reduce_plan_pointer plan, const tile *tl) {
  group g = group_of(plan);
  thread_share s = find_share(plan, tl, &g);
  numbering kept = numbering_of(plan, KEPT);
  uint32_t count = plan->sides[KEPT].count, from = tile_start(plan, tl, INPUT),
           to = tile_start(plan, tl, OUTPUT);
  bool has_accumulators = plan->sides[KEPT].target, takes_log = plan->reducer.finalize & TAKES_LOG;
  bool shares = !has_accumulators && (g.bits || !is_first(tl) || !is_last(tl));
  s.reduced.digit_count = 1;
  EACH_LINE (line, g, count) {
    bool has_elements = line < count && s.first < s.end;
    s.start = offset_of(&kept, INPUT, from, line);
    accumulator x = reducer_start(ONLINE_SOFTMAX, t);
    if (has_elements && !is_revisited(tl))
      x = has_accumulators ? fetched_accumulator(t, tl, line)
                           : fold(ONLINE_SOFTMAX, t, AS_IS, reads, &s);
    if (shares)
      x = shared_accumulator(t, tl, &g, line, x);
    if (!has_elements || !(is_last(tl) || is_revisited(tl)))
      continue;
    if (takes_log)
      normalise_share(t, reads, true, &s, offset_of(&kept, OUTPUT, to, line), x.online_softmax);
    else
      normalise_share(t, reads, false, &s, offset_of(&kept, OUTPUT, to, line), x.online_softmax);
  }
}

OT_INLINE void softmax_of(ot_dtype t, ot_dtype reads, reduce_plan_pointer plan, const tile *tl) {
  uint32_t length = plan->group_bits || plan->reduced_blocks > 1 ? 0 : plan->sides[REDUCED].count;
  if (length < 2 || length > MAX_BLOCK)
    softmax_lines(t, reads, plan, tl);
  else if (length == 2)
    short_softmax_lines(t, reads, 2, plan, tl);
  else if (length <= 4)
    short_softmax_lines(t, reads, 4, plan, tl);
  else
    short_softmax_lines(t, reads, 8, plan, tl);
}

OT_INLINE void softmax_tile(ot_dtype reads, reduce_plan_pointer plan, const tile *t) {
  switch (reads) {
  case OT_F16: softmax_of(OT_F32, OT_F16, plan, t); break;
  case OT_BF16: softmax_of(OT_F32, OT_BF16, plan, t); break;
  case OT_F32: softmax_of(OT_F32, OT_F32, plan, t); break;
  default: softmax_of(OT_F64, OT_F64, plan, t);
  }
}

#pragma omp end declare target
