/* Both views are read as boxes in one array, whose strides are all of theirs together. */
#include "base/overlap.h"
#include "base/divisor.h"
#include "base/dtype.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STRIDES = 2 * OT_MAX_RANK + 1 };

/* Ascending, from 1. */
typedef struct {
  int count;
  int64_t strides[MAX_STRIDES];
} frame;

typedef struct {
  int64_t first[MAX_STRIDES], last[MAX_STRIDES];
} frame_box;

static int place_in_frame(const frame *f, int64_t stride) {
  int at = 0;
  while (at < f->count && f->strides[at] < llabs(stride))
    at++;
  return at;
}

static bool moves_along(const layout *l, int axis) { return l->dims[axis] > 1 && l->strides[axis]; }

static void add_strides(frame *f, const layout *l) {
  for (int axis = 0; axis < l->rank; axis++) {
    int at = place_in_frame(f, l->strides[axis]);
    if (!moves_along(l, axis) || (at < f->count && f->strides[at] == llabs(l->strides[axis])))
      continue;
    memmove(f->strides + at + 1, f->strides + at, (size_t)(f->count++ - at) * sizeof *f->strides);
    f->strides[at] = llabs(l->strides[axis]);
  }
}

/* False if some index carries into the next, or two axes have one stride. */
static bool read_box(const frame *f, const layout *l, frame_box *box) {
  int64_t lowest = l->offset;
  for (int axis = 0; axis < l->rank; axis++)
    lowest += min_i64(l->strides[axis], 0) * (l->dims[axis] - 1);
  if (lowest < 0)
    return false;
  for (int i = f->count - 1; i >= 0; i--) {
    box->first[i] = box->last[i] = lowest / f->strides[i];
    lowest %= f->strides[i];
  }
  for (int axis = 0; axis < l->rank; axis++) {
    int at = place_in_frame(f, l->strides[axis]);
    if (!moves_along(l, axis))
      continue;
    if (box->last[at] != box->first[at])
      return false;
    box->last[at] += l->dims[axis] - 1;
  }
  int64_t reach = 0;
  for (int i = 0; i < f->count; reach += box->last[i] * f->strides[i], i++)
    if (reach >= f->strides[i])
      return false;
  return true;
}

overlap find_overlap(const view *a, const view *b, index_box *shared) {
  if (!extents_overlap(extent_of(a), extent_of(b)))
    return DISJOINT;
  frame f = {1, {1}};
  add_strides(&f, &a->layout);
  add_strides(&f, &b->layout);
  frame_box own = {0}, other = {0};
  if (a->base != b->base || dtype_size(a->dtype) != dtype_size(b->dtype) ||
      !read_box(&f, &a->layout, &own) || !read_box(&f, &b->layout, &other))
    return MAY_OVERLAP;
  for (int i = 0; i < f.count; i++)
    if (own.first[i] > other.last[i] || other.first[i] > own.last[i])
      return DISJOINT;
  for (int axis = 0; shared && axis < a->layout.rank; axis++) {
    int at = place_in_frame(&f, a->layout.strides[axis]);
    int64_t below = 0, above = 0;
    if (moves_along(&a->layout, axis)) {
      below = max_i64(other.first[at] - own.first[at], 0);
      above = max_i64(own.last[at] - other.last[at], 0);
    }
    bool is_flipped = a->layout.strides[axis] < 0;
    shared->starts[axis] = is_flipped ? above : below;
    shared->stops[axis] = a->layout.dims[axis] - (is_flipped ? below : above);
  }
  return SHARE_A_BOX;
}

bool is_same_view(const view *a, const view *b) {
  if (first_element(a) != first_element(b) || dtype_size(a->dtype) != dtype_size(b->dtype) ||
      !same_dims(&a->layout, &b->layout))
    return false;
  for (int axis = 0; axis < a->layout.rank; axis++)
    if (a->layout.dims[axis] > 1 && a->layout.strides[axis] != b->layout.strides[axis])
      return false;
  return true;
}
