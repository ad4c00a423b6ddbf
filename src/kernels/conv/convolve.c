#include "kernels/conv/convolve.h"
#include "kernels/conv/launch.h"

/* An axis with no window that lies inside one with stride 1 only spreads that one's taps. */
static bool absorb(void *inner_axis, const void *outer_axis, const void *longest_folded) {
  convolve_axis *inner = inner_axis;
  const convolve_axis *outer = outer_axis;
  int64_t n = inner->length;
  if (inner->taps > 1 || inner->before || inner->stride > 1 || inner->positions != n ||
      outer->stride > 1 || !n || (outer->taps > 1 && n > *(const int64_t *)longest_folded) ||
      max_i64(outer->taps * outer->dilation, outer->before) > MAX_ELEMENTS / n)
    return false;
  convolve_axis joined = *outer;
  joined.length *= n;
  joined.positions *= n;
  joined.dilation *= outer->taps > 1 ? n : 1;
  joined.before *= n;
  joined.input_stride = inner->input_stride;
  joined.result_stride = inner->result_stride;
  *inner = joined;
  return true;
}

bool convolve(stream *s, const window *w, const view *x, view kernel, const view *destination,
              failure *error) {
  int64_t size = dtype_size(x->dtype), kernel_strides[OT_MAX_RANK] = {0};
  for (int i = 0; i < w->count; i++) {
    int64_t stride = kernel.layout.strides[i];
    kernel.layout.offset += w->flips ? (kernel.layout.dims[i] - 1) * stride : 0;
    kernel_strides[w->axes[i]] = w->flips ? -stride : stride;
  }
  convolve_plan plan = {.input = (uintptr_t)first_element(x),
                        .kernel = (uintptr_t)first_element(&kernel),
                        .result = (uintptr_t)first_element(destination),
                        .dtype = x->dtype};
  int rank = x->layout.rank, order[OT_MAX_RANK];
  int64_t result_strides[OT_MAX_RANK];
  for (int i = 0; i < rank; i++)
    result_strides[i] =
        w->along[rank - 1 - i].positions > 1 ? destination->layout.strides[rank - 1 - i] : 0;
  find_axis_order(result_strides, rank, order);
  for (int i = 0; i < rank; i++) {
    int axis = rank - 1 - order[i];
    const sliding *a = &w->along[axis];
    if (x->layout.dims[axis] != 1 || a->before || a->after)
      plan.axes[plan.rank++] =
          (convolve_axis){.length = x->layout.dims[axis],
                          .positions = a->positions,
                          .taps = a->size,
                          .stride = a->stride,
                          .dilation = a->dilation,
                          .before = a->before,
                          .input_stride = x->layout.strides[axis] * size,
                          .kernel_stride = kernel_strides[axis] * size,
                          .result_stride = destination->layout.strides[axis] * size};
  }
  enum { INPUT, KERNEL, RESULT, TENSORS };
  int64_t longest_folded = s->tuning.conv.max_folded_bytes / size;
  plan.rank = (uint32_t)merge_axes(AXIS_ARRAY(plan.axes, length, input_stride), (int)plan.rank,
                                   (merge_rule){TENSORS, 1 << KERNEL, absorb, &longest_folded});
  return launch_convolution(s, &plan, error);
}
