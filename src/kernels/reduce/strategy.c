#include "kernels/reduce/strategy.h"
#include "kernels/fused/kernels.h"
#include "kernels/fused/one_op.h"
#include "kernels/fused/reduce.h"
#include "kernels/reduce/choose_tile.h"
#include "kernels/reduce/fill_plan.h"
#include "kernels/reduce/input_axes.h"
#include "kernels/reduce/merge.h"

#include <string.h>

enum {
  /* A node in a scan's tree of totals has 8 to 32 children: a group's size, if that is between. */
  MIN_RADIX_BITS = 3,
  MAX_RADIX_BITS = 5,
  /* Accumulators may take this much memory, or one part in so many of the tensors'. */
  FREE_TEMPORARY_BYTES = 15 << 20,
  TEMPORARY_SHARE = 52
};

static const reduce_rule *find_rule(const reduce_tiling *t) {
  int64_t inner = t->size[INPUT], reduced = count_all(t, REDUCED);
  int64_t bytes = count_all(t, KEPT) * reduced * t->size[INPUT];
  for (const tile_axis *a = t->axes; a < t->axes + t->rank && a->side == KEPT; a++)
    inner *= a->dim;
  const reduce_rule *rule = t->job == REDUCE ? t->tuned->reduce_rules : t->tuned->scan_rules;
  while (bytes < rule->bytes || reduced < rule->reduced || inner < rule->inner_bytes)
    rule++;
  return rule;
}

static tile_rows patch_rows_of(const reduce_tiling *t) {
  for (const tile_axis *a = t->axes; a < t->axes + t->rank; a++)
    if (a->patch_rows && a->extent >= PATCH_HEIGHT)
      return (tile_rows){a->pitch[INPUT], ceil_div(t->shared[INPUT].bytes, a->pitch[INPUT])};
  return (tile_rows){0, 0};
}

static bool run(const reduce_work *w, const reduce_tiling *t, reduce_launch *launch,
                const char *strategy) {
  reduce_plan *plan = &launch->plan;
  int64_t teams = plan->kept_blocks.value * ceil_div(plan->reduced_blocks, plan->tiles_per_team);
  buffer detail = {0};
  if (wants_detail(w->stream))
    buffer_print(&detail, "%s, %u lines x %u; ", strategy, plan->sides[KEPT].count,
                 plan->sides[REDUCED].count);
  bool is_fused = launch->kernel == &interpreted_reduce_kernel;
  if (wants_detail(w->stream) && !is_fused)
    describe_expression(&w->f->e, &detail);
  bool done = is_fused ? launch_fused_reduction(w->stream, w->f, plan, teams, patch_rows_of(t),
                                                detail.data, w->error)
                       : stream_launch(w->stream, launch->kernel, teams, plan, plan->bytes,
                                       detail.data, w->error);
  buffer_free(&detail);
  return done;
}

/* How many teams share each line of a reduction. */
static int64_t count_parts(const reduce_tiling *t, const reduce_rule *rule) {
  int64_t blocks = count_blocks(t, REDUCED), kept_blocks = count_blocks(t, KEPT);
  if (blocks <=
      (kept_blocks >= t->tuned->min_unsplit_teams ? MAX_CHAIN : t->tuned->max_unsplit_tiles))
    return 1;
  return ceil_div(blocks, min_i64(MAX_CHAIN, ceil_div(blocks * kept_blocks, rule->teams)));
}

static const reducer *reducer_of(const reduce_work *w, int i) {
  return i ? &w->further[i - 1].reducer : &w->op.reducer;
}

static bool merge_parts(const reduce_work *w, int i, merge_plan merge, const block *accumulators,
                        int64_t parts) {
  reduce_work one = *w;
  one.op.reducer = *reducer_of(w, i);
  one.target.address = i ? w->further[i - 1].target : w->target.address;
  for (uint32_t axis = 0; axis < merge.rank; axis++)
    merge.axes[axis].stride = merge.axes[axis].stride / dtype_size(w->op.reducer.gives) *
                              dtype_size(one.op.reducer.gives);
  return launch_merge(&one, &merge, accumulators, parts);
}

static bool reduce_in_parts(const reduce_work *w, reduce_tiling *t, reduce_launch *launch,
                            int64_t parts) {
  merge_plan merge = {0};
  int64_t lines = 1, size = accumulator_bytes(&w->op.reducer);
  for (tile_axis *a = t->axes; a < t->axes + t->rank; a++)
    if (a->side == KEPT) {
      add_merge_axis(&merge, a->dim, a->target_stride);
      a->target_stride = lines * size;
      lines *= a->dim;
    }
  reduce_plan *plan = &launch->plan;
  fill_plan(t, plan);
  plan->tiles_per_team = (uint32_t)ceil_div(plan->reduced_blocks, parts);
  plan->part_stride = (uint64_t)(lines * size);
  parts = ceil_div(plan->reduced_blocks, plan->tiles_per_team);
  block *accumulators[MAX_REDUCERS] = {NULL};
  int count = count_tile_outputs(&w->f->e);
  bool done = true;
  for (int i = 0; i < count && done; i++) {
    reducer *r = i ? &plan->further[i - 1].reducer : &plan->reducer;
    r->finalize = KEEPS_ACCUMULATOR;
    accumulators[i] =
        pool_acquire(w->stream, (size_t)(parts * lines * accumulator_bytes(r)), w->error);
    if ((done = accumulators[i]))
      *(i ? &plan->further[i - 1].target : &plan->sides[KEPT].target) =
          (uintptr_t)accumulators[i]->data;
  }
  done = done && run(w, t, launch, "split");
  for (int i = 0; i < count; i++) {
    done = done && merge_parts(w, i, merge, accumulators[i], parts);
    pool_release(w->stream, accumulators[i]);
  }
  return done;
}

/* The bytes of the totals of one block of the reduced axes. */
static int64_t totals_stride(const reduce_work *w, const reduce_tiling *t) {
  return count_blocks(t, KEPT) * count_in_tile(t, KEPT) * (int64_t)sizeof(uint64_t) *
         accumulator_halves((reducer_kind)w->op.reducer.kind, w->op.reducer.accumulator_dtype);
}

static bool scan_looking_back(const reduce_work *w, const reduce_tiling *t, reduce_launch *launch) {
  enum { TICKET_BYTES = 128 };
  reduce_plan *plan = &launch->plan;
  plan->radix_bits = (uint32_t)min_i64(max_i64(plan->group_bits, MIN_RADIX_BITS), MAX_RADIX_BITS);
  plan->part_stride = (uint64_t)totals_stride(w, t);
  size_t bytes = TICKET_BYTES;
  for (uint32_t totals = plan->reduced_blocks - 1; totals; totals >>= plan->radix_bits) {
    plan->levels[plan->level_count++] = bytes;
    bytes += totals * plan->part_stride;
  }
  block *memory = pool_acquire(w->stream, bytes, w->error);
  if (!memory)
    return false;
  plan->ticket = (uintptr_t)memory->data;
  for (uint32_t level = 0; level < plan->level_count; level++)
    plan->levels[level] += plan->ticket;
  bool done = launch_zeros(w->stream, memory->data, (int64_t)bytes / 8, w->error) &&
              run(w, t, launch, "look-back");
  pool_release(w->stream, memory);
  return done;
}

int64_t count_lines(const reduce_work *w) {
  int64_t count = 1;
  for (int axis = 0; axis < w->f->e.shape.rank; axis++)
    count *= is_reduced_axis(&w->op, axis) ? 1 : w->f->e.shape.dims[axis];
  return count;
}

reduce_work keeping_accumulators(const reduce_work *w, uint64_t address) {
  reduce_work reduction = *w;
  reduction.op.job = REDUCE;
  reduction.op.reducer.finalize = KEEPS_ACCUMULATOR;
  reduction.target.address = address;
  int64_t stride = accumulator_bytes(&w->op.reducer);
  for (int axis = w->f->e.shape.rank - 1; axis >= 0; axis--)
    if (!is_reduced_axis(&w->op, axis)) {
      reduction.target.strides[axis] = stride;
      stride *= w->f->e.shape.dims[axis];
    }
  return reduction;
}

static bool softmax_in_two_passes(const reduce_work *w) {
  block *accumulators = pool_acquire(
      w->stream, (size_t)(count_lines(w) * accumulator_bytes(&w->op.reducer)), w->error);
  if (!accumulators)
    return false;
  reduce_work first = keeping_accumulators(w, (uintptr_t)accumulators->data), second = *w;
  second.target = first.target;
  bool done = launch_strategy(&first) && launch_strategy(&second);
  pool_release(w->stream, accumulators);
  return done;
}

/* Whether each team of a scan or a softmax goes along the whole of its lines. */
static bool walks_lines(const reduce_work *w, const reduce_tiling *t, int64_t min_teams) {
  return !w->target.address && count_blocks(t, KEPT) >= min_teams &&
         count_blocks(t, REDUCED) <= (t->job == SCAN ? MAX_CHAIN * MAX_CHAIN : MAX_CHAIN);
}

static int64_t temporary_bytes(const reduce_work *w, const reduce_tiling *t,
                               const reduce_rule *rule) {
  int64_t blocks = count_blocks(t, REDUCED),
          parts = t->job == REDUCE ? count_parts(t, rule) : blocks;
  if (parts == 1 || (t->job == SOFTMAX && w->target.address))
    return 0;
  /* A seventh more is for the higher levels. */
  if (t->job == SCAN)
    return (blocks - 1) * totals_stride(w, t) / 7 * 8;
  int64_t bytes = 0;
  for (int i = 0; i < count_tile_outputs(&w->f->e); i++)
    bytes += accumulator_bytes(reducer_of(w, i));
  return count_all(t, KEPT) * bytes * (t->job == REDUCE ? parts : 1) / 7 * 8;
}

/* A run that starts inside a sector shares it, so such runs should be longer. */
static bool has_misaligned_rows(const reduce_tiling *t) {
  uint64_t bits = 0;
  for (int i = 1; i < t->rank && t->job != REDUCE; i++)
    bits |= (uint64_t)t->axes[t->output_order[i]].stride[OUTPUT];
  return (bits | t->address[OUTPUT]) % 32;
}

/* Returns whether the teams walk their lines. Shorter runs leave more room for the reduced axes,
   and so need fewer accumulators. */
static bool choose_within_memory(const reduce_work *w, reduce_tiling *t, const reduce_rule *rule) {
  int64_t size = t->size[INPUT] + (t->job == REDUCE ? 0 : t->size[OUTPUT]),
          factor = 1 + has_misaligned_rows(t);
  int64_t allowed =
      max_i64(FREE_TEMPORARY_BYTES, element_count(&w->f->e.shape) / TEMPORARY_SHARE * size);
  bool fetches_accumulators = t->job == SOFTMAX && w->target.address;
  tile_wishes wishes = {factor * rule->whole_run_bytes, factor * rule->run_bytes,
                        rule->max_lines ? rule->max_lines
                                        : t->threads * (fetches_accumulators ? 2 : 1),
                        fetches_accumulators};
  for (;; wishes.run_bytes /= 2) {
    choose_tile(t, &wishes);
    bool has_room = temporary_bytes(w, t, rule) <= allowed;
    /* A softmax with an accumulator for each thread has too few lines for two sets of runs. */
    if (t->job != REDUCE && !(t->job == SOFTMAX && t->transposes && has_room) &&
        walks_lines(w, t, has_room ? rule->teams : t->tuned->min_walking_teams))
      return true;
    if (has_room || wishes.run_bytes <= t->size[INPUT])
      return false;
  }
}

bool launch_strategy(const reduce_work *w) {
  reduce_launch launch;
  reduce_tiling t;
  start_reduce_launch(w, &launch, &t);
  const reduce_rule *rule = find_rule(&t);
  bool walks = choose_within_memory(w, &t, rule);
  int64_t blocks = count_blocks(&t, REDUCED), parts = count_parts(&t, rule);
  if (t.job == REDUCE && parts > 1)
    return reduce_in_parts(w, &t, &launch, parts);
  if (t.job == SOFTMAX && blocks > 1 && !walks && !w->target.address)
    return softmax_in_two_passes(w);
  fill_plan(&t, &launch.plan);
  if (t.job == SOFTMAX && w->target.address)
    return run(w, &t, &launch, "second pass");
  if (blocks == 1)
    return run(w, &t, &launch, "whole");
  if (t.job == SCAN && !walks)
    return scan_looking_back(w, &t, &launch);
  launch.plan.tiles_per_team = (uint32_t)blocks;
  return run(w, &t, &launch, "streamed");
}
