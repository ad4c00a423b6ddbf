#include "plan/fuse.h"
#include "ops/map/launch.h"
#include "ops/move/copy.h"
#include "ops/reduce/line_node.h"
#include "plan/builder.h"
#include "plan/index_map.h"

static bool add_output(builder *b, storage *st, const view *destination, const index_map *map) {
  int index = add_storage(b, st, destination->dtype, map);
  b->e.outputs[b->e.output_count].value = index;
  b->e.outputs[b->e.output_count++].destination = *destination;
  return index != NO_VALUE;
}

/* Returns FUSED if the expression, which is `complete` or was given up, is ready to launch. */
static fuse_outcome compile(builder *b, bool complete, const storage *root, program *p,
                            storage **needed) {
  if (complete && compile_expression(&b->e, p))
    return FUSED;
  *needed =
      b->blocker ? b->blocker : best_cut(b, root, complete ? b->e.value_count / 2 : MAX_VALUES);
  return b->blocker ? FUSE_BLOCKED : FUSE_TOO_LARGE;
}

static fuse_outcome launch_results(builder *b, const program *p, storage *const *results, int count,
                                   failure *error) {
  bool done = true;
  for (int i = 0; i < count && done; i++) {
    done = allocate_storage(results[i], error);
    b->e.outputs[i].destination.base = results[i]->data;
  }
  done = done && launch_expression(&results[0]->queue->stream, &b->e, p, error);
  for (int i = 0; i < count; i++)
    (done ? drop_producer : deallocate_storage)(results[i]);
  return done ? FUSED : FUSE_FAILED;
}

fuse_outcome fuse_results(storage *const *results, int count, storage **needed, failure *error) {
  if (!results[0]->bytes) {
    for (int i = 0; i < count; i++)
      drop_producer(results[i]);
    return FUSED;
  }
  const layout *shape = &results[0]->producer->layout;
  index_map identity = map_of_layout(shape);
  builder b;
  start_expression(&b, shape);
  bool complete = true;
  for (int i = 0; i < count && complete; i++)
    complete =
        add_output(&b, results[i], &(view){NULL, results[i]->producer->dtype, *shape}, &identity);
  program p;
  fuse_outcome outcome = compile(&b, complete, results[0], &p, needed);
  return outcome == FUSED ? launch_results(&b, &p, results, count, error) : outcome;
}

/* With `in_step`, a thread reads an element before it writes the same one, so that an input may be
   exactly the destination. */
static bool reads_what_others_write(const expression *e, const view *destination, bool in_step) {
  extent written = extent_of(destination);
  for (const value *v = e->values; v < e->values + e->value_count; v++) {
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
  builder b;
  start_expression(&b, &destination->layout);
  program p;
  fuse_outcome outcome = compile(&b, add_output(&b, st, destination, &map), st, &p, needed);
  if (outcome != FUSED)
    return outcome;
  stream *s = &st->queue->stream;
  if (!reads_what_others_write(&b.e, destination, true))
    return launch_expression(s, &b.e, &p, error) ? FUSED : FUSE_FAILED;
  if (!st->producer)
    return copy_through_temporary(s, &from, destination, error) ? FUSED : FUSE_FAILED;
  *needed = st;
  return FUSE_BLOCKED;
}

fuse_outcome fuse_lines(storage *result, const view *destination, storage **needed,
                        failure *error) {
  const node *n = result->producer;
  const ot_tensor *x = n->inputs[0];
  if (x->storage->producer && !can_fuse_lines(n->parameters, &x->layout)) {
    *needed = x->storage;
    return FUSE_BLOCKED;
  }
  index_map map = map_of_layout(&x->layout);
  builder b;
  start_expression(&b, &x->layout);
  program p;
  fuse_outcome outcome =
      compile(&b, add_output(&b, x->storage, &(view){NULL, x->dtype, x->layout}, &map), x->storage,
              &p, needed);
  if (outcome != FUSED)
    return outcome;
  if (destination && reads_what_others_write(&b.e, destination, false))
    return FUSE_BLOCKED;
  if (destination)
    return launch_line_node(n, &b.e, &p, destination, error) ? FUSED : FUSE_FAILED;
  bool done = allocate_storage(result, error) &&
              launch_line_node(n, &b.e, &p, &(view){result->data, n->dtype, n->layout}, error);
  (done ? drop_producer : deallocate_storage)(result);
  return done ? FUSED : FUSE_FAILED;
}
