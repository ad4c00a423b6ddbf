#include "schedule/fuse.h"
#include "graph/reduce_node.h"
#include "kernels/copy/copy.h"
#include "kernels/fused/map.h"
#include "schedule/builder.h"
#include "schedule/index_map.h"

static bool add_output(builder *b, storage *st, const view *destination, const index_map *map) {
  expression_output *output = &b->f.e.outputs[b->f.e.output_count++];
  output->value = add_storage(b, st, destination->dtype, map);
  output->destination.base = destination->base;
  output->destination.dtype = destination->dtype;
  copy_layout(&output->destination.layout, &destination->layout);
  return output->value != NO_VALUE;
}

/* Returns FUSED if the expression, which is `complete` or was given up, is ready to launch. */
static fuse_outcome finish(builder *b, bool complete, const storage *root, int store,
                           storage **needed) {
  if (complete && make_program(&b->f.e, store, &b->f.program))
    return FUSED;
  *needed =
      b->blocker ? b->blocker : best_cut(b, root, complete ? b->f.e.value_count / 2 : MAX_VALUES);
  return b->blocker ? FUSE_BLOCKED : FUSE_TOO_LARGE;
}

static bool allocate_results(storage *const *results, int count, failure *error) {
  for (int i = 0; i < count; i++)
    if (!allocate_storage(results[i], error))
      return false;
  return true;
}

static fuse_outcome conclude(storage *const *results, int count, bool done) {
  for (int i = 0; i < count; i++)
    (done ? drop_producer : deallocate_storage)(results[i]);
  return done ? FUSED : FUSE_FAILED;
}

fuse_outcome fuse_results(storage *const *results, int count, storage **needed, failure *error) {
  if (!results[0]->bytes)
    return conclude(results, count, true);
  const layout *shape = &results[0]->producer->layout;
  index_map identity = map_of_layout(shape);
  builder *b = start_expression(results[0]->queue, shape, error);
  if (!b)
    return FUSE_FAILED;
  bool complete = true;
  for (int i = 0; i < count && complete; i++)
    complete =
        add_output(b, results[i], &(view){NULL, results[i]->producer->dtype, *shape}, &identity);
  fuse_outcome outcome = finish(b, complete, results[0], OP_STORE, needed);
  if (outcome != FUSED)
    return outcome;
  bool done = allocate_results(results, count, error);
  for (int i = 0; i < count; i++)
    b->f.e.outputs[i].destination.base = results[i]->data;
  return conclude(results, count, done && launch_map(&results[0]->queue->stream, &b->f, error));
}

/* With `in_step`, a thread reads an element before it writes the same one, so that an input may be
   exactly the destination. */
static bool reads_what_others_write(const expression *e, const view *destination, bool in_step) {
  extent written = extent_of(destination);
  for (const expression_input *v = e->inputs; v < e->inputs + e->input_count; v++) {
    if (v->op != OP_INPUT)
      continue;
    view input = input_view(e, v);
    bool in_place = in_step && first_element(&input) == first_element(destination) &&
                    dtype_size(v->dtype) == dtype_size(destination->dtype);
    for (int axis = 0; axis < e->shape.rank; axis++)
      in_place &= e->shape.dims[axis] == 1 || v->map.strides[axis] == e->shape.strides[axis];
    if (!in_place && extents_overlap(extent_of(&input), written))
      return true;
  }
  return false;
}

static bool copy_through_temporary(stream *s, const view *from, const view *to, failure *error) {
  view temporary = *to;
  make_dense(&temporary.layout);
  block *memory =
      pool_acquire(s, (size_t)element_count(&to->layout) * dtype_size(to->dtype), error);
  if (!memory)
    return false;
  temporary.base = memory->data;
  bool done = copy_view(s, from, &temporary, error) && copy_view(s, &temporary, to, error);
  pool_release(s, memory);
  return done;
}

fuse_outcome fuse_into(ot_tensor *source, const view *destination, storage **needed,
                       failure *error) {
  storage *st = source->storage;
  view from = view_of(source);
  broadcast_layout(&source->layout, &destination->layout, &from.layout);
  index_map map = map_of_layout(&from.layout);
  builder *b = start_expression(st->queue, &destination->layout, error);
  if (!b)
    return FUSE_FAILED;
  fuse_outcome outcome = finish(b, add_output(b, st, destination, &map), st, OP_STORE, needed);
  if (outcome != FUSED)
    return outcome;
  stream *s = &st->queue->stream;
  if (!reads_what_others_write(&b->f.e, destination, true))
    return launch_map(s, &b->f, error) ? FUSED : FUSE_FAILED;
  if (!st->producer)
    return copy_through_temporary(s, &from, destination, error) ? FUSED : FUSE_FAILED;
  *needed = st;
  return FUSE_BLOCKED;
}

fuse_outcome fuse_reduction(storage *const *results, int count, const view *destination,
                            storage **needed, failure *error) {
  const node *n = results[0]->producer;
  const ot_tensor *first = n->inputs[0];
  if (first->storage->producer && !can_fuse_reduction(n->parameters, &first->layout)) {
    *needed = first->storage;
    return FUSE_BLOCKED;
  }
  builder *b = start_expression(n->queue, &first->layout, error);
  if (!b)
    return FUSE_FAILED;
  bool complete = true;
  for (int i = 0; i < count && complete; i++) {
    const ot_tensor *x = results[i]->producer->inputs[0];
    index_map map = map_of_layout(&x->layout);
    complete = add_output(b, x->storage, &(view){NULL, x->dtype, x->layout}, &map);
  }
  fuse_outcome outcome = finish(b, complete, first->storage, OP_STORE_IN_TILE, needed);
  if (outcome != FUSED)
    return outcome;
  if (destination && reads_what_others_write(&b->f.e, destination, false))
    return FUSE_BLOCKED;
  if (destination)
    return launch_reduce_nodes(results, &b->f, destination, error) ? FUSED : FUSE_FAILED;
  return conclude(results, count,
                  allocate_results(results, count, error) &&
                      launch_reduce_nodes(results, &b->f,
                                          &(view){results[0]->data, n->dtype, n->layout}, error));
}
