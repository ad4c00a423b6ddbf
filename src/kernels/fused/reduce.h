/* Launches a formula inside a reduction, a scan or a softmax. */
#pragma once

#include "kernels/fused/formula.h"
#include "kernels/reduce/plan.h"
#include "stream.h"

/* The rows of a tile that is best filled in patches; zeros for any other. */
typedef struct {
  int64_t pitch, count;
} tile_rows;

/* The formula is laid out, and has an output for each of the plan's reducers. `strategy` starts the
   trace, and may be NULL. */
bool launch_fused_reduction(stream *s, formula *f, reduce_plan *plan, int64_t teams, tile_rows rows,
                            const char *strategy, failure *error);
