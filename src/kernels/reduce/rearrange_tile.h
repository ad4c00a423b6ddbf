/* Moves a tile's elements from its shared input tile to its shared output tile. */
#pragma once

#include "kernels/reduce/fold.h"

#pragma omp begin declare target

/* Fills the shared output tile with the value of its margins, if it has any. */
OT_INLINE void fill_margins(reduce_plan_pointer plan, const tile *t) {
  uint32_t size = plan->filler_size;
  if (!size)
    return;
  chunk value = load_bytes(plan->filler, size);
  value.x *= size == 1 ? 0x01010101U : size == 2 ? 0x10001U : 1;
  value = size <= 4 ? value.xxxx : size == 8 ? value.xyxy : value;
  for (uint32_t c = ot_thread(); c < plan->shared[OUTPUT].chunks; c += REDUCE_TEAM)
    (&IN_TILE(chunk, t, plan->shared[OUTPUT].at))[c] = value;
}

/* What the rolled axes take from a line's offset in the output. */
OT_INLINE uint32_t wrapped_bytes(reduce_plan_pointer plan, uint32_t line) {
  uint32_t bytes = 0;
  OT_NO_UNROLL
  for (const OT_CONSTANT wrap *w = plan->wraps; w < plan->wraps + plan->wrap_count; w++)
    bytes += line - divide_small(line, w->inverse_period) * w->period >= w->first ? w->bytes : 0;
  return bytes;
}

OT_INLINE void move_block(const thread_share *s, uint32_t size, uint32_t *from, uint32_t *to,
                          uint32_t count) {
  uint32_t from_step = s->spacing * s->reduced.step[INPUT],
           to_step = s->spacing * s->reduced.step[OUTPUT];
  element elements[BLOCK];
  EACH_UP_TO (j, count) {
    elements[j] = read_element(s->tile, *from, size);
    *from += from_step;
  }
  EACH_UP_TO (j, count) {
    write_element(s->tile, *to, size, elements[j]);
    *to += to_step;
  }
}

OT_INLINE void move_lines(uint32_t size, reduce_plan_pointer plan, const tile *t) {
  group g = group_of(plan);
  thread_share s = find_share(plan, t, &g);
  numbering kept = numbering_of(plan, KEPT);
  uint32_t count = plan->sides[KEPT].count, block = size > 4 ? BLOCK / 2 : BLOCK;
  uint32_t first_from =
      tile_start(plan, t, INPUT) + plan->leads[INPUT] + s.first * s.reduced.step[INPUT];
  uint32_t first_to =
      tile_start(plan, t, OUTPUT) + plan->leads[OUTPUT] + s.first * s.reduced.step[OUTPUT];
  uint32_t length = (s.end + s.spacing - 1 - s.first) >> g.bits;
  OT_NO_UNROLL
  for (uint32_t line = g.line; line < count; line += REDUCE_TEAM >> g.bits) {
    uint32_t from = offset_of(&kept, INPUT, first_from, line), left = length;
    uint32_t to = offset_of(&kept, OUTPUT, first_to, line) - wrapped_bytes(plan, line);
    OT_NO_UNROLL
    for (; left >= block; left -= block)
      move_block(&s, size, &from, &to, block);
    OT_NO_UNROLL
    for (; left; left--)
      move_block(&s, size, &from, &to, 1);
  }
}

OT_INLINE void rearrange_tile(reduce_plan_pointer plan, const tile *t) {
  switch (plan->shared[OUTPUT].unit) {
  case 1: move_lines(1, plan, t); break;
  case 2: move_lines(2, plan, t); break;
  case 4: move_lines(4, plan, t); break;
  case 8: move_lines(8, plan, t); break;
  default: move_lines(CHUNK_BYTES, plan, t);
  }
}

#pragma omp end declare target
