#include "kernels/fused/reduce.h"
#include "kernel_shapes.h"
#include "kernels/fused/form.h"
#include "kernels/fused/kernels.h"

#include <string.h>

_Static_assert(sizeof(reduce_plan) <= MAX_SHELL_PLAN, "a formula has room for its shell's plan");

static uint32_t target_shift(const reducer *r) {
  int64_t bytes = r->finalize & KEEPS_ACCUMULATOR ? accumulator_bytes(r) : dtype_size(r->gives);
  return (uint32_t)__builtin_ctzll((uint64_t)bytes);
}

static void describe_reducers(reduce_plan *plan, int count) {
  plan->packed_reducers = pack_reducer(&plan->reducer);
  for (int i = 1; i < count && i < MAX_REDUCERS; i++) {
    further_reducer *further = &plan->further[i - 1];
    further->from_shift = target_shift(&plan->reducer);
    further->to_shift = target_shift(&further->reducer);
    plan->packed_reducers |= pack_reducer(&further->reducer) << PACKED_REDUCER_BITS * i;
  }
}

bool launch_fused_reduction(stream *s, formula *f, reduce_plan *plan, int64_t teams, tile_rows rows,
                            const char *strategy, failure *error) {
  static const char *const names[] = {
      [REDUCE] = "fused_reduce", [SCAN] = "fused_scan", [SOFTMAX] = "fused_softmax"};
  kernel interpreted = interpreted_reduce_kernel;
  interpreted.name = names[plan->job];
  describe_reducers(plan, count_tile_outputs(&f->e));
  memcpy(f->plan, plan, plan->bytes);
  encode_formula(f, plan->bytes);
  f->space.in_patches = rows.count;
  plan_of(f)->row_bytes = (uint32_t)rows.pitch;
  plan_of(f)->patches_down = make_divisor((uint64_t)ceil_div(rows.count, PATCH_HEIGHT));
  const uint32_t arguments[] = {f->space.in_patches, plan->job, plan->bytes};
  set_shell(f, REDUCE_SHELL, plan->packed_reducers, arguments,
            sizeof arguments / sizeof *arguments);
  return launch_shell(s, f, &interpreted, s->tuning.reduce.fused_min_teams, teams, strategy, error);
}
