/* Which elements two views share. */
#pragma once

#include "base/layout.h"

typedef enum { DISJOINT, SHARE_A_BOX, MAY_OVERLAP } overlap;

/* Indices [starts, stops) on each axis. */
typedef struct {
  int64_t starts[OT_MAX_RANK], stops[OT_MAX_RANK];
} index_box;

/* It is exact for slices of one array. With SHARE_A_BOX it sets `shared`, unless that is NULL, to
   the indices of `a` that lie in `b`. */
overlap find_overlap(const view *a, const view *b, index_box *shared);
/* Whether they have the same dims, and each index is at the same address. */
bool is_same_view(const view *a, const view *b);
