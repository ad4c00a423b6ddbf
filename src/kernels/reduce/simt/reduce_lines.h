/* Each group of lanes reduces one line of a tile. */
#pragma once

#include "kernels/reduce/reduce_line.h"

#pragma omp begin declare target

OT_INLINE void reduce_lines(bool is_fused, reducer_kind kind, ot_dtype t, input_kind input,
                            ot_dtype reads, reduce_plan_pointer plan, const tile *tl) {
  group g = group_of(plan);
  thread_share s = find_share(plan, tl, &g);
  reduce_line(is_fused, kind, t, input, reads, plan, tl, &g, &s, g.line);
}

#pragma omp end declare target
