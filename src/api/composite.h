/* Ops that are made of other public calls. Those go in a scope of their own, so that the parts do
   not stay in the caller's, and their errors bear the op's name. Every function here takes NULL,
   from an earlier failure. */
#pragma once

#include "api/create/scalar.h"
#include "api/elementwise/apply.h"

#include <omptensor/omptensor.h>

/* Within a call that has begun. Close the scope with end_parts or ot_scope_close. */
ot_scope *begin_parts(ot_scope *s);
/* Gives the parent `x` as a result: row-major, and aliasing nothing but, perhaps, other parts. It
   closes the scope. */
ot_tensor *end_parts(ot_scope *parts, ot_tensor *x);
/* The same for several. A NULL place is skipped, and on an error the others get NULL. */
ot_status end_parts_with(ot_scope *s, ot_scope *parts, ot_tensor *const *results,
                         ot_tensor **const *places, int count);
void clear_places(ot_tensor **const *places, int count);

/* Views. */
ot_tensor *move_axis(ot_scope *s, ot_tensor *x, int from, int to);
ot_tensor *stretch_to(ot_scope *s, ot_tensor *x, const layout *shape);
ot_tensor *first_along(ot_scope *s, ot_tensor *x, int axis, int64_t count);
/* As ot_reshape. */
ot_tensor *with_dims(ot_scope *s, ot_tensor *x, const layout *shape);
ot_tensor *flatten(ot_scope *s, ot_tensor *x);

#define INTEGER(s, value) ot_scalar_int(s, value)
