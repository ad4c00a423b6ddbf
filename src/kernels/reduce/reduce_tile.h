/* Reduces the lines of a tile. */
#pragma once

#include "kernels/reduce/reduce_line.h"

#if OT_SIMT
#include "kernels/reduce/simt/reduce_lines.h"
#else
#include "kernels/reduce/cpu/reduce_lines.h"
#endif

#pragma omp begin declare target

OT_INLINE void reduce_tile(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                           reduce_plan_pointer plan, const tile *tl) {
#define REDUCE_CASE(kind_, dtype)                                                                  \
  case PAIR_CODE(kind_, dtype): reduce_lines(false, kind_, dtype, input, reads, plan, tl); break;
  switch (PAIR_CODE(kind, t)) {
    EACH_REDUCER(REDUCE_CASE)
  default: __builtin_unreachable();
  }
#undef REDUCE_CASE
}

#pragma omp end declare target
