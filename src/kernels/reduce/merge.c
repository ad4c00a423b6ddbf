#include "kernels/reduce/merge.h"
#include "kernel_shapes.h"

void add_merge_axis(merge_plan *plan, int64_t dim, int64_t target_stride) {
  plan->axes[plan->rank].dim = make_divisor((uint64_t)dim);
  plan->axes[plan->rank++].stride = target_stride;
}

/* Large groups cut the wait for one load after another. Neighbouring lines fill a sector, unless
   that would take another launch. */
static void choose_group(merge_plan *plan) {
  plan->group_shift = plan->lines > 2 && plan->parts <= 2 * MERGE_THREADS ? 2 : 0;
  plan->group_bits = 0;
  while (4U << plan->group_bits < plan->parts &&
         1 << (plan->group_shift + plan->group_bits) < MERGE_THREADS)
    plan->group_bits++;
  plan->group_shift = (uint32_t)__builtin_ctz(MERGE_THREADS) - plan->group_bits;
  plan->kept_blocks = make_divisor((uint64_t)ceil_div(plan->lines, 1 << plan->group_shift));
}

bool launch_merge(const reduce_work *w, merge_plan *plan, const block *accumulators,
                  int64_t parts) {
  plan->reducer = w->op.reducer;
  plan->accumulators = (uintptr_t)accumulators->data;
  plan->target = w->target.address;
  plan->parts = (uint32_t)parts;
  plan->lines = 1;
  for (uint32_t i = 0; i < plan->rank; i++)
    plan->lines *= plan->axes[i].dim.value;
  choose_group(plan);
  int64_t left = ceil_div(parts, MAX_CHAIN << plan->group_bits),
          teams = left * plan->kept_blocks.value;
  if (left == 1)
    return stream_launch(w->stream, &merge_kernel, teams, plan, sizeof *plan, NULL, w->error);

  merge_plan partial = *plan;
  partial.part_stride = (uint64_t)(plan->lines * accumulator_bytes(&plan->reducer));
  block *fewer = pool_acquire(w->stream, (size_t)left * partial.part_stride, w->error);
  if (!fewer)
    return false;
  partial.reducer.finalize = KEEPS_ACCUMULATOR;
  partial.target = (uintptr_t)fewer->data;
  partial.rank = 0;
  add_merge_axis(&partial, plan->lines, accumulator_bytes(&plan->reducer));
  bool done =
      stream_launch(w->stream, &merge_kernel, teams, &partial, sizeof partial, NULL, w->error) &&
      launch_merge(w, plan, fewer, left);
  pool_release(w->stream, fewer);
  return done;
}
