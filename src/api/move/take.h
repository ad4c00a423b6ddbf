#pragma once

#include "graph/tensor.h"

/* The narrowest dtype for positions among so many. */
static inline ot_dtype position_dtype(int64_t count) {
  return count <= INT32_MAX ? OT_I32 : OT_I64;
}

/* The indices as positions along an axis of this size, in that dtype. One that is out of range
   becomes -1, and is reported as a take's is. */
ot_tensor *check_positions(ot_scope *s, ot_tensor *indices, int axis, int64_t dim,
                           bool counts_back);

/* The shape that ot_take gives, with the strides of `x` and 0 along the indices' axes. */
bool find_taken_shape(ot_scope *s, const ot_tensor *x, const ot_tensor *indices, int axis,
                      layout *shape);
