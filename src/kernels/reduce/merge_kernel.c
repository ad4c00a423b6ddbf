#include "kernels/reduce/merge_kernel.h"
#include "kernel_shapes.h"
#include "kernels/reduce/group.h"
#include "kernels/reduce/reducers/cascade.h"
#include "kernels/reduce/reducers/finalize.h"

enum { MERGE_TEAM = OT_TEAM_SIZE(MERGE_THREADS), IN_FLIGHT = 4 };

#pragma omp begin declare target

typedef const OT_CONSTANT merge_plan *plan_pointer;

OT_INLINE accumulator merge_parts(reducer_kind kind, ot_dtype t, plan_pointer plan, uint32_t line,
                                  uint32_t first, uint32_t spacing) {
  uint32_t end = min_u32(first + MAX_CHAIN * spacing, plan->parts);
  uint64_t size = accumulator_pitch(kind, t), stride = plan->lines * size;
  accumulator x = reducer_start(kind, t);
  OT_NO_UNROLL
  for (uint32_t part = first; part < end; part += IN_FLIGHT * spacing) {
    accumulator four[IN_FLIGHT];
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++) {
      uint32_t at = part + i * spacing;
      four[i] = at < end ? load_accumulator(kind, t, plan->accumulators + line * size + at * stride)
                         : reducer_start(kind, t);
    }
    x = reducer_combine(kind, t, x,
                        reducer_combine(kind, t, reducer_combine(kind, t, four[0], four[1]),
                                        reducer_combine(kind, t, four[2], four[3])));
  }
  return x;
}

/* A CPU thread stands in for each member of a group in turn. */
OT_INLINE accumulator merge_share(reducer_kind kind, ot_dtype t, plan_pointer plan, const group *g,
                                  uint32_t line, uint32_t part) {
  uint32_t members = 1U << plan->group_bits, first = part * MAX_CHAIN * members;
  if (OT_SIMT)
    return merge_parts(kind, t, plan, line, first + g->member, members);
  cascade shares;
  shares.count = 0;
  for (uint32_t member = 0; member < members; member++)
    cascade_add(kind, t, &shares, merge_parts(kind, t, plan, line, first + member, members));
  return cascade_total(kind, t, &shares);
}

OT_INLINE void merge_lines(reducer_kind kind, ot_dtype t, plan_pointer plan, uint32_t team,
                           OT_LOCAL uint64_t *exchange) {
  group g = find_group(MERGE_TEAM, plan->group_shift, plan->group_bits);
  finalizer f = read_finalizer(&plan->reducer);
  uint32_t count = 1U << plan->group_shift, first = divmod(&team, &plan->kept_blocks) * count;
  for (uint32_t turn = 0; turn < (OT_SIMT ? 1 : count); turn++) {
    uint32_t line = first + g.line + turn;
    bool exists = line < plan->lines;
    accumulator x =
        combine_group(kind, t, &g, exchange,
                      exists ? merge_share(kind, t, plan, &g, line, team) : reducer_start(kind, t),
                      FOR_FIRST_MEMBER);
    uint64_t address = plan->target + team * plan->part_stride;
    OT_NO_UNROLL
    for (uint32_t i = 0; i < plan->rank; i++)
      address += divmod(&line, &plan->axes[i].dim) * (uint64_t)plan->axes[i].stride;
    if (exists && !g.member)
      write_result(kind, t, &f, x, address);
  }
}

OT_INLINE void run_merge(const void *argument, uint32_t team) {
  OT_SHARED uint64_t exchange[MAX_ACCUMULATOR_WORDS * MERGE_TEAM];
  plan_pointer plan = IN_PLAN(merge_plan, (uintptr_t)argument, 0);
#define MERGE_CASE(kind, dtype)                                                                    \
  case PAIR_CODE(kind, dtype): merge_lines(kind, dtype, plan, team, exchange); break;
  switch (PAIR_CODE(plan->reducer.kind, plan->reducer.accumulator_dtype)) {
    EACH_REDUCER(MERGE_CASE)
  default: __builtin_unreachable();
  }
}

#pragma omp end declare target

static void merge_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_merge(plan, first_tile + ot_team());
}

const kernel merge_kernel = {"merge", merge_region, MERGE_THREADS};
