#include "api/views.h"
#include "api/checks.h"
#include "api/elementwise/apply.h"

#include <omptensor/views.h>

ot_tensor *reshape_tensor(ot_scope *s, ot_tensor *x, const layout *shape) {
  layout l = *shape;
  if (reshape_layout(&x->layout, &l))
    return new_view(s, x, &l);
  ot_tensor *copy = new_cast(s, x, x->dtype);
  if (!copy)
    return NULL;
  copy->read_only = true;
  make_dense(&l);
  return new_view(s, copy, &l);
}

static bool read_new_shape(ot_scope *s, const ot_tensor *x, const int64_t *dims, int64_t rank,
                           layout *shape) {
  if (!check_list(s, dims, rank, "dims") || !check_rank(s, rank))
    return false;
  layout asked = {.rank = (int)rank};
  int unknown = -1;
  for (int axis = 0; axis < rank; axis++) {
    if (dims[axis] == -1 && unknown >= 0)
      return refuse(s, "dims %d and %d are both -1", unknown, axis);
    if ((asked.dims[axis] = dims[axis]) == -1)
      unknown = axis;
  }
  *shape = asked;
  if (unknown >= 0)
    shape->dims[unknown] = 1;
  if (!check_shape(s, shape))
    return false;
  int64_t count = element_count(&x->layout), known = element_count(shape);
  if (unknown >= 0 ? !known || count % known : count != known)
    return refuse(s, "the %lld elements of shape %s do not make shape %s", (long long)count,
                  format_dims(&x->layout).text, format_dims(&asked).text);
  if (unknown >= 0)
    shape->dims[unknown] = count / known;
  return true;
}

ot_tensor *ot_reshape(ot_scope *s, ot_tensor *x, const int64_t *dims, int64_t rank) {
  layout shape;
  if (!begin_call_on(s, __func__, x) || !read_new_shape(s, x, dims, rank, &shape))
    return NULL;
  return reshape_tensor(s, x, &shape);
}

ot_tensor *ot_permute_dims(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count) {
  uint32_t mask;
  if (!begin_call_on(s, __func__, x))
    return NULL;
  layout l = x->layout;
  if (count != l.rank) {
    refuse(s, "%lld axes were given for rank %d", (long long)count, l.rank);
    return NULL;
  }
  if (!read_axes(s, axes, count, l.rank, &mask))
    return NULL;
  for (int axis = 0; axis < l.rank; axis++) {
    l.dims[axis] = ot_dim(x, axes[axis]);
    l.strides[axis] = ot_stride(x, axes[axis]);
  }
  return new_view(s, x, &l);
}

ot_tensor *ot_flip(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count) {
  uint32_t mask;
  if (!begin_call_on(s, __func__, x) || !read_axes(s, axes, count, x->layout.rank, &mask))
    return NULL;
  layout l = x->layout;
  for (int axis = 0; axis < l.rank; axis++)
    if (mask >> axis & 1) {
      l.offset += (l.dims[axis] - 1) * l.strides[axis];
      l.strides[axis] = -l.strides[axis];
    }
  return new_view(s, x, &l);
}

static int64_t clamp_bound(int64_t bound, int64_t dim, bool backward) {
  if (bound < 0)
    return bound < -dim ? -backward : bound + dim;
  return bound >= dim ? dim - backward : bound;
}

ot_tensor *ot_slice(ot_scope *s, ot_tensor *x, int64_t axis, int64_t start, int64_t stop,
                    int64_t step) {
  int a;
  if (!begin_call_on(s, __func__, x) || !read_axis(s, axis, x->layout.rank, &a))
    return NULL;
  if (!step) {
    refuse(s, "the step is 0");
    return NULL;
  }
  layout l = x->layout;
  start = clamp_bound(start, l.dims[a], step < 0);
  stop = clamp_bound(stop, l.dims[a], step < 0);
  bool any = step < 0 ? stop < start : stop > start;
  l.dims[a] = any ? (stop - start + (step < 0 ? 1 : -1)) / step + 1 : 0;
  l.offset += start * l.strides[a];
  if (l.dims[a] > 1)
    l.strides[a] *= step;
  return new_view(s, x, &l);
}

ot_tensor *ot_section(ot_scope *s, ot_tensor *x, const int64_t *starts, const int64_t *stops,
                      int64_t count) {
  if (!begin_call_on(s, __func__, x) || !check_list(s, starts, count, "starts") ||
      !check_list(s, stops, count, "stops"))
    return NULL;
  layout l = x->layout;
  if (count > l.rank) {
    refuse(s, "%lld bounds are too many for shape %s", (long long)count, format_dims(&l).text);
    return NULL;
  }
  for (int axis = 0; axis < count; axis++) {
    int64_t start = starts[axis], stop = stops[axis] == OT_END ? l.dims[axis] : stops[axis];
    if (start < 0 || stop < start || stop > l.dims[axis]) {
      refuse(s, "%lld:%lld is out of bounds for axis %d of shape %s", (long long)start,
             (long long)stop, axis, format_dims(&x->layout).text);
      return NULL;
    }
    l.dims[axis] = stop - start;
    l.offset += start * l.strides[axis];
  }
  return new_view(s, x, &l);
}

ot_tensor *ot_chip(ot_scope *s, ot_tensor *x, int64_t axis, int64_t index) {
  int a;
  if (!begin_call_on(s, __func__, x) || !read_axis(s, axis, x->layout.rank, &a))
    return NULL;
  layout l = x->layout;
  if (index < -l.dims[a] || index >= l.dims[a]) {
    refuse(s, "index %lld is outside axis %d of shape %s", (long long)index, a,
           format_dims(&l).text);
    return NULL;
  }
  l.offset += (index < 0 ? index + l.dims[a] : index) * l.strides[a];
  remove_axis(&l, a);
  return new_view(s, x, &l);
}

ot_tensor *ot_broadcast_to(ot_scope *s, ot_tensor *x, const int64_t *dims, int64_t rank) {
  layout shape, l;
  if (!begin_call_on(s, __func__, x) || !read_shape(s, dims, rank, &shape))
    return NULL;
  if (broadcast_layout(&x->layout, &shape, &l))
    return new_view(s, x, &l);
  refuse(s, "shape %s does not broadcast to %s", format_dims(&x->layout).text,
         format_dims(&shape).text);
  return NULL;
}

ot_tensor *ot_diagonal(ot_scope *s, ot_tensor *x, int64_t offset, int64_t axis1, int64_t axis2) {
  int row, column;
  if (!begin_call_on(s, __func__, x) || !read_axis(s, axis1, x->layout.rank, &row) ||
      !read_axis(s, axis2, x->layout.rank, &column))
    return NULL;
  if (row == column) {
    refuse(s, "axis %d is named twice", row);
    return NULL;
  }
  layout l = x->layout;
  int64_t length = 0, stride = l.strides[row] + l.strides[column];
  if (offset > -l.dims[row] && offset < l.dims[column]) {
    int64_t rows = l.dims[row] + (offset < 0 ? offset : 0);
    int64_t columns = l.dims[column] - (offset > 0 ? offset : 0);
    length = rows < columns ? rows : columns;
    l.offset += offset < 0 ? -offset * l.strides[row] : offset * l.strides[column];
  }
  remove_axis(&l, row > column ? row : column);
  remove_axis(&l, row > column ? column : row);
  insert_axis(&l, l.rank, length, stride);
  return new_view(s, x, &l);
}

ot_tensor *ot_squeeze(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count) {
  uint32_t mask;
  if (!begin_call_on(s, __func__, x) || !read_axes(s, axes, count, x->layout.rank, &mask))
    return NULL;
  layout l = x->layout;
  for (int axis = l.rank; axis--;) {
    if (mask >> axis & 1 && l.dims[axis] == 1) {
      remove_axis(&l, axis);
    } else if (mask >> axis & 1 && axes) {
      refuse(s, "axis %d of shape %s does not have size 1", axis, format_dims(&x->layout).text);
      return NULL;
    }
  }
  return new_view(s, x, &l);
}

ot_tensor *ot_expand_dims(ot_scope *s, ot_tensor *x, int64_t axis) {
  int a;
  if (!begin_call_on(s, __func__, x) || !check_rank(s, x->layout.rank + 1) ||
      !read_axis(s, axis, x->layout.rank + 1, &a))
    return NULL;
  layout l = x->layout;
  insert_axis(&l, a, 1, a < l.rank ? l.strides[a] * l.dims[a] : 1);
  return new_view(s, x, &l);
}
