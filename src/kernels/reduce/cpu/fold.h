/* A CPU thread has a long share of a line, and sums its segments in a tree. */
#pragma once

#include "kernels/reduce/fold_segment.h"
#include "kernels/reduce/reducers/cascade.h"

OT_INLINE accumulator fold(reducer_kind kind, ot_dtype t, input_kind input, ot_dtype reads,
                           const thread_share *s) {
  if (!is_floating(t) || kind == PRODUCT || kind == MAXIMUM || kind == ARGMAX)
    return fold_segment(kind, t, input, reads, s);
  cascade segments;
  segments.count = 0;
  for (thread_share part = *s;; part.first = part.end) {
    part.end = min_u32(part.first + SEGMENT, s->end);
    accumulator x = fold_segment(kind, t, input, reads, &part);
    if (part.end == s->end && !segments.count)
      return x;
    cascade_add(kind, t, &segments, x);
    if (part.end == s->end)
      return cascade_total(kind, t, &segments);
  }
}
