/* Moves a butterfly's points between device memory and registers. The including file defines REAL.
 */
#pragma once

#include "kernels/fft/butterflies.h"

typedef const OT_CONSTANT fft_plan *fft_plan_pointer;

typedef struct {
  uint64_t from, to; /* the addresses of its first elements */
  uint32_t p, q;
} fft_line;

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
    if (side->is_real) {
      EACH_POINT (j, radix)
        x[j] = (pair){AT(REAL, address + j * jump), 0};
      return;
    }
    EACH_POINT (j, radix)
      x[j] = AT(pair, address + j * jump);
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

OT_INLINE void multiply_points(uint32_t radix, fft_plan_pointer plan, const OT_LOCAL fft_line *line,
                               uint32_t first, uint32_t apart, pair *x) {
  if (plan->low_turns) {
    /* The second factor is the same for a whole line, and so is quick to load. */
    pair own = root_to_the(plan, (uint64_t)line->p * first);
    EACH_POINT (j, radix)
      x[j] = times(
          x[j], j ? times(own, root_to_the(plan, (uint64_t)line->p * (uint32_t)(j * apart))) : own);
    return;
  }
  const OT_CONSTANT fft_side *side = &plan->to;
  const int64_t jump = apart * side->step, start = line->q + first * side->step;
  EACH_POINT (j, radix)
    x[j] = times(
        x[j], conjugate(TABLE_ENTRY(side->factors, min_i64(start + j * jump, side->stored - 1))));
}

OT_INLINE void store_points(uint32_t radix, fft_plan_pointer plan, const OT_LOCAL fft_line *line,
                            uint32_t first, uint32_t apart, const pair *x) {
  const OT_CONSTANT fft_side *side = &plan->to;
  const uint64_t pitch = (uint64_t)(side->step * side->stride), address = line->to + first * pitch,
                 bytes = apart * pitch;
  const pair scale = {(REAL)plan->scale, (REAL)(side->conjugates ? -plan->scale : plan->scale)};
  if (side->is_plain) {
    EACH_POINT (j, radix)
      AT(pair, address + j * bytes) = x[j] * scale;
    return;
  }
  const int64_t jump = apart * side->step, start = line->q + first * side->step,
                stored = side->stored;
  const bool is_real = side->is_real;
  EACH_POINT (j, radix) {
    if (start + j * jump >= stored)
      continue;
    if (is_real)
      AT(REAL, address + j * bytes) = x[j].x * scale.x;
    else
      AT(pair, address + j * bytes) = x[j] * scale;
  }
}

#pragma omp end declare target
