/* Plans a segmented reduction. */
#pragma once

#include "kernels/fused/formula.h"
#include "stream.h"

typedef struct {
  ot_combine combine;
  view offsets; /* dense, of i32 or i64 */
  int64_t first_row, all_rows;
  void *result;
  uint64_t bad_segment;
} segment_work;

/* The formula's one IN_TILE output has at least 4 bytes, and up to MAX_FORMULA_ELEMENTS. */
bool launch_segment_reduce(stream *s, formula *f, const segment_work *w, failure *error);
