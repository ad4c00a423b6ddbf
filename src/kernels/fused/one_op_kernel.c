/* The map shell, with each of the formulas of one_op_plan.h. */
#include "kernels/fused/kernels.h"
#include "kernels/fused/map_shell.h"

#if OT_SIMT
#include "kernels/fused/simt/one_op.h"
#else
#include "kernels/fused/cpu/one_op.h"
#endif

CAP_REGISTERS(48);

#pragma omp begin declare target

EACH_ONE_OP(DEFINE_FORMULA)

OT_INLINE void run_one_op(const void *argument, uint32_t tile) {
  plan_pointer plan = IN_PLAN(one_op_plan, (uintptr_t)argument, 0);
#define RUN_CASE(op, operands, t, gives)                                                           \
  case ONE_OP_CODE(op, t, gives):                                                                  \
    run_map(&plan->formula, tile, one_op_width(t, gives) << !OT_SIMT, ONE_OP_UNROLL, false,        \
            op##_##t##_##gives);                                                                   \
    break;
  switch (plan->code) {
    EACH_ONE_OP(RUN_CASE)
  default: __builtin_unreachable();
  }
}

#pragma omp end declare target

static void one_op_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_one_op(plan, first_tile + ot_team());
}

const kernel one_op_kernel = {"map", one_op_region, MAP_THREADS};
