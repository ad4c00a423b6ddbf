#include "kernels/reduce/fill_plan.h"
#include "kernels/chunk.h"

static bool is_cut(const tile_axis *a) { return a->side == REDUCED && a->extent < a->dim; }

static int64_t signed_for(const tile_axis *a, int64_t input_step) {
  return a->is_flipped ? -input_step : input_step;
}

/* Tiles that share a sector should run at about the same time, so the axes that cut runs come
   first, and the shorter of them before the longer. */
static int64_t grid_rank(reduce_tiling *t, const tile_axis *a) {
  for (int tensor = INPUT; tensor < (t->transposes ? TENSORS : OUTPUT); tensor++)
    for (int i = 0; i < t->rank; i++) {
      const tile_axis *other = axis_in_order(t, tensor, i);
      if (other == a)
        return tensor == OUTPUT ? ceil_div(a->dim, a->extent) / t->tuned->output_first_bias
                                : ceil_div(a->dim, a->extent);
      if (other->extent < other->dim)
        break;
    }
  return INT64_MAX;
}

static void fill_grid(reduce_tiling *t, int which, reduce_plan *plan) {
  int64_t ranks[OT_MAX_RANK];
  for (const tile_axis *a = t->axes; a < t->axes + t->rank; a++) {
    if (a->side != which || a->extent == a->dim)
      continue;
    uint32_t at = plan->sides[which].axis_count++;
    int64_t rank = grid_rank(t, a);
    for (; at && ranks[at - 1] > rank; at--) {
      ranks[at] = ranks[at - 1];
      plan->tables[at].axes[which] = plan->tables[at - 1].axes[which];
    }
    ranks[at] = rank;
    plan->tables[at].axes[which] = (grid_axis){make_divisor((uint64_t)ceil_div(a->dim, a->extent)),
                                               (uint32_t)a->extent,
                                               a->dim - a->extent,
                                               {signed_for(a, a->stride[INPUT]), a->stride[OUTPUT]},
                                               a->target_stride};
  }
}

/* Numbers a side in the order of the input, or else in that of the targets. */
static void fill_digits(reduce_tiling *t, int which, int order, reduce_plan *plan) {
  side *s = &plan->sides[which];
  int64_t wrapped[TENSORS] = {0}, wrapped_target = 0;
  s->count = 1;
  for (int i = 0; i < t->rank; i++) {
    const tile_axis *a = axis_in_order(t, order, i);
    if (a->side != which || a->extent == 1)
      continue;
    int64_t pitch[TENSORS] = {signed_for(a, a->pitch[INPUT]),
                              t->job == REDUCE ? 0 : a->pitch[OUTPUT]};
    digit d = {
        s->count > 1 ? small_inverse(s->count) : 0,
        {(int32_t)(pitch[INPUT] - wrapped[INPUT]), (int32_t)(pitch[OUTPUT] - wrapped[OUTPUT])},
        0,
        a->target_stride - wrapped_target};
    if (!s->digit_count || d.step[INPUT] || d.step[OUTPUT] || d.target_step)
      plan->tables[s->digit_count++].digits[which] = d;
    s->target_digits = d.target_step ? s->digit_count : s->target_digits;
    wrapped[INPUT] = pitch[INPUT] * a->extent;
    wrapped[OUTPUT] = pitch[OUTPUT] * a->extent;
    wrapped_target = a->target_stride * a->extent;
    s->cut = is_cut(a) ? s->count : 0;
    s->count *= (uint32_t)a->extent;
  }
}

static void fill_shared_tile(reduce_tiling *t, int tensor, reduce_plan *plan) {
  const shared_size *size = &t->shared[tensor];
  shared_tile *m = &plan->shared[tensor];
  *m = (shared_tile){.address = t->address[tensor],
                     .at = tensor == OUTPUT ? (uint32_t)t->output_at : 0,
                     .chunks = (uint32_t)(size->bytes / CHUNK_BYTES),
                     .run = (uint32_t)size->run,
                     .unit = (uint32_t)t->size[tensor]};
  plan->tables[0].runs[tensor].extent = 1;
  for (int i = t->rank; i--;) {
    const tile_axis *a = axis_in_order(t, tensor, i);
    uint32_t pitch = (uint32_t)a->pitch[tensor];
    if (pitch && i >= size->run_axes)
      plan->tables[m->axis_count++].runs[tensor] =
          (run_axis){small_inverse(pitch), pitch, (uint32_t)extent_in(a, tensor), is_cut(a),
                     a->stride[tensor] - pitch};
    else if (pitch && is_cut(a))
      m->run_cut = pitch;
  }
}

static void fill_inner_range(const reduce_tiling *t, reduce_plan *plan) {
  uint64_t first = plan->begin + CHUNK_BYTES, last = plan->end - 2 * CHUNK_BYTES;
  for (const tile_axis *a = t->axes; a < t->axes + t->rank; a++)
    *(a->stride[INPUT] < 0 ? &first : &last) -= (uint64_t)((a->extent - 1) * a->stride[INPUT]);
  plan->first_inner = first;
  plan->inner_range = (uint64_t)max_i64((int64_t)(last - first), 0);
}

/* Neighbouring threads read neighbouring elements. */
static void fill_group(const reduce_tiling *t, reduce_plan *plan) {
  int64_t lines = plan->sides[KEPT].count, inner_lines = 1;
  while (lines << plan->group_bits <= t->threads / 2 &&
         1U << plan->group_bits < plan->sides[REDUCED].count)
    plan->group_bits++;
  for (const tile_axis *a = t->axes; a < t->axes + t->rank && a->side == KEPT; a++)
    inner_lines *= a->extent;
  while (plan->group_bits && 1 << plan->group_shift < inner_lines)
    plan->group_shift++;
}

/* A move has no reduced axes of its own. Its inner loop goes along the longest axis that is left
   alone. */
static void fill_rearrangement(reduce_tiling *t, reduce_plan *plan) {
  tile_axis *longest = NULL;
  for (tile_axis *a = t->axes; a < t->axes + t->rank; a++)
    if (!a->shift && (!longest || a->extent > longest->extent))
      longest = a;
  if (longest)
    longest->side = REDUCED;
  int64_t period = 1;
  for (const tile_axis *a = t->axes; a < t->axes + t->rank; a++) {
    if (a->is_flipped) {
      plan->shared[INPUT].address += (uint64_t)((a->dim - a->extent) * a->stride[INPUT]);
      plan->leads[INPUT] += (uint32_t)((a->extent - 1) * a->pitch[INPUT]);
    }
    plan->leads[OUTPUT] += (uint32_t)((a->margins[0] + a->shift) * a->pitch[OUTPUT]);
    if (a->shift)
      plan->wraps[plan->wrap_count++] =
          (wrap){small_inverse((uint32_t)(period * a->dim)), (uint32_t)(period * a->dim),
                 (uint32_t)(period * (a->dim - a->shift)), (uint32_t)(a->dim * a->pitch[OUTPUT])};
    period *= a->side == KEPT ? a->extent : 1;
  }
}

void fill_plan(reduce_tiling *t, reduce_plan *plan) {
  plan->job = t->job;
  plan->kept_blocks = make_divisor((uint64_t)count_blocks(t, KEPT));
  plan->reduced_blocks = (uint32_t)count_blocks(t, REDUCED);
  plan->tiles_per_team = 1;
  fill_grid(t, KEPT, plan);
  fill_grid(t, REDUCED, plan);
  fill_shared_tile(t, INPUT, plan);
  fill_inner_range(t, plan);
  if (t->job != REDUCE)
    fill_shared_tile(t, OUTPUT, plan);
  if (t->job == REARRANGE)
    fill_rearrangement(t, plan);
  fill_digits(t, KEPT, t->job == REDUCE && t->transposes ? OUTPUT : INPUT, plan);
  /* Ties need the reduced axes in their own order. If the axis that is cut does not come last in
     it, the last tile starts early: an extreme may be seen twice. */
  fill_digits(t, REDUCED, plan->reducer.kind == ARGMAX ? OUTPUT : INPUT, plan);
  fill_group(t, plan);
  plan->bytes = (uint32_t)max_i64(MIN_PLAN_BYTES, (char *)(plan->tables + t->rank) - (char *)plan);
}
