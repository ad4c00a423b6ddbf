/* The shell that reduces, scans or normalises the results of a formula. They fill the tiles that
   the plain kernels would copy, as if from a dense tensor, so the order of summation is the plan's
   alone. A reduction may have several reducers, each with an output and a part of the tile. */
#pragma once

#include "kernels/fused/frame.h"
#include "kernels/reduce/plan.h"
#include "line_tuning.h"

enum {
  JOBS = 1 << REDUCE | 1 << SCAN | 1 << SOFTMAX,
  THREADS = REDUCE_THREADS,
  TEAM = OT_TEAM_SIZE(THREADS),
  TILE_MEMORY = FUSED_TILE_BYTES / CHUNK_BYTES,
  CHUNKS = 2,
  IS_FUSED = true
};

#include "kernels/reduce/team.h"

/* Constants, in a specialised kernel. */
typedef struct {
  formula_function *formula;
  uint32_t formula_at, vector_width, unroll;
  bool in_patches;
} fused_reduction;

#pragma omp begin declare target

/* As pack_reducer gives them, the first lowest. */
#ifdef OT_SPECIALISED
/* Printed with the formula, so that the other reducers' code is dropped before it is inlined. */
uint64_t formula_reducers(void);
#define REDUCERS(plan) ((void)(plan), formula_reducers())
#else
#define REDUCERS(plan) ((plan)->packed_reducers)
#endif

OT_INLINE uint32_t element_shift(reduce_plan_pointer plan) {
  return (uint32_t)__builtin_ctz(dtype_size(packed_reads(REDUCERS(plan))));
}

#if OT_SIMT
/* Where the tile has the vector of this number, in bytes. Patches go down the tile first, so that a
   team soon uses all of a transposed input's sectors. Past a row's end it gives `end`. */
OT_INLINE uint32_t place_in_tile(formula_plan_pointer plan, uint32_t vector, uint32_t bytes,
                                 bool in_patches, uint32_t end) {
  if (!in_patches)
    return vector * bytes;
  uint32_t patch = vector / PATCH_THREADS;
  uint32_t row = divmod(&patch, &plan->patches_down) * PATCH_HEIGHT +
                 vector / PATCH_WIDTH % PATCH_HEIGHT,
           column = (patch * PATCH_WIDTH + vector % PATCH_WIDTH) * bytes;
  return column < plan->row_bytes ? row * plan->row_bytes + column : end;
}

OT_INLINE void fill_from_formula(reduce_plan_pointer plan, tile *t, const void *context) {
  const fused_reduction *c = context;
  runs r = find_runs(plan, t, INPUT);
  uint32_t shift = element_shift(plan), bytes = c->vector_width << shift,
           end = r.chunks * CHUNK_BYTES;
  frame f;
  f.plan = IN_PLAN(formula_plan, plan, c->formula_at);
  f.tile = t->memory;
  uint32_t vectors = c->in_patches ? ((f.plan->row_bytes - 1) / (PATCH_WIDTH * bytes) + 1) *
                                         f.plan->patches_down.value * PATCH_THREADS
                                   : end / bytes;
  OT_NO_UNROLL
  for (uint32_t vector = ot_thread(); vector < vectors; vector += c->unroll * TEAM) {
    tile_chunk found[MAX_UNROLL];
    uint32_t own[MAX_UNROLL];
    EACH_VECTOR (u, c->unroll) {
      own[u] = place_in_tile(f.plan, vector + u * TEAM, bytes, c->in_patches, end);
      found[u] = (tile_chunk){r.address + own[u], own[u] + bytes - 1 - r.skew,
                              !c->in_patches || own[u] < end};
    }
    OT_NO_UNROLL
    for (uint32_t i = 0; i < r.axis_count; i++) {
      const OT_CONSTANT run_axis *axis = &plan->tables[i].runs[INPUT];
      EACH_VECTOR (u, c->unroll)
        step_to_run(&found[u], axis->inverse_pitch, axis->pitch,
                    axis->extent - t->at.missing * axis->is_cut, (uint64_t)axis->jump);
    }
    bool has_work = false;
    EACH_VECTOR (u, c->unroll) {
      bool exists = found[u].exists && found[u].last < r.run + bytes - 1;
      f.places[u] =
          place_at(f.plan, (uint32_t)(found[u].address >> shift), exists, own[u] >> shift);
      has_work |= exists;
    }
    if (has_work)
      c->formula(&f);
  }
}
#else
OT_INLINE void fill_from_formula(reduce_plan_pointer plan, tile *t, const void *context) {
  const fused_reduction *c = context;
  uint32_t shift = element_shift(plan);
  run_cursor run = first_run(plan, t, INPUT);
  do
    run_lanes(IN_PLAN(formula_plan, plan, c->formula_at), c->formula, c->vector_width,
              (uint32_t)(run.address >> shift), run.bytes >> shift, t->memory, run.offset >> shift);
  while (next_run(plan, t, INPUT, &run));
}
#endif

/* `t` is as the last output left it. */
OT_INLINE void reduce_output(reduce_plan_pointer plan, tile *t, uint32_t i, uint64_t r) {
  if (i) {
    const OT_CONSTANT further_reducer *further = &plan->further[i - 1];
    t->memory += plan->part_bytes;
    t->reducer = &further->reducer;
    t->rebase = (target_rebase){plan->sides[KEPT].target, further->target, further->from_shift,
                                further->to_shift};
  }
  reduce_lines(packed_kind(r), packed_accumulator(r), packed_input(r), packed_reads(r), plan, t);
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

OT_INLINE void finish_fused(reduce_job job, reduce_plan_pointer plan, const tile *t,
                            const void *context) {
  (void)context;
  uint64_t r = REDUCERS(plan);
  if (job == REDUCE)
    reduce_each_output(plan, t, r);
  else if (job == SCAN)
    scan_lines(packed_kind(r), packed_accumulator(r), packed_reads(r), plan, t);
  else
    softmax_lines(packed_accumulator(r), packed_reads(r), plan, t);
}

OT_INLINE void run_fused_team(reduce_job job, reduce_plan_pointer plan, uint32_t team,
                              const fused_reduction *c) {
  __builtin_assume(job != REARRANGE);
  run_team(job, plan, team, fill_from_formula, finish_fused, c);
}

#pragma omp end declare target
