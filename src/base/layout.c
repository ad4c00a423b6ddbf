#include "base/layout.h"
#include "base/dtype.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void copy_layout(layout *to, const layout *from) {
  enum { COMMON_RANK = 4 };
  if (from->rank > COMMON_RANK) {
    *to = *from;
    return;
  }
  to->rank = from->rank;
  to->offset = from->offset;
  memcpy(to->dims, from->dims, COMMON_RANK * sizeof *to->dims);
  memcpy(to->strides, from->strides, COMMON_RANK * sizeof *to->strides);
}

void make_dense(layout *l) {
  int64_t stride = 1;
  l->offset = 0;
  for (int axis = l->rank; axis--;) {
    l->strides[axis] = stride;
    stride *= l->dims[axis] ? l->dims[axis] : 1;
  }
}

int64_t element_count(const layout *l) {
  int64_t count = 1;
  for (int axis = 0; axis < l->rank; axis++)
    count *= l->dims[axis];
  return count;
}

int64_t count_along(const layout *l, uint32_t axes) {
  int64_t count = 1;
  for (int axis = 0; axis < l->rank; axis++)
    count *= axes >> axis & 1 ? l->dims[axis] : 1;
  return count;
}

int64_t bytes_in(const layout *l, ot_dtype dtype) { return element_count(l) * dtype_size(dtype); }

bool is_too_large(const layout *l) {
  int64_t count = 1;
  for (int axis = 0; axis < l->rank; axis++)
    if (__builtin_mul_overflow(count, l->dims[axis] ? l->dims[axis] : 1, &count))
      return true;
  return count > MAX_ELEMENTS;
}

bool is_dense(const layout *l) {
  int64_t stride = 1;
  for (int axis = l->rank; axis--; stride *= l->dims[axis])
    if (l->dims[axis] != 1 && l->strides[axis] != stride)
      return element_count(l) == 0;
  return true;
}

bool same_dims(const layout *a, const layout *b) {
  for (int axis = 0; axis < a->rank && a->rank == b->rank; axis++)
    if (a->dims[axis] != b->dims[axis])
      return false;
  return a->rank == b->rank;
}

void insert_axis(layout *l, int axis, int64_t dim, int64_t stride) {
  for (int i = l->rank++; i > axis; i--) {
    l->dims[i] = l->dims[i - 1];
    l->strides[i] = l->strides[i - 1];
  }
  l->dims[axis] = dim;
  l->strides[axis] = stride;
}

void remove_axis(layout *l, int axis) {
  for (l->rank--; axis < l->rank; axis++) {
    l->dims[axis] = l->dims[axis + 1];
    l->strides[axis] = l->strides[axis + 1];
  }
}

void reposition_axis(layout *l, int from, int to) {
  int64_t dim = l->dims[from], stride = l->strides[from];
  remove_axis(l, from);
  insert_axis(l, to, dim, stride);
}

void raise_rank(layout *l, int rank) {
  while (l->rank < rank)
    insert_axis(l, 0, 1, 0);
}

layout reduced_layout(const layout *l, uint32_t axes, bool keeps_dims) {
  layout result = *l;
  for (int axis = l->rank; axis--;)
    if (axes >> axis & 1 && keeps_dims)
      result.dims[axis] = 1;
    else if (axes >> axis & 1)
      remove_axis(&result, axis);
  return result;
}

bool broadcast_layout(const layout *l, const layout *shape, layout *result) {
  int added = shape->rank - l->rank;
  if (added < 0)
    return false;
  result->rank = shape->rank;
  result->offset = l->offset;
  for (int axis = 0; axis < shape->rank; axis++) {
    bool kept = axis >= added && l->dims[axis - added] == shape->dims[axis];
    if (!kept && axis >= added && l->dims[axis - added] != 1)
      return false;
    result->dims[axis] = shape->dims[axis];
    result->strides[axis] = kept ? l->strides[axis - added] : 0;
  }
  return true;
}

bool reshape_layout(const layout *l, layout *result) {
  make_dense(result);
  result->offset = l->offset;
  if (element_count(l) <= 1)
    return true;
  /* From the innermost axis, deal out each run of evenly spaced elements to new axes. */
  int next = l->rank - 1;
  int64_t left = 1, stride = 1;
  for (int axis = result->rank; axis--;) {
    while (left % result->dims[axis] && next >= 0) {
      if (left == 1)
        stride = l->strides[next];
      else if (l->dims[next] != 1 && l->strides[next] != stride * left)
        return false;
      left *= l->dims[next--];
    }
    result->strides[axis] = stride;
    stride *= result->dims[axis];
    left /= result->dims[axis];
  }
  return true;
}

bool may_repeat_elements(const layout *l) {
  for (int axis = 0; axis < l->rank; axis++) {
    int64_t stride = llabs(l->strides[axis]), reach = 0;
    for (int other = 0; other < l->rank; other++)
      if (other != axis && llabs(l->strides[other]) <= stride)
        reach += llabs(l->strides[other]) * (l->dims[other] - 1);
    if (l->dims[axis] > 1 && reach >= stride)
      return element_count(l) > 0;
  }
  return false;
}

int order_by_strides(const layout *shape, const int64_t *strides, int *axes) {
  int count = 0, longer[OT_MAX_RANK];
  int64_t keys[OT_MAX_RANK];
  for (int axis = shape->rank; axis--;)
    if (shape->dims[axis] != 1) {
      keys[count] = strides ? strides[axis] : 0;
      longer[count++] = axis;
    }
  find_axis_order(keys, count, axes);
  for (int i = 0; i < count; i++)
    axes[i] = longer[axes[i]];
  return count;
}

char *first_element(const view *v) {
  return v->layout.offset ? v->base + v->layout.offset * dtype_size(v->dtype) : v->base;
}

extent extent_of(const view *v) {
  const layout *l = &v->layout;
  int64_t low = l->offset, high = l->offset + 1, size = dtype_size(v->dtype);
  for (int axis = 0; axis < l->rank; axis++) {
    if (!l->dims[axis])
      return (extent){0, 0};
    *(l->strides[axis] < 0 ? &low : &high) += l->strides[axis] * (l->dims[axis] - 1);
  }
  uintptr_t base = (uintptr_t)v->base;
  return (extent){base + (uintptr_t)(low * size), base + (uintptr_t)(high * size)};
}

bool extents_overlap(extent a, extent b) { return a.begin < b.end && b.begin < a.end; }

dims_text format_dims(const layout *l) {
  dims_text result = {"("};
  size_t used = 1;
  for (int axis = 0; axis < l->rank; axis++)
    used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%lld",
                             axis ? ", " : "", (long long)l->dims[axis]);
  snprintf(result.text + used, sizeof result.text - used, ")");
  return result;
}
