/* A team's share of a pass: see fft_plan.h. The including file defines REAL. */
#pragma once

#include "kernels/fft/butterflies.h"

enum { FFT_TEAM = OT_TEAM_SIZE(FFT_THREADS) };

typedef const OT_CONSTANT fft_plan *fft_plan_pointer;

typedef struct {
  uint64_t from, to; /* the addresses of its first elements */
  uint32_t p, q;
} fft_line;

typedef struct {
  pair points[FFT_TILE_BYTES(OT_SHARED_BYTES) / sizeof(pair)];
  fft_line lines[MAX_TILE_LINES];
} fft_memory;

#define TABLE_ENTRY(table, i) (((const OT_GLOBAL pair *)(uintptr_t)(table))[i])

#pragma omp begin declare target

/* A butterfly's points are `apart` in this pass's line, from `first` on. */
OT_INLINE void load_points(uint32_t radix, const OT_CONSTANT fft_side *side,
                           const OT_LOCAL fft_line *line, uint32_t first, uint32_t apart, pair *x) {
  const int64_t stride = side->stride, step = side->step, stored = side->stored,
                mirrored = side->mirrored;
  const REAL sign = side->conjugates ? -1 : 1;
  if (side->is_plain) {
    uint64_t address = line->from + (uint64_t)(first * step * stride),
             jump = (uint64_t)(apart * step * stride);
    EACH_POINT (j, radix)
      x[j] = side->is_real ? (pair){AT(REAL, address + j * jump), 0} : AT(pair, address + j * jump);
    EACH_POINT (j, radix)
      x[j].y *= sign;
    return;
  }
  const uint64_t origin = line->from - (uint64_t)(line->p * stride);
  const int64_t start = line->p + first * step;
  EACH_POINT (j, radix) {
    int64_t index = start + (int64_t)(j * apart) * step;
    bool is_mirrored = mirrored && 2 * index > mirrored;
    int64_t own = is_mirrored ? mirrored - index : index;
    x[j] = 0;
    if (own < (is_mirrored ? 1 : 0) || own >= stored)
      continue;
    uint64_t address = origin + (uint64_t)(own * stride);
    x[j] = side->is_real ? (pair){AT(REAL, address), 0} : AT(pair, address);
    x[j].y = mirrored && (!own || 2 * own == mirrored) ? 0 : x[j].y * (is_mirrored ? -sign : sign);
    if (side->factors)
      x[j] = times(x[j], TABLE_ENTRY(side->factors, index));
  }
}

OT_INLINE pair root_to_the(fft_plan_pointer plan, uint64_t power) {
  return times(TABLE_ENTRY(plan->high_turns, power >> plan->low_bits),
               TABLE_ENTRY(plan->low_turns, (uint32_t)power & ((1U << plan->low_bits) - 1)));
}

OT_INLINE void store_points(uint32_t radix, fft_plan_pointer plan, const OT_LOCAL fft_line *line,
                            uint32_t first, uint32_t apart, pair *x) {
  const OT_CONSTANT fft_side *side = &plan->to;
  const int64_t step = side->step, jump = apart * step, start = line->q + first * step,
                stored = side->stored;
  const uint64_t address = line->to + (uint64_t)(first * step * side->stride),
                 bytes = (uint64_t)(jump * side->stride);
  const pair scale = {(REAL)plan->scale, (REAL)(side->conjugates ? -plan->scale : plan->scale)};
  const bool is_real = side->is_real;
  if (plan->low_turns) {
    /* The second factor is the same for a whole line, and so is quick to load. */
    pair own = root_to_the(plan, (uint64_t)line->p * first);
    EACH_POINT (j, radix)
      x[j] = times(
          x[j], j ? times(own, root_to_the(plan, (uint64_t)line->p * (uint32_t)(j * apart))) : own);
  } else if (side->factors) {
    EACH_POINT (j, radix)
      x[j] =
          times(x[j], conjugate(TABLE_ENTRY(side->factors, min_i64(start + j * jump, stored - 1))));
  }
  if (side->is_plain) {
    EACH_POINT (j, radix)
      AT(pair, address + j * bytes) = x[j] * scale;
    return;
  }
  EACH_POINT (j, radix) {
    if (start + j * jump >= stored)
      continue;
    if (is_real)
      AT(REAL, address + j * bytes) = x[j].x * scale.x;
    else
      AT(pair, address + j * bytes) = x[j] * scale;
  }
}

/* Where the last stage has the inputs of outputs `k` and on: its digits, in reverse. */
OT_INLINE uint32_t place_of_output(fft_plan_pointer plan, uint32_t k) {
  uint32_t place = divmod(&k, &plan->stages[0].radix) * plan->row_pitch;
  OT_NO_UNROLL
  for (uint32_t i = 1; i + 1 < plan->stage_count; i++)
    place += divmod(&k, &plan->stages[i].radix) * plan->stages[i].span.value;
  return place;
}

OT_INLINE void run_stage(uint32_t radix, fft_plan_pointer plan, uint32_t number, uint32_t lines,
                         OT_LOCAL fft_memory *m) {
  const OT_CONSTANT fft_stage *stage = &plan->stages[number];
  const bool is_first = !number, is_last = number + 1 == plan->stage_count;
  const bool lines_first = is_first ? plan->from.lines_first : plan->to.lines_first;
  const uint32_t butterflies = stage->butterflies.value, span = stage->span.value;
  const uint64_t twiddles = is_first ? plan->first_twiddles : plan->later_twiddles;
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < butterflies * plan->tile_lines.value; item += FFT_TEAM) {
    uint32_t own = item, line = item, place, twiddle = 0, twiddle_step = span;
    if (is_first || is_last) {
      if (lines_first)
        line = divmod(&own, &plan->tile_lines);
      else
        own = divmod(&line, &stage->butterflies);
      place = twiddle = is_first ? own : place_of_output(plan, own);
    } else {
      /* Neighbouring threads take neighbouring rows, which lie in different banks and share
       * twiddles. */
      place = divmod(&own, &plan->stages[0].radix) * plan->row_pitch;
      line = divmod(&own, &plan->tile_lines);
      uint32_t position = divmod(&own, &stage->span);
      place += own * span * radix + position;
      twiddle_step = position * stage->twiddle_step;
    }
    if (line >= lines)
      continue;
    OT_LOCAL pair *points = m->points + (line * plan->line_pitch + place);
    /* Their multiples would otherwise be kept across the loop, and spill. */
    const uint32_t apart = ot_pin(is_first ? plan->row_pitch : span);
    twiddle_step = ot_pin(twiddle_step);
    pair x[MAX_RADIX];
    if (is_first)
      load_points(radix, &plan->from, &m->lines[line], own, ot_pin(butterflies), x);
    else
      EACH_POINT (j, radix)
        x[j] = points[(size_t)(j * apart)];
    transform(x, radix);
    if (is_last)
      store_points(radix, plan, &m->lines[line], own, ot_pin(butterflies), x);
    else
      EACH_POINT (j, radix)
        points[(size_t)(j * apart)] =
            j ? times(x[j], TABLE_ENTRY(twiddles, twiddle + j * twiddle_step)) : x[j];
  }
}

OT_INLINE void transform_tile(const void *argument, uint32_t tile) {
  OT_SHARED fft_memory memory;
  fft_plan_pointer plan = IN_PLAN(fft_plan, argument, 0);
  const int64_t first = (int64_t)tile * plan->tile_lines.value;
  const uint32_t lines = (uint32_t)min_i64(plan->lines.count - first, plan->tile_lines.value);
  for (uint32_t i = ot_thread(); i < lines; i += FFT_TEAM) {
    offsets at = locate(&plan->lines, (uint64_t)first + i, 0, GROUP_TENSORS);
    memory.lines[i].from = plan->from.address + at.of[LINE_FROM];
    memory.lines[i].to = plan->to.address + at.of[LINE_TO];
    memory.lines[i].p = (uint32_t)at.of[LINE_P];
    memory.lines[i].q = (uint32_t)at.of[LINE_Q];
  }
  OT_NO_UNROLL
  for (uint32_t i = 0; i < plan->stage_count; i++) {
    ot_barrier();
    switch (plan->stages[i].radix.value) {
    case 1: run_stage(1, plan, i, lines, &memory); break;
    case 2: run_stage(2, plan, i, lines, &memory); break;
    case 3: run_stage(3, plan, i, lines, &memory); break;
    case 4: run_stage(4, plan, i, lines, &memory); break;
    case 5: run_stage(5, plan, i, lines, &memory); break;
    case 7: run_stage(7, plan, i, lines, &memory); break;
    default:
      if (MAX_RADIX == 8 || plan->stages[i].radix.value == 8)
        run_stage(8, plan, i, lines, &memory);
      else
        run_stage(MAX_RADIX, plan, i, lines, &memory);
    }
  }
}

#pragma omp end declare target
