/* The loop in which a CPU thread calls a formula. */
#pragma once

#include "kernels/fused/frame.h"

#define PRAGMA(words) _Pragma(#words)
#define STEP_ALONG_ROW(hint)                                                                       \
  PRAGMA(clang loop unroll(disable) hint)                                                          \
  for (size_t step = 0; step < length; step++)                                                     \
  formula(&(frame){plan, tile, {{first, 1, in_tile, step}}, state})

/* Plays a lane for each of `count` elements, as the elements of a vector loop along each row. No
   element is read after another has written it. `loop_width` is a constant power of two. */
OT_INLINE void run_lanes(formula_plan_pointer restrict plan, formula_function *formula,
                         uint32_t loop_width, uint32_t first, uint32_t count, char *tile,
                         uint32_t in_tile, row_state state) {
  const divisor *row = IN_PLAN(divisor, plan, sizeof *plan);
  uint32_t rest = first, column = divmod(&rest, row);
  for (uint32_t length; count; first += length, in_tile += length, count -= length, column = 0) {
    length = min_u32(row->value - column, count);
    if (loop_width == 1)
      STEP_ALONG_ROW(vectorize(disable));
    else if (loop_width <= 4)
      STEP_ALONG_ROW(vectorize(assume_safety) vectorize_width(4));
    else if (loop_width == 8)
      STEP_ALONG_ROW(vectorize(assume_safety) vectorize_width(8));
    else if (loop_width == 16)
      STEP_ALONG_ROW(vectorize(assume_safety) vectorize_width(16));
    else
      STEP_ALONG_ROW(vectorize(assume_safety) vectorize_width(32));
  }
}
