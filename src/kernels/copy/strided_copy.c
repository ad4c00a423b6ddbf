#include "kernels/copy/strided_copy.h"
#include "base/dtype.h"

void box_between(const view *from, const view *to, box *b) {
  int64_t size = dtype_size(to->dtype);
  b->from = (uintptr_t)first_element(from);
  b->to = (uintptr_t)first_element(to);
  b->run = size;
  b->rank = to->layout.rank;
  for (int axis = 0; axis < b->rank; axis++)
    b->axes[axis] = (box_axis){to->layout.dims[axis], from->layout.strides[axis] * size,
                               to->layout.strides[axis] * size};
}

static void sort_axes(box *b) {
  int sorted = 0;
  for (int i = 0; i < b->rank; i++) {
    box_axis axis = b->axes[i];
    if (axis.size == 1)
      continue;
    if (axis.to_stride < 0) {
      b->from += (uint64_t)(axis.from_stride * (axis.size - 1));
      b->to += (uint64_t)(axis.to_stride * (axis.size - 1));
      axis = (box_axis){axis.size, -axis.from_stride, -axis.to_stride};
    }
    int at = sorted++;
    for (; at > 0 && b->axes[at - 1].to_stride > axis.to_stride; at--)
      b->axes[at] = b->axes[at - 1];
    b->axes[at] = axis;
  }
  b->rank = sorted;
}

void simplify_box(box *b) {
  sort_axes(b);
  int kept = 0;
  for (int i = 0; i < b->rank; i++) {
    box_axis axis = b->axes[i], *inner = kept ? &b->axes[kept - 1] : NULL;
    if (!inner && axis.from_stride == b->run && axis.to_stride == b->run)
      b->run *= axis.size;
    else if (inner && axis.from_stride == inner->from_stride * inner->size &&
             axis.to_stride == inner->to_stride * inner->size)
      inner->size *= axis.size;
    else
      b->axes[kept++] = axis;
  }
  b->rank = kept;
}

void reverse_box(box *b) {
  uint64_t from = b->from;
  b->from = b->to;
  b->to = from;
  for (box_axis *axis = b->axes; axis < b->axes + b->rank; axis++)
    *axis = (box_axis){axis->size, axis->to_stride, axis->from_stride};
}

int64_t box_bytes(const box *b) {
  int64_t bytes = b->run;
  for (int i = 0; i < b->rank; i++)
    bytes *= b->axes[i].size;
  return bytes;
}

extent box_source_extent(const box *b) {
  extent e = {b->from, b->from + (uint64_t)b->run};
  for (int i = 0; i < b->rank; i++)
    *(b->axes[i].from_stride < 0 ? &e.begin : &e.end) +=
        (uint64_t)(b->axes[i].from_stride * (b->axes[i].size - 1));
  return e;
}

uint32_t box_alignment(const box *b, uint32_t limit) {
  uint64_t bits = b->from | b->to | (uint64_t)b->run | limit;
  for (int i = 0; i < b->rank; i++)
    bits |= (uint64_t)b->axes[i].from_stride | (uint64_t)b->axes[i].to_stride;
  return (uint32_t)(bits & -bits);
}
