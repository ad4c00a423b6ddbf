#include "kernels/copy/strided_copy.h"
#include "base/dtype.h"

#include <string.h>

void copy_between(const view *from, const view *to, strided_copy *c) {
  int64_t size = dtype_size(to->dtype);
  c->from = (uintptr_t)first_element(from);
  c->to = (uintptr_t)first_element(to);
  c->run = size;
  c->rank = to->layout.rank;
  for (int axis = 0; axis < c->rank; axis++)
    c->axes[axis] = (copy_axis){to->layout.dims[axis], from->layout.strides[axis] * size,
                                to->layout.strides[axis] * size};
}

/* Drops the axes of size 1, and turns round those that the destination has backwards. */
static void straighten_axes(strided_copy *c) {
  int count = c->rank;
  c->rank = 0;
  for (int i = 0; i < count; i++) {
    copy_axis axis = c->axes[i];
    if (axis.to_stride < 0) {
      c->from += (uint64_t)(axis.from_stride * (axis.size - 1));
      c->to += (uint64_t)(axis.to_stride * (axis.size - 1));
      axis = (copy_axis){axis.size, -axis.from_stride, -axis.to_stride};
    }
    if (axis.size != 1)
      c->axes[c->rank++] = axis;
  }
}

void simplify_copy(strided_copy *c) {
  enum { FROM, TO, BOTH };
  axis_array axes = AXIS_ARRAY(c->axes, size, from_stride);
  straighten_axes(c);
  sort_axes(axes, c->rank, TO);
  c->rank = merge_axes(axes, c->rank, (merge_rule){.tensors = BOTH});
  if (c->rank && c->axes[0].from_stride == c->run && c->axes[0].to_stride == c->run) {
    c->run *= c->axes[0].size;
    memmove(c->axes, c->axes + 1, (size_t)--c->rank * sizeof *c->axes);
  }
}

void reverse_copy(strided_copy *c) {
  uint64_t from = c->from;
  c->from = c->to;
  c->to = from;
  for (copy_axis *axis = c->axes; axis < c->axes + c->rank; axis++)
    *axis = (copy_axis){axis->size, axis->to_stride, axis->from_stride};
}

int64_t copy_bytes(const strided_copy *c) {
  int64_t bytes = c->run;
  for (int i = 0; i < c->rank; i++)
    bytes *= c->axes[i].size;
  return bytes;
}

extent source_extent(const strided_copy *c) {
  extent e = {c->from, c->from + (uint64_t)c->run};
  for (int i = 0; i < c->rank; i++)
    *(c->axes[i].from_stride < 0 ? &e.begin : &e.end) +=
        (uint64_t)(c->axes[i].from_stride * (c->axes[i].size - 1));
  return e;
}

uint32_t copy_alignment(const strided_copy *c, uint32_t limit) {
  uint64_t bits = c->from | c->to | (uint64_t)c->run | limit;
  for (int i = 0; i < c->rank; i++)
    bits |= (uint64_t)c->axes[i].from_stride | (uint64_t)c->axes[i].to_stride;
  return (uint32_t)(bits & -bits);
}
