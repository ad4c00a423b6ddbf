/* A reduction, a scan or a softmax of an expression, on its way to being launched. */
#pragma once

#include "kernels/fused/formula.h"
#include "kernels/reduce/plan.h"
#include "stream.h"

typedef struct {
  reduce_job job;
  uint32_t flags;
  uint32_t axes; /* a bit for each reduced axis */
  reducer reducer;
} reduce_op;

/* Has a stride for each axis of the expression. */
typedef struct {
  uint64_t address;
  int64_t strides[OT_MAX_RANK];
} placement;

typedef struct {
  stream *stream;
  failure *error;
  formula *f; /* with an IN_TILE output for each reducer, whose destination is unused */
  reduce_op op;
  placement output; /* of a scan or a softmax, in bytes */
  /* Of each line's result or accumulator, in bytes. Along the other axes, it numbers a line's
   * elements. */
  placement target;
  uint64_t first_index;
  /* For the other outputs of a reduction: see can_share_pass. Their shifts are set at the launch.
   */
  further_reducer further[MAX_REDUCERS - 1];
} reduce_work;

static inline bool is_reduced_axis(const reduce_op *op, int axis) {
  __builtin_assume(axis >= 0 && axis < OT_MAX_RANK);
  return op->axes >> axis & 1;
}

/* The expression must not be empty. */
bool launch_reduction(const reduce_work *w);
/* False for the few scans that are too long for a formula's indices. */
bool can_fuse_reduction(const reduce_op *op, const layout *shape);
