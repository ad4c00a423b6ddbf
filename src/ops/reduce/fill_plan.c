#include "ops/reduce/fill_plan.h"
#include "ops/common/chunk.h"

static bool is_cut(const line_axis *a) { return a->side == POSITIONS && a->extent < a->dim; }

static void fill_grid(const tiling *t, int which, line_plan *plan) {
  for (const line_axis *a = t->axes; a < t->axes + t->rank; a++)
    if (a->side == which && a->extent < a->dim)
      plan->tables[plan->sides[which].axis_count++].axes[which] =
          (grid_axis){make_divisor((uint64_t)ceil_div(a->dim, a->extent)),
                      (uint32_t)a->extent,
                      a->dim - a->extent,
                      {a->stride[INPUT], a->stride[OUTPUT]},
                      a->target_stride};
}

/* Numbers a side in the order of the input, or else in that of the targets. */
static void fill_digits(tiling *t, int which, int order, line_plan *plan) {
  side *s = &plan->sides[which];
  int64_t wrapped[TENSORS] = {0}, wrapped_target = 0;
  s->count = 1;
  for (int i = 0; i < t->rank; i++) {
    const line_axis *a = axis_in_order(t, order, i);
    if (a->side != which || a->extent == 1)
      continue;
    int64_t pitch[TENSORS] = {a->pitch[INPUT] >> plan->narrowing,
                              t->job == REDUCE ? 0 : a->pitch[OUTPUT]};
    digit d = {
        s->count > 1 ? small_inverse(s->count) : 0,
        {(int32_t)(pitch[INPUT] - wrapped[INPUT]), (int32_t)(pitch[OUTPUT] - wrapped[OUTPUT])},
        0,
        a->target_stride - wrapped_target};
    if (!s->digit_count || d.step[INPUT] || d.step[OUTPUT] || d.target_step)
      plan->tables[s->digit_count++].digits[which] = d;
    wrapped[INPUT] = pitch[INPUT] * a->extent;
    wrapped[OUTPUT] = pitch[OUTPUT] * a->extent;
    wrapped_target = a->target_stride * a->extent;
    s->cut = is_cut(a) ? s->count : 0;
    s->count *= (uint32_t)a->extent;
  }
}

static void fill_mirror(tiling *t, int tensor, line_plan *plan) {
  const mirror_size *size = &t->mirrors[tensor];
  mirror *m = &plan->mirrors[tensor];
  *m = (mirror){.address = t->address[tensor],
                .at = tensor == OUTPUT ? (uint32_t)t->output_at : 0,
                .chunks = (uint32_t)(size->bytes / CHUNK_BYTES),
                .run = (uint32_t)size->run};
  plan->tables[0].runs[tensor].extent = 1;
  for (int i = t->rank; i--;) {
    const line_axis *a = axis_in_order(t, tensor, i);
    uint32_t pitch = (uint32_t)a->pitch[tensor];
    if (pitch && i >= size->run_axes)
      plan->tables[m->axis_count++].runs[tensor] = (run_axis){
          small_inverse(pitch), pitch, (uint32_t)a->extent, is_cut(a), a->stride[tensor] - pitch};
    else if (pitch && is_cut(a))
      m->run_cut = pitch;
  }
}

static void fill_inner_range(const tiling *t, line_plan *plan) {
  uint64_t first = plan->begin + CHUNK_BYTES, last = plan->end - 2 * CHUNK_BYTES;
  for (const line_axis *a = t->axes; a < t->axes + t->rank; a++)
    *(a->stride[INPUT] < 0 ? &first : &last) -= (uint64_t)((a->extent - 1) * a->stride[INPUT]);
  plan->first_inner = first;
  plan->inner_range = (uint64_t)max_i64((int64_t)(last - first), 0);
}

/* Neighbouring threads read neighbouring elements. */
static void fill_group(const tiling *t, line_plan *plan) {
  int64_t lines = plan->sides[LINES].count, inner_lines = 1;
  while (lines << plan->group_bits <= t->threads / 2 &&
         1U << plan->group_bits < plan->sides[POSITIONS].count)
    plan->group_bits++;
  for (const line_axis *a = t->axes; a < t->axes + t->rank && a->side == LINES; a++)
    inner_lines *= a->extent;
  while (plan->group_bits && 1 << plan->group_shift < inner_lines)
    plan->group_shift++;
}

void fill_plan(const line_work *w, tiling *t, line_plan *plan) {
  plan->reducer = w->op.reducer;
  plan->job = w->op.job;
  plan->flags = w->op.flags;
  plan->line_blocks = make_divisor((uint64_t)count_blocks(t, LINES));
  plan->position_blocks = (uint32_t)count_blocks(t, POSITIONS);
  plan->tiles_per_team = 1;
  plan->sides[LINES].target = w->target.address;
  plan->sides[POSITIONS].target = w->first_index;
  /* Ties need the positions in their own order. If the axis that is cut does not come last in it,
     the last tile starts early: an extreme may be seen twice. */
  bool breaks_ties = w->op.reducer.monoid == FIRST_LARGEST;
  fill_digits(t, LINES, INPUT, plan);
  fill_digits(t, POSITIONS, breaks_ties ? OUTPUT : INPUT, plan);
  fill_grid(t, LINES, plan);
  fill_grid(t, POSITIONS, plan);
  fill_mirror(t, INPUT, plan);
  fill_inner_range(t, plan);
  if (t->job != REDUCE)
    fill_mirror(t, OUTPUT, plan);
  fill_group(t, plan);
}
