/* Custom reductions. Each pass folds parts of the lines into states, until one part is left. No
   threads exchange anything, so a state may be of any type, and the order is the same on every
   device. */
#include "base/dtype.h"
#include "kernels/custom/axes.h"
#include "kernels/custom/launch.h"

#include <stdlib.h>

enum { RESULT, INPUT };

/* Runs in a part, and parts that interleave so that neighbouring threads read neighbouring runs. */
enum { MAX_DEPTH = 128, MIN_DEPTH = 32, MAX_WIDTH_SHIFT = 5, AMPLE_ITEMS = 1 << 18 };

static void cut_lines(ot_custom_plan *plan) {
  int64_t runs = plan->reduced.count, lines = plan->kept.count;
  plan->parts_are_inner = lines == 1 || llabs(plan->reduced.axes[0].strides[INPUT]) <=
                                            llabs(plan->kept.axes[0].strides[INPUT]);
  plan->depth = runs / MAX_DEPTH * lines >= AMPLE_ITEMS ? MAX_DEPTH : 2 * MIN_DEPTH;
  plan->width_shift = 0;
  while (plan->parts_are_inner && plan->width_shift < MAX_WIDTH_SHIFT &&
         runs >> plan->width_shift >= 2 * (int64_t)MIN_DEPTH)
    plan->width_shift++;
  int64_t blocks = ceil_div(max_i64(runs, 1), (int64_t)plan->depth << plan->width_shift);
  plan->parts = (uint64_t)blocks << plan->width_shift;
  plan->finishes = plan->parts == 1;
}

/* Points the plan at the states that its last pass wrote. */
static void read_states(ot_custom_plan *plan, int64_t state_bytes) {
  int64_t parts = (int64_t)plan->parts;
  int64_t line_stride = plan->parts_are_inner ? parts * state_bytes : state_bytes;
  for (int i = 0; i < plan->kept.rank; i++) {
    plan->kept.axes[i].strides[INPUT] = line_stride;
    line_stride *= (int64_t)plan->kept.axes[i].size;
  }
  plan->reduced = (ot_custom_axes){.rank = 1, .count = parts};
  plan->reduced.axes[0].strides[INPUT] = plan->parts_are_inner ? state_bytes : line_stride;
  plan->addresses[INPUT] = plan->addresses[RESULT];
  plan->reads_states = true;
}

static void plan_first_pass(const custom_reduction *p, const view *x, const view *destination,
                            ot_custom_plan *plan) {
  index_group kept = {0}, reduced = {0};
  uint32_t size = dtype_size(x->dtype);
  for (int axis = x->layout.rank, place = destination->layout.rank; axis--;) {
    bool is_reduced = p->axes >> axis & 1;
    place -= !is_reduced || p->keeps_dims;
    int64_t strides[GROUP_TENSORS] = {
        is_reduced ? 0 : destination->layout.strides[place] * dtype_size(destination->dtype),
        x->layout.strides[axis] * size};
    add_group_axis(is_reduced ? &reduced : &kept, x->layout.dims[axis], strides);
  }
  order_group(&kept, INPUT);
  order_group(&reduced, INPUT);
  seal_group(&kept);
  seal_group(&reduced);
  *plan = (ot_custom_plan){.addresses[INPUT] = (uintptr_t)first_element(x)};
  uint64_t bits =
      plan->addresses[INPUT] | stride_bits(&kept, INPUT, 0) | reduced.axes[0].size.value * size;
  plan->whole_runs = (uint32_t)has_whole_runs(&reduced, INPUT, bits, size, OT_CUSTOM_RUN_BYTES)
                     << INPUT;
  describe_axes(&kept, 1, &plan->kept);
  describe_axes(&reduced, plan->whole_runs ? OT_CUSTOM_RUN_BYTES / size : 1, &plan->reduced);
  if (!reduced.count)
    plan->reduced.count = 0;
}

static block *acquire_states(stream *s, int64_t items, int64_t state_bytes, failure *error) {
  size_t bytes;
  if (__builtin_mul_overflow(items, state_bytes, &bytes) || bytes > (size_t)MAX_ELEMENTS) {
    fail(error, OT_OUT_OF_MEMORY, "%lld states do not fit in memory", (long long)items);
    return NULL;
  }
  return pool_acquire(s, bytes ? bytes : 1, error);
}

bool launch_custom_reduction(stream *s, const custom_reduction *p, const view *x,
                             const view *destination, failure *error) {
  ot_custom_plan plan;
  plan_first_pass(p, x, destination, &plan);
  for (block *read = NULL;;) {
    cut_lines(&plan);
    int64_t items = plan.kept.count * (int64_t)plan.parts;
    block *written = plan.finishes ? NULL : acquire_states(s, items, p->op.extra_bytes, error);
    plan.addresses[RESULT] = (uintptr_t)(written ? written->data : first_element(destination));
    bool done = (plan.finishes || written) &&
                stream_launch_custom(s, &p->op, items, &plan, sizeof plan, error);
    pool_release(s, read);
    if (!done || plan.finishes) {
      pool_release(s, written);
      return done;
    }
    read = written;
    read_states(&plan, p->op.extra_bytes);
  }
}
