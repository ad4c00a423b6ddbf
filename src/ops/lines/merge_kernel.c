#include "ops/lines/merge_kernel.h"
#include "line_tuning.h"

enum { THREADS = MERGE_THREADS, TEAM = OT_TEAM_SIZE(THREADS), IN_FLIGHT = 4 };

#include "ops/lines/ending.h"
#include "ops/lines/group.h"

#pragma omp begin declare target

typedef const OT_CONSTANT merge_plan *plan_pointer;

OT_INLINE state merge_parts(monoid m, ot_dtype t, plan_pointer plan, uint32_t line, uint32_t first,
                            uint32_t spacing) {
  uint32_t end = min_u32(first + MAX_CHAIN * spacing, plan->parts);
  uint64_t size = field_count(m, t) * sizeof(uint64_t), stride = plan->lines * size;
  state x = identity(m, t);
  OT_NO_UNROLL
  for (uint32_t part = first; part < end; part += IN_FLIGHT * spacing) {
    state four[IN_FLIGHT];
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i++) {
      uint32_t at = part + i * spacing;
      four[i] =
          at < end ? load_state(m, t, plan->states + line * size + at * stride) : identity(m, t);
    }
    x = merge(m, t, x, merge(m, t, merge(m, t, four[0], four[1]), merge(m, t, four[2], four[3])));
  }
  return x;
}

/* A CPU thread stands in for each member of a group in turn. */
OT_INLINE state merge_share(monoid m, ot_dtype t, plan_pointer plan, const group *g, uint32_t line,
                            uint32_t part) {
  uint32_t members = 1U << plan->group_bits, first = part * MAX_CHAIN * members;
  if (OT_HAS_LANES)
    return merge_parts(m, t, plan, line, first + g->member, members);
  cascade shares;
  shares.count = 0;
  for (uint32_t member = 0; member < members; member++)
    cascade_add(m, t, &shares, merge_parts(m, t, plan, line, first + member, members));
  return cascade_total(m, t, &shares);
}

OT_INLINE void merge_lines(monoid m, ot_dtype t, plan_pointer plan, uint32_t team,
                           OT_LOCAL uint64_t *exchange) {
  group g = find_group(plan->group_shift, plan->group_bits);
  ending e = read_ending(&plan->reducer);
  uint32_t count = 1U << plan->group_shift, first = peel(&team, &plan->line_blocks) * count;
  for (uint32_t turn = 0; turn < (OT_HAS_LANES ? 1 : count); turn++) {
    uint32_t line = first + g.line + turn;
    bool exists = line < plan->lines;
    state x = merge_group(m, t, &g, exchange,
                          exists ? merge_share(m, t, plan, &g, line, team) : identity(m, t),
                          FOR_FIRST_MEMBER);
    uint64_t address = plan->target + team * plan->part_stride;
    OT_NO_UNROLL
    for (uint32_t i = 0; i < plan->rank; i++)
      address += peel(&line, &plan->axes[i].dim) * (uint64_t)plan->axes[i].stride;
    if (exists && !g.member)
      write_result(m, t, &e, x, address);
  }
}

OT_INLINE void run_merge(const void *argument, uint32_t team) {
  OT_SHARED uint64_t exchange[MAX_FIELDS * TEAM];
  plan_pointer plan = IN_PLAN(merge_plan, (uintptr_t)argument, 0);
#define MERGE_CASE(m, accumulator)                                                                 \
  case PAIR_CODE(m, accumulator): merge_lines(m, accumulator, plan, team, exchange); break;
  switch (PAIR_CODE(plan->reducer.monoid, plan->reducer.accumulator)) {
    EACH_MONOID(MERGE_CASE)
  default: __builtin_unreachable();
  }
}

#pragma omp end declare target

static void merge_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_merge(plan, first_tile + ot_team());
}

const kernel merge_kernel = {"merge", merge_region, THREADS};
