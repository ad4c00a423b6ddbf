/* A team's share of a pass: see fft_plan.h. The including file defines REAL. */
#pragma once

#include "kernels/fft/points.h"
#include "kernels/long_plan.h"

enum {
  FFT_TEAM = OT_TEAM_SIZE(FFT_THREADS),
  HALF_TILE = FFT_TILE_BYTES(OT_SHARED_BYTES) / sizeof(pair) / 2
};

typedef struct {
  pair points[2 * HALF_TILE];
  fft_line lines[MAX_TILE_LINES];
  uint32_t line_count;
} fft_memory;

#pragma omp begin declare target

/* The same plan, for an `item` below 2^31. The compilers cannot tell, and so read it where it is
   needed. Read early, it would be kept through the code of every radix, and spill. */
OT_INLINE fft_plan_pointer plan_for(fft_plan_pointer plan, uint32_t item) {
#ifdef OT_PLAN_IN_SHARED
  return IN_PLAN(fft_plan, plan, ot_pin(item) >> 31 << 4);
#else
  (void)item;
  return plan;
#endif
}

/* The distances are pinned, since their multiples would otherwise be kept, and spill. */
OT_INLINE void put_back(uint32_t radix, const pair *x, OT_LOCAL pair *points, uint32_t apart,
                        uint64_t twiddles, uint32_t twiddle, uint32_t twiddle_step) {
  apart = ot_pin(apart);
  twiddle_step = ot_pin(twiddle_step);
  EACH_POINT (j, radix)
    points[(size_t)(j * apart)] =
        j ? times(x[j], TABLE_ENTRY(twiddles, twiddle + j * twiddle_step)) : x[j];
}

OT_INLINE uint32_t count_items(fft_plan_pointer plan, uint32_t number) {
  return plan->stages[number].butterflies.value * plan->tile_lines.value;
}

/* For a stage that meets device memory: returns the item's butterfly in its line. */
OT_INLINE uint32_t find_butterfly(fft_plan_pointer plan, uint32_t number, bool lines_first,
                                  uint32_t item, uint32_t *line) {
  uint32_t inner =
      divmod(&item, lines_first ? &plan->tile_lines : &plan->stages[number].butterflies);
  *line = lines_first ? inner : item;
  return lines_first ? item : inner;
}

OT_INLINE void run_first_stage(uint32_t radix, fft_plan_pointer plan, uint32_t number,
                               OT_LOCAL fft_memory *m) {
  const uint32_t butterflies = plan->stages[number].butterflies.value,
                 items = count_items(plan, number);
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < items; item += FFT_TEAM) {
    uint32_t line, own = find_butterfly(plan, number, plan->from.lines_first, item, &line);
    if (line >= m->line_count)
      continue;
    pair x[MAX_RADIX];
    load_points(radix, &plan_for(plan, item)->from, &m->lines[line], own, ot_pin(butterflies), x);
    transform(x, radix);
    put_back(radix, x, m->points + (line * plan->line_pitch + own), plan->row_pitch,
             plan->first_twiddles, own, butterflies);
  }
}

/* Neighbouring threads take neighbouring rows, which lie in different banks and share twiddles. */
OT_INLINE void run_middle_stage(uint32_t radix, fft_plan_pointer plan, uint32_t number,
                                OT_LOCAL fft_memory *m, uint32_t origin) {
  const OT_CONSTANT fft_stage *stage = &plan->stages[number];
  const divisor rows = hold_divisor(&plan->stages[0].radix),
                tile_lines = hold_divisor(&plan->tile_lines), span = hold_divisor(&stage->span);
  const uint32_t items = count_items(plan, number), row_pitch = plan->row_pitch,
                 line_pitch = plan->line_pitch, twiddle_step = stage->twiddle_step;
  const uint64_t twiddles = plan->later_twiddles;
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < items; item += FFT_TEAM) {
    uint32_t block = item, row = divmod_held(&block, &rows),
             line = divmod_held(&block, &tile_lines), position = divmod_held(&block, &span),
             apart = ot_pin(span.value);
    if (line >= m->line_count)
      continue;
    OT_LOCAL pair *points = m->points + (origin + line * line_pitch + row * row_pitch +
                                         block * apart * radix + position);
    pair x[MAX_RADIX];
    EACH_POINT (j, radix)
      x[j] = points[(size_t)(j * apart)];
    transform(x, radix);
    put_back(radix, x, points, apart, twiddles, 0, position * twiddle_step);
  }
}

/* Where the last stage has the inputs of outputs `k` and on: its digits, in reverse. */
OT_INLINE uint32_t place_of_output(uint32_t radix, fft_plan_pointer plan, uint32_t k) {
  uint32_t place = divmod(&k, &plan->stages[0].radix) * plan->row_pitch;
  OT_NO_UNROLL
  for (uint32_t i = 1; i + 2 < plan->stage_count; i++)
    place += divmod(&k, &plan->stages[i].radix) * plan->stages[i].span.value;
  return place + k * radix;
}

/* The last stage of a convolution's first transform, and the first of its second. */
OT_INLINE void run_joining_stage(uint32_t radix, fft_plan_pointer plan, OT_LOCAL fft_memory *m) {
  const uint32_t items = count_items(plan, 0);
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < items; item += FFT_TEAM) {
    fft_plan_pointer late = plan_for(plan, item);
    uint32_t line, own = find_butterfly(late, 0, false, item, &line);
    if (line >= m->line_count)
      continue;
    OT_LOCAL pair *points = m->points + (size_t)(line * late->line_pitch);
    const uint32_t place = place_of_output(radix, late, own);
    pair x[MAX_RADIX];
    EACH_POINT (j, radix)
      x[j] = points[place + j];
    transform(x, radix);
    const uint32_t apart = late->stages[0].butterflies.value;
    EACH_POINT (j, radix)
      x[j] = times(conjugate(x[j]), TABLE_ENTRY(late->spectrum, own + j * apart));
    transform(x, radix);
    put_back(radix, x, points + (HALF_TILE + own), late->row_pitch, late->first_twiddles, own,
             apart);
  }
}

OT_INLINE void run_last_stage(uint32_t radix, fft_plan_pointer plan, uint32_t number,
                              OT_LOCAL fft_memory *m) {
  const uint32_t items = count_items(plan, number);
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < items; item += FFT_TEAM) {
    fft_plan_pointer late = plan_for(plan, item), early = 4 * radix > 3 * MAX_RADIX ? late : plan;
    uint32_t line, own = find_butterfly(early, number, early->to.lines_first, item, &line);
    const OT_LOCAL pair *points =
        m->points + ((early->spectrum ? HALF_TILE : 0) + line * early->line_pitch +
                     place_of_output(radix, early, own));
    if (line >= m->line_count)
      continue;
    pair x[MAX_RADIX];
    EACH_POINT (j, radix)
      x[j] = points[j];
    transform(x, radix);
    const uint32_t apart = late->stages[number].butterflies.value;
    if (late->low_turns | late->to.factors)
      multiply_points(radix, late, &m->lines[line], own, apart, x);
    store_points(radix, late, &m->lines[line], own, apart, x);
  }
}

#define RUN_RADIX(radix, function, plan, ...)                                                      \
  function(radix, plan_for(plan, ot_thread() + (radix)), __VA_ARGS__)

/* Calls a function with the stage's radix as a constant. */
#define RUN_STAGE(function, plan, number, ...)                                                     \
  switch ((plan)->stages[number].radix.value) {                                                    \
  case 1: RUN_RADIX(1, function, plan, number, __VA_ARGS__); break;                                \
  case 2: RUN_RADIX(2, function, plan, number, __VA_ARGS__); break;                                \
  case 3: RUN_RADIX(3, function, plan, number, __VA_ARGS__); break;                                \
  case 4: RUN_RADIX(4, function, plan, number, __VA_ARGS__); break;                                \
  case 5: RUN_RADIX(5, function, plan, number, __VA_ARGS__); break;                                \
  case 6: RUN_RADIX(6, function, plan, number, __VA_ARGS__); break;                                \
  case 7: RUN_RADIX(7, function, plan, number, __VA_ARGS__); break;                                \
  default:                                                                                         \
    if (MAX_RADIX == 8 || (plan)->stages[number].radix.value == 8)                                 \
      RUN_RADIX(8, function, plan, number, __VA_ARGS__);                                           \
    else if ((plan)->stages[number].radix.value == 10)                                             \
      RUN_RADIX(10, function, plan, number, __VA_ARGS__);                                          \
    else                                                                                           \
      RUN_RADIX(MAX_RADIX, function, plan, number, __VA_ARGS__);                                   \
  }

OT_INLINE void join_transforms(fft_plan_pointer plan, OT_LOCAL fft_memory *m) {
  const uint32_t radix = plan->stages[0].radix.value;
  if (radix == 2)
    RUN_RADIX(2, run_joining_stage, plan, m);
  else if (radix == 4)
    RUN_RADIX(4, run_joining_stage, plan, m);
  else if (MAX_RADIX == 8 || radix == 8)
    RUN_RADIX(8, run_joining_stage, plan, m);
  else
    RUN_RADIX(MAX_RADIX, run_joining_stage, plan, m);
}

OT_INLINE void transform_tile(const void *argument, uint32_t tile) {
  OT_SHARED fft_memory memory;
  fft_plan_pointer plan = FETCH_PLAN(fft_plan, argument, FFT_TEAM);
  const int64_t first = (int64_t)tile * plan->tile_lines.value;
  const uint32_t lines = (uint32_t)min_i64(plan->lines.count - first, plan->tile_lines.value);
  if (!ot_thread())
    memory.line_count = lines;
  for (uint32_t i = ot_thread(); i < lines; i += FFT_TEAM) {
    offsets at = locate(&plan->lines, (uint64_t)first + i, 0, GROUP_TENSORS);
    memory.lines[i].from = plan->from.address + at.of[LINE_FROM];
    memory.lines[i].to = plan->to.address + at.of[LINE_TO];
    memory.lines[i].p = (uint32_t)at.of[LINE_P];
    memory.lines[i].q = (uint32_t)at.of[LINE_Q];
  }
  ot_barrier();
  RUN_STAGE(run_first_stage, plan, 0, &memory)
  ot_barrier();
  OT_NO_UNROLL
  for (uint32_t origin = 0;; origin = HALF_TILE) {
    OT_NO_UNROLL
    for (uint32_t i = 1; i + 1 < plan->stage_count; i++) {
      RUN_STAGE(run_middle_stage, plan, i, &memory, origin)
      ot_barrier();
    }
    if (origin || !plan->spectrum)
      break;
    join_transforms(plan, &memory);
    ot_barrier();
  }
  RUN_STAGE(run_last_stage, plan, plan->stage_count - 1, &memory)
}

#pragma omp end declare target
