/* Halves work until a plan's indices can hold it. */
#include "kernels/fused/map.h"
#include "kernels/reduce/input_axes.h"
#include "kernels/reduce/merge.h"
#include "kernels/reduce/strategy.h"

/* Keeps the number of tiles below 2^31. Only a broadcast view has more. */
#define MAX_TENSOR_ELEMENTS ((int64_t)1 << 37)
/* With more lines than this, their accumulators would take too much memory. */
enum { MAX_LINES_WITH_STATES = 1 << 16 };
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

static void move_inputs(expression *e, int axis, int64_t steps) {
  for (expression_input *in = e->inputs; in < e->inputs + e->input_count; in++)
    in->map.offset += steps * in->map.strides[axis];
}

/* `second` differs from `first` only in where its results go. */
static bool launch_halves(const reduce_work *first, reduce_work second, int axis) {
  expression *e = &first->f->e;
  int64_t dim = e->shape.dims[axis], half = aligned_half(dim);
  second.output.address += (uint64_t)(half * second.output.strides[axis]);
  *(is_reduced_axis(&second.op, axis) ? &second.first_index : &second.target.address) +=
      (uint64_t)(half * second.target.strides[axis]);
  e->shape.dims[axis] = half;
  bool done = launch_reduction(first);
  e->shape.dims[axis] = dim - half;
  move_inputs(e, axis, half);
  done = done && launch_reduction(&second);
  move_inputs(e, axis, -half);
  e->shape.dims[axis] = dim;
  return done;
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
  bool done = launch_halves(&first, keeping_accumulators(w, first.target.address + bytes), axis) &&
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
      return launch_halves(w, *w, axes[i]);
    if (w->op.job == REDUCE && count_lines(w) <= MAX_LINES_WITH_STATES)
      return halve_reduced_axis(w, axes[i]);
  }
  return fail(w->error, OT_BAD_ARGUMENT, "an axis of %s is too long to scan",
              format_dims(&w->f->e.shape).text);
}
