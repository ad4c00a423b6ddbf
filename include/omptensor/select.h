/* Selecting by a mask. These calls wait for it, since their shapes depend on the data, and so
   cannot be recorded. */
#ifndef OMPTENSOR_SELECT_H
#define OMPTENSOR_SELECT_H

#include <omptensor/types.h>

OT_BEGIN_C

/* The i64 index of each element that is not 0, in row-major order: a tensor of shape (count, rank).
 */
ot_tensor *ot_nonzero(ot_scope *s, ot_tensor *x);
/* NumPy's x[mask]. The mask is of bools, and has the first dims of `x`, which become one axis. */
ot_tensor *ot_compress(ot_scope *s, ot_tensor *x, ot_tensor *mask);
/* NumPy's destination[mask] = source, as a write: see ot_assign. A source that is the same for
   every chosen place needs no wait, and can be recorded. */
ot_status ot_assign_masked(ot_scope *s, ot_tensor *destination, ot_tensor *mask, ot_tensor *source);

OT_END_C

#endif
