#include "kernels/conv/convolve.h"
#include "kernels/conv/launch.h"

#include <stdlib.h>

/* An axis with no window that lies inside one with stride 1 only spreads that one's taps. */
static bool absorb(convolve_axis *inner, const convolve_axis *outer, int64_t size) {
  int64_t n = inner->length;
  if (inner->taps > 1 || inner->before || inner->stride > 1 || inner->positions != n ||
      outer->stride > 1 || outer->input_stride != inner->input_stride * n ||
      outer->result_stride != inner->result_stride * n || !n ||
      (outer->taps > 1 && n * size > MAX_FOLDED_BYTES) ||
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

/* Keeps the result's innermost axis first. */
static void insert_in_order(convolve_plan *plan, const convolve_axis *axis) {
  uint32_t at = plan->rank++;
  for (; at && (plan->axes[at - 1].positions == 1 ||
                (axis->positions > 1 &&
                 llabs(plan->axes[at - 1].result_stride) > llabs(axis->result_stride)));
       at--)
    plan->axes[at] = plan->axes[at - 1];
  plan->axes[at] = *axis;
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
  for (int axis = 0; axis < x->layout.rank; axis++) {
    const sliding *a = &w->along[axis];
    if (x->layout.dims[axis] != 1 || a->before || a->after)
      insert_in_order(&plan,
                      &(convolve_axis){.length = x->layout.dims[axis],
                                       .positions = a->positions,
                                       .taps = a->size,
                                       .stride = a->stride,
                                       .dilation = a->dilation,
                                       .before = a->before,
                                       .input_stride = x->layout.strides[axis] * size,
                                       .kernel_stride = kernel_strides[axis] * size,
                                       .result_stride = destination->layout.strides[axis] * size});
  }
  uint32_t kept = 0;
  for (uint32_t i = 0; i < plan.rank; i++)
    if (!kept || !absorb(&plan.axes[kept - 1], &plan.axes[i], size))
      plan.axes[kept++] = plan.axes[i];
  plan.rank = kept;
  return launch_convolution(s, &plan, error);
}
