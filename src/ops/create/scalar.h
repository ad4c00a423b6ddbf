/* Scalars take the dtype of whatever they are used with. */
#pragma once

#include "core/tensor.h"

/* Refuses a value that is out of an integer or bool dtype's range. */
bool check_fits(ot_scope *s, int64_t value, ot_dtype dtype);
/* `x` itself, unless it is a scalar: then a constant of `dtype`. NULL if it cannot be one. */
ot_tensor *adapt_scalar(ot_scope *s, ot_tensor *x, ot_dtype dtype);
/* The dtype of the first tensor that is no scalar; else f64 if any is a float, else i64. */
ot_dtype shared_dtype(ot_tensor *const *tensors, int64_t count);
