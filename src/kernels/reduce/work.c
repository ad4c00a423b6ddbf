/* Halves work until a plan's indices can hold it. */
#include "kernels/reduce/input_axes.h"
#include "kernels/reduce/merge.h"
#include "kernels/reduce/strategy.h"

/* Keeps the number of tiles below 2^31. Only a broadcast view has more. */
#define MAX_TENSOR_ELEMENTS ((int64_t)1 << 37)
/* With more lines than this, their accumulators would take too much memory. */
enum { MAX_ACCUMULATED_LINES = 1 << 16 };
/* Halving the lines must leave about so many side by side. */
enum { MIN_ADJACENT_LINES = 64 };

bool can_fuse_reduction(const reduce_op *op, const layout *shape) {
  if (op->job == REDUCE)
    return true;
  int64_t inner = 1;
  int axis = __builtin_ctz(op->axes);
  for (int later = axis + 1; later < shape->rank; later++)
    inner *= shape->dims[later];
  return shape->dims[axis] * min_i64(inner, MIN_ADJACENT_LINES) <= MAX_FORMULA_ELEMENTS;
}

typedef struct {
  reduce_work half;
  int axis;
  int64_t target_jump; /* to the second half's accumulators, if the axis is reduced */
} long_reduction;

static bool launch_half(void *work) { return launch_reduction(&((long_reduction *)work)->half); }

static void advance_reduction(void *work, int64_t steps) {
  long_reduction *r = work;
  reduce_work *w = &r->half;
  expression *e = &w->f->e;
  for (expression_input *in = e->inputs; in < e->inputs + e->input_count; in++)
    in->map.offset += steps * in->map.strides[r->axis];
  for (int i = count_tile_outputs(e); i < e->output_count; i++) {
    layout *stored = &e->outputs[i].destination.layout;
    stored->offset += steps * stored->strides[r->axis];
  }
  w->output.address += (uint64_t)(steps * w->output.strides[r->axis]);
  *(is_reduced_axis(&w->op, r->axis) ? &w->first_index : &w->target.address) +=
      (uint64_t)(steps * w->target.strides[r->axis]);
  w->target.address += (uint64_t)(steps > 0 ? r->target_jump : -r->target_jump);
}

static bool launch_halves(long_reduction r) {
  return run_in_halves(&r.half.f->e.shape.dims[r.axis],
                       (halving){launch_half, advance_reduction, &r});
}

static bool halve_reduced_axis(const reduce_work *w, int axis) {
  size_t bytes = (size_t)(count_lines(w) * accumulator_bytes(&w->op.reducer));
  block *accumulators = pool_acquire(w->stream, 2 * bytes, w->error);
  if (!accumulators)
    return false;
  merge_plan merge = {0};
  for (int other = w->f->e.shape.rank; other--;)
    if (!is_reduced_axis(&w->op, other))
      add_merge_axis(&merge, w->f->e.shape.dims[other], w->target.strides[other]);
  reduce_work first = keeping_accumulators(w, (uintptr_t)accumulators->data);
  bool done = launch_halves((long_reduction){first, axis, (int64_t)bytes}) &&
              launch_merge(w, &merge, accumulators, 2);
  pool_release(w->stream, accumulators);
  return done;
}

bool launch_reduction(const reduce_work *w) {
  if (element_count(&w->f->e.shape) <=
      (needs_formula(w) ? MAX_FORMULA_ELEMENTS : MAX_TENSOR_ELEMENTS))
    return launch_strategy(w);
  int axes[OT_MAX_RANK];
  for (int i = order_in_memory(&w->f->e, axes); i--;) {
    if (!is_reduced_axis(&w->op, axes[i]))
      return launch_halves((long_reduction){*w, axes[i], 0});
    if (w->op.job == REDUCE && count_lines(w) <= MAX_ACCUMULATED_LINES)
      return halve_reduced_axis(w, axes[i]);
  }
  return fail(w->error, OT_BAD_ARGUMENT, "an axis of %s is too long to scan",
              format_dims(&w->f->e.shape).text);
}
