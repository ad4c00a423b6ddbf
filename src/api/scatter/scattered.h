/* A scatter as a result of its own, by whichever route keeps its promises. */
#pragma once

#include "api/composite.h"

typedef struct {
  ot_tensor *initial;
  /* Along the axis, as check_positions gives them. They stand for that axis in the updates' shape
     or, `is_along`, broadcast to it. */
  ot_tensor *positions;
  ot_tensor *updates;
  int axis;
  bool is_along;
  ot_combine combine;
  bool any_order;
} scatter;

/* `initial` with the updates combined into it. Assigned to `initial`, it writes only where they go.
   It takes NULL tensors, from an earlier failure. */
ot_tensor *scattered(ot_scope *s, scatter c);
/* How many of the positions name each bin, as i64. */
ot_tensor *counted(ot_scope *s, ot_tensor *positions, int64_t bins);
bool check_combine(ot_scope *s, ot_combine combine, ot_dtype dtype);
/* The elementwise op of any but OT_COMBINE_SET. */
operation operation_of(ot_combine combine);
/* The nearest dtype that has at least 32 bits. */
ot_dtype combined_dtype(ot_dtype t);
