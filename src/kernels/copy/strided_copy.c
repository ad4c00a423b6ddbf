#include "kernels/copy/strided_copy.h"
#include "base/dtype.h"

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

static void sort_axes(strided_copy *c) {
  int sorted = 0;
  for (int i = 0; i < c->rank; i++) {
    copy_axis axis = c->axes[i];
    if (axis.size == 1)
      continue;
    if (axis.to_stride < 0) {
      c->from += (uint64_t)(axis.from_stride * (axis.size - 1));
      c->to += (uint64_t)(axis.to_stride * (axis.size - 1));
      axis = (copy_axis){axis.size, -axis.from_stride, -axis.to_stride};
    }
    int at = sorted++;
    for (; at > 0 && c->axes[at - 1].to_stride > axis.to_stride; at--)
      c->axes[at] = c->axes[at - 1];
    c->axes[at] = axis;
  }
  c->rank = sorted;
}

void simplify_copy(strided_copy *c) {
  sort_axes(c);
  int kept = 0;
  for (int i = 0; i < c->rank; i++) {
    copy_axis axis = c->axes[i], *inner = kept ? &c->axes[kept - 1] : NULL;
    if (!inner && axis.from_stride == c->run && axis.to_stride == c->run)
      c->run *= axis.size;
    else if (inner && axis.from_stride == inner->from_stride * inner->size &&
             axis.to_stride == inner->to_stride * inner->size)
      inner->size *= axis.size;
    else
      c->axes[kept++] = axis;
  }
  c->rank = kept;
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
