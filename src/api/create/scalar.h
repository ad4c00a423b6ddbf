/* Scalars take the dtype of whatever they are used with. */
#pragma once

#include "graph/tensor.h"

/* Refuses a value that is out of an integer or bool dtype's range. */
bool check_fits(ot_scope *s, int64_t value, ot_dtype dtype);
/* `x` itself, unless it is a scalar: then a constant of `dtype`. NULL if it cannot be one. */
ot_tensor *adapt_scalar(ot_scope *s, ot_tensor *x, ot_dtype dtype);
/* The dtype of the first tensor that is no scalar; else f64 if any is a float, else i64. */
ot_dtype shared_dtype(ot_tensor *const *tensors, int64_t count);

/* Of rank 0 and a fixed dtype. The second is for integer dtypes, to which it wraps. */
ot_tensor *real_constant(ot_scope *s, double value, ot_dtype dtype);
ot_tensor *integer_constant(ot_scope *s, uint64_t value, ot_dtype dtype);
