#include "graph/reduce_node.h"

const node_kind reduce_kind = {0};

bool is_reduction(const storage *st) { return st->producer && st->producer->kind == &reduce_kind; }

int64_t line_length(const storage *st) {
  return count_along(&st->producer->inputs[0]->layout, reduce_op_of(st)->axes);
}

/* An argmax has an order of its own. */
static bool is_sharable(const storage *st) {
  return reduce_op_of(st)->job == REDUCE && reduce_op_of(st)->reducer.kind != ARGMAX &&
         element_count(&st->producer->inputs[0]->layout) <= MAX_FORMULA_ELEMENTS;
}

bool can_share_pass(storage *const *group, int count, const storage *st) {
  if (!count)
    return is_sharable(st);
  if (count == MAX_REDUCERS || !is_sharable(st) || !is_sharable(group[0]))
    return false;
  int64_t bytes = accumulator_bytes(&reduce_op_of(st)->reducer);
  for (int i = 0; i < count; i++)
    bytes += accumulator_bytes(&reduce_op_of(group[i])->reducer);
  const ot_tensor *x = st->producer->inputs[0], *first = group[0]->producer->inputs[0];
  return bytes <= MAX_SHARED_WORDS * (int64_t)sizeof(uint64_t) &&
         reduce_op_of(st)->axes == reduce_op_of(group[0])->axes &&
         dtype_size(x->dtype) == dtype_size(first->dtype);
}

bool launch_reduce_nodes(storage *const *results, const reduce_op *op, formula *f,
                         const view *destination, failure *error) {
  const expression *e = &f->e;
  reduce_work w = {.stream = &results[0]->queue->stream, .error = error, .f = f, .op = *op};
  for (int i = 1; i < count_tile_outputs(e); i++)
    w.further[i - 1] =
        (further_reducer){reduce_op_of(results[i])->reducer, (uintptr_t)results[i]->data, 0, 0};
  placement *first = w.op.job == REDUCE ? &w.target : &w.output;
  first->address = (uintptr_t)first_element(destination);
  bool has_every_axis = destination->layout.rank == e->shape.rank;
  int64_t index_stride = w.op.reducer.kind == ARGMAX;
  for (int axis = e->shape.rank, kept = destination->layout.rank; axis--;) {
    bool is_reduced = is_reduced_axis(&w.op, axis);
    if (has_every_axis || !is_reduced)
      first->strides[axis] = destination->layout.strides[--kept] * dtype_size(destination->dtype);
    if (is_reduced) {
      w.target.strides[axis] = index_stride;
      index_stride *= e->shape.dims[axis];
    }
  }
  return launch_reduction(&w);
}
