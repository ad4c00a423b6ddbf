/* A CPU thread reduces the lines of a tile: side by side if they suit vectors, else one by one. */
#pragma once

#include "kernels/reduce/cpu/columns.h"
#include "kernels/reduce/reduce_line.h"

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
    unsound |= !is_sound_sum(
        t, input, reads,
        size_of(t, running_value(SUM, t, column_accumulator(SUM, t, accumulators, i))));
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

OT_INLINE void reduce_lines(bool is_fused, reducer_kind kind, ot_dtype t, input_kind input,
                            ot_dtype reads, reduce_plan_pointer plan, const tile *tl) {
  group g = group_of(plan);
  uint32_t line = reduce_columns(kind, t, input, reads, plan, tl);
  thread_share s = find_share(plan, tl, &g);
  while (line < plan->sides[KEPT].count &&
         !reduce_line(is_fused, kind, t, input, reads, plan, tl, &g, &s, line))
    line++;
}
