#pragma once

#include "graph/tensor.h"

/* ot_wrap, within a call that has begun, and with no tie to the scope's closing. */
ot_tensor *borrow(ot_scope *s, void *device_data, ot_dtype dtype, const int64_t *dims, int64_t rank,
                  const int64_t *strides);
