#include "api/elementwise/apply.h"

#include <omptensor/move.h>

ot_tensor *ot_copy(ot_scope *s, ot_tensor *x) {
  return begin_call_on(s, __func__, x) ? as_snapshot(new_cast(s, x, x->dtype)) : NULL;
}
