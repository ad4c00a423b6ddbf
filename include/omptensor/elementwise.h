/* Elementwise ops. */
#ifndef OMPTENSOR_ELEMENTWISE_H
#define OMPTENSOR_ELEMENTWISE_H

#include <omptensor/types.h>

OT_BEGIN_C

/* To floats: nearest even, rounded once. Float to integer: truncates and saturates, and NaN gives
   0. Integer to integer wraps. To bool: x != 0. Complex to real keeps the real part. */
ot_tensor *ot_cast(ot_scope *s, ot_tensor *x, ot_dtype dtype);

OT_END_C

#endif
