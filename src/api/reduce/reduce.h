#pragma once

#include "graph/tensor.h"

/* ot_sum, over the axes of a bit mask. Takes NULL, from an earlier failure. */
ot_tensor *sum_over(ot_scope *s, ot_tensor *x, uint32_t axes);

/* The dtype of its result. */
static inline ot_dtype total_dtype(ot_dtype t) {
  return is_floating(t) ? t : is_integer(t) && !is_signed(t) ? OT_U64 : OT_I64;
}
