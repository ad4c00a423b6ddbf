#pragma once

#include "graph/tensor.h"

/* ot_sum, over the axes of a bit mask. Takes NULL, from an earlier failure. */
ot_tensor *sum_over(ot_scope *s, ot_tensor *x, uint32_t axes);
