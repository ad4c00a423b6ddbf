/* The shell that reduces, scans or normalises the results of a formula. They fill the tiles that
   the plain kernels would copy, as if from a dense tensor, so the order of summation is the plan's
   alone. A reduction may have several reducers, each with an output and a part of the tile. */
#pragma once

#include "kernels/reduce/reduce_tile.h"
#include "kernels/reduce/scan_tile.h"
#include "kernels/reduce/team.h"

#if OT_SIMT
#include "kernels/fused/simt/fill_tile.h"
#else
#include "kernels/fused/cpu/fill_tile.h"
#endif

enum { FUSED_STORE_BATCH = 2 };

#pragma omp begin declare target

/* `t` is as the last output left it. */
OT_INLINE void reduce_output(reduce_plan_pointer plan, tile *t, uint32_t i, uint64_t r) {
  if (i) {
    const OT_CONSTANT further_reducer *further = &plan->further[i - 1];
    t->memory += plan->part_bytes;
    t->reducer = &further->reducer;
    t->rebase = (target_rebase){plan->sides[KEPT].target, further->target, further->from_shift,
                                further->to_shift};
  }
  reduce_lines(true, packed_kind(r), packed_accumulator(r), packed_input(r), packed_reads(r), plan,
               t);
  t->accumulators += (size_t)accumulator_words(packed_kind(r), packed_accumulator(r)) * PLACES;
}

OT_INLINE void reduce_each_output(reduce_plan_pointer plan, const tile *first, uint64_t reducers) {
  tile t = *first;
#define REDUCE_OUTPUT(i)                                                                           \
  if (reducers >> PACKED_REDUCER_BITS * (i))                                                       \
  reduce_output(plan, &t, i, reducers >> PACKED_REDUCER_BITS * (i))
#ifdef OT_SPECIALISED
  /* A loop would be unrolled too late for its constants to prune anything. */
  _Static_assert(MAX_REDUCERS == 4, "each has a line here");
  REDUCE_OUTPUT(0);
  REDUCE_OUTPUT(1);
  REDUCE_OUTPUT(2);
  REDUCE_OUTPUT(3);
#else
  OT_NO_UNROLL
  for (uint32_t i = 0; i < MAX_REDUCERS; i++)
    REDUCE_OUTPUT(i);
#endif
}

OT_INLINE void finish_fused(reduce_job job, reduce_plan_pointer plan, const tile *t) {
  uint64_t r = REDUCERS(plan);
  if (job == REDUCE)
    reduce_each_output(plan, t, r);
  else if (job == SCAN)
    scan_lines(true, packed_kind(r), packed_accumulator(r), packed_reads(r), plan, t);
  else
    softmax_lines(packed_accumulator(r), packed_reads(r), plan, t);
}

OT_INLINE void run_fused_team(reduce_job job, reduce_plan_pointer plan, uint32_t team,
                              const fused_reduction *c) {
  __builtin_assume(job != REARRANGE);
  DECLARE_TEAM_MEMORY(memory, accumulators, FUSED_TILE_BYTES, MAX_SHARED_WORDS);
  run_team(job, plan, team, memory, accumulators, fill_from_formula, finish_fused,
           FUSED_STORE_BATCH, c);
}

#pragma omp end declare target
