/* A line kernel whose tiles are copies of a tensor. */
#pragma once

#include "kernels/chunk.h"
#include "line_tuning.h"

enum {
  THREADS = REDUCE_THREADS,
  TEAM = OT_TEAM_SIZE(THREADS),
  TILE_MEMORY = REDUCE_TILE_BYTES(OT_VENDOR) / CHUNK_BYTES,
  CHUNKS = 4,
  IS_FUSED = false
};

#include "kernels/reduce/team.h"

#pragma omp begin declare target

OT_INLINE void fill_from_tensor(reduce_plan_pointer plan, tile *t, const void *context) {
  (void)context;
#if !OT_SIMT
  /* A tile that is one run, and is only read, needs no copy. */
  if (JOBS == 1 << REDUCE && !plan->shared[INPUT].axis_count) {
    t->memory = &AT(char, t->at.address[INPUT] - tile_start(plan, t, INPUT));
    return;
  }
#endif
  load_tile(plan, t);
}

OT_INLINE void finish_plain(reduce_job job, reduce_plan_pointer plan, const tile *t,
                            const void *context) {
  (void)job, (void)context;
  const OT_CONSTANT reducer *r __attribute__((unused)) = &plan->reducer;
  if (JOBS == 1 << REDUCE)
    reduce_tile((reducer_kind)r->kind, r->accumulator_dtype, (input_kind)r->input, r->reads, plan,
                t);
  else if (JOBS == 1 << SCAN)
    scan_tile((reducer_kind)r->kind, r->accumulator_dtype, r->reads, plan, t);
  else if (JOBS == 1 << SOFTMAX)
    softmax_tile(r->reads, plan, t);
  else
    rearrange_tile(plan, t);
}

/* Most plans take one round trip. */
OT_INLINE void copy_plan(uint64_t address, OT_LOCAL chunk *copy) {
  uint32_t at = ot_thread() * CHUNK_BYTES,
           bytes = AT(aliased_u32, address + offsetof(reduce_plan, bytes));
  if (at < MIN_PLAN_BYTES)
    copy[ot_thread()] = AT(chunk, address + at);
  OT_NO_UNROLL
  for (at += MIN_PLAN_BYTES; at < bytes; at += TEAM * CHUNK_BYTES)
    copy[at / CHUNK_BYTES] = AT(chunk, address + at);
  ot_barrier();
}

OT_INLINE void run_plain_team(const void *argument, uint32_t team) {
#ifdef OT_PLAN_IN_SHARED
  OT_SHARED chunk copy[sizeof(reduce_plan) / CHUNK_BYTES];
  copy_plan((uintptr_t)argument, copy);
  reduce_plan_pointer plan = IN_PLAN(reduce_plan, copy, 0);
#else
  reduce_plan_pointer plan = IN_PLAN(reduce_plan, (uintptr_t)argument, 0);
#endif
  run_team((reduce_job)__builtin_ctz(JOBS), plan, team, fill_from_tensor, finish_plain, NULL);
}

#pragma omp end declare target
