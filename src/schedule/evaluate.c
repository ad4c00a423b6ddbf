#include "schedule/evaluate.h"
#include "graph/lineage.h"
#include "graph/reduce_node.h"
#include "schedule/fuse.h"
#include "schedule/fuse_product.h"

static bool run_targets(storage *const *targets, int64_t count, failure *error);
static bool run_tensors(ot_tensor *const *tensors, int64_t count, failure *error);

static bool run_node(node *n, failure *error) {
  if (!run_tensors(n->inputs, n->input_count, error))
    return false;
  bool done = true, has_elements = false;
  for (int64_t i = 0; i < n->output_count && done; i++)
    if (n->outputs[i]) {
      done = allocate_storage(n->outputs[i], error);
      has_elements |= n->outputs[i]->bytes > 0;
    }
  view destination = {n->outputs[0] ? n->outputs[0]->data : NULL, n->dtype, n->layout};
  if (done && has_elements)
    done = n->kind->run(n, &destination, error);
  /* Dropping the last output frees the node. */
  for (int64_t i = 0, left = n->pending_outputs; left; i++)
    if (n->outputs[i]) {
      left--;
      (done ? drop_producer : deallocate_storage)(n->outputs[i]);
    }
  return done;
}

/* How far ahead to look for results that can share a launch. */
enum { LOOKAHEAD = 2 * MAX_OUTPUTS };

/* Runs the first target, and with it those of the others that can share its pass. */
static fuse_outcome run_reduction(storage *const *targets, int64_t count, const view *destination,
                                  failure *error) {
  if (!targets[0]->bytes)
    drop_producer(targets[0]);
  while (targets[0]->producer) {
    storage *group[MAX_REDUCERS] = {targets[0]}, *needed = NULL;
    int size = 1;
    for (int64_t i = 1; i < count && i < LOOKAHEAD; i++)
      if (can_share_pass(group, size, targets[i]))
        group[size++] = targets[i];
    fuse_outcome outcome = fuse_reduction(group, size, destination, &needed, error);
    if (outcome == FUSE_TOO_LARGE && size > 1)
      count = 1;
    else if (!needed)
      return outcome;
    else if (!run_targets(&needed, 1, error))
      return FUSE_FAILED;
  }
  return FUSED;
}

static bool has_pending_input(const node *n) {
  for (int64_t i = 0; i < n->input_count; i++)
    if (n->inputs[i]->storage->producer)
      return true;
  return false;
}

/* Evaluates what the product needs. FUSE_BLOCKED if `st` is, or has become, something else.
   An evaluation may finish or free the nodes of a match, so only one that needs none is kept. */
static fuse_outcome prepare_scaled_product(const storage *st, scaled_product *found,
                                           failure *error) {
  while (st->bytes && match_scaled_product(st, found)) {
    const node *n = found->product->producer;
    bool done;
    if (has_pending_input(n))
      done = run_tensors(n->inputs, n->input_count, error);
    else if (found->addend && found->addend->storage->producer)
      done = run_tensors(&found->addend, 1, error);
    else
      return FUSED;
    if (!done)
      return FUSE_FAILED;
  }
  return FUSE_BLOCKED;
}

static fuse_outcome run_scaled_product(storage *result, failure *error) {
  scaled_product found;
  fuse_outcome outcome = prepare_scaled_product(result, &found, error);
  if (outcome != FUSED)
    return outcome;
  const node *n = result->producer;
  bool done = allocate_storage(result, error) &&
              launch_scaled_product(&found, &(view){result->data, n->dtype, n->layout}, error);
  (done ? drop_producer : deallocate_storage)(result);
  return done ? FUSED : FUSE_FAILED;
}

static int keep_pending(storage **group, int count) {
  int kept = 0;
  for (int i = 0; i < count; i++)
    if (group[i]->producer)
      group[kept++] = group[i];
  return kept;
}

/* The group's nodes are elementwise, and of one shape. */
static bool run_group(storage **group, int count, failure *error) {
  while ((count = keep_pending(group, count))) {
    storage *needed = NULL;
    switch (fuse_results(group, count, &needed, error)) {
    case FUSED: return true;
    case FUSE_FAILED: return false;
    case FUSE_TOO_LARGE:
      if (count > 1)
        return run_group(group, count / 2, error) &&
               run_group(group + count / 2, count - count / 2, error);
      /* fall through */
    default:
      if (!run_targets(&needed, 1, error))
        return false;
    }
  }
  return true;
}

static int gather_group(storage *const *targets, int64_t count, storage **group) {
  int size = 0;
  for (int64_t i = 0; i < count && i < LOOKAHEAD && size < MAX_OUTPUTS; i++) {
    bool joins = is_elementwise(targets[i]) &&
                 same_dims(&targets[i]->producer->layout, &targets[0]->producer->layout);
    for (int j = 0; j < size; j++)
      joins = joins && group[j] != targets[i];
    if (joins)
      group[size++] = targets[i];
  }
  return size;
}

static bool run_targets(storage *const *targets, int64_t count, failure *error) {
  for (int64_t i = 0; i < count; i++) {
    storage *group[MAX_OUTPUTS];
    ot_queue *q = targets[i]->queue;
    fuse_outcome as_product = run_scaled_product(targets[i], error);
    bool done = true;
    if (as_product != FUSE_BLOCKED)
      done = as_product == FUSED;
    else if (is_elementwise(targets[i]))
      done = run_group(group, gather_group(targets + i, count - i, group), error);
    else if (is_reduction(targets[i]))
      done = run_reduction(targets + i, count - i, NULL, error) == FUSED;
    else if (targets[i]->producer)
      done = run_node(targets[i]->producer, error);
    if (!done || (q->may_stop && !carry_on(q, error)))
      return false;
  }
  return true;
}

static bool run_tensors(ot_tensor *const *tensors, int64_t count, failure *error) {
  bool done = true;
  for (int64_t i = 0; i < count && done;) {
    storage *pending[LOOKAHEAD];
    int size = 0;
    for (; i < count && size < LOOKAHEAD; i++)
      if (tensors[i]->storage->producer)
        pending[size++] = tensors[i]->storage;
    done = run_targets(pending, size, error);
  }
  return done;
}

/* Whether `source` is the whole of a pending result that could be written straight to a view. */
static bool can_redirect(const ot_tensor *source, const view *destination) {
  const node *n = source->storage->producer;
  return is_whole_result(source) && !n->kind->has_several_outputs && !source->storage->wanted_by &&
         same_dims(&n->layout, &destination->layout);
}

static bool inputs_overlap(const node *n, const view *destination) {
  extent written = extent_of(destination);
  for (int64_t i = 0; i < n->input_count; i++) {
    view input = view_of(n->inputs[i]);
    if (extents_overlap(extent_of(&input), written))
      return true;
  }
  return false;
}

static bool clashes_with_addend(const ot_tensor *addend, const view *destination) {
  view v = view_of(addend);
  bool is_same =
      first_element(&v) == first_element(destination) && same_dims(&v.layout, &destination->layout);
  for (int axis = 0; axis < v.layout.rank && is_same; axis++)
    is_same =
        v.layout.dims[axis] == 1 || v.layout.strides[axis] == destination->layout.strides[axis];
  return !is_same && extents_overlap(extent_of(&v), extent_of(destination));
}

/* Runs the node of a pending result straight into a view. FUSE_BLOCKED if it cannot be. */
static fuse_outcome redirect(storage *source, const view *destination, failure *error) {
  const node *n = source->producer;
  if (is_reduction(source))
    return run_reduction(&source, 1, destination, error);
  if (is_elementwise(source)) {
    scaled_product found;
    fuse_outcome outcome = prepare_scaled_product(source, &found, error);
    if (outcome != FUSED)
      return outcome;
    if (inputs_overlap(found.product->producer, destination) ||
        (found.addend && clashes_with_addend(found.addend, destination)))
      return FUSE_BLOCKED;
    return launch_scaled_product(&found, destination, error) ? FUSED : FUSE_FAILED;
  }
  if (!run_tensors(n->inputs, n->input_count, error))
    return FUSE_FAILED;
  if (inputs_overlap(n, destination))
    return FUSE_BLOCKED;
  return n->kind->run(n, destination, error) ? FUSED : FUSE_FAILED;
}

static bool run_into(ot_tensor *source, const view *destination, failure *error) {
  if (!element_count(&destination->layout))
    return true;
  if (can_redirect(source, destination)) {
    fuse_outcome outcome = redirect(source->storage, destination, error);
    if (outcome != FUSE_BLOCKED)
      return outcome == FUSED;
  }
  for (;;) {
    storage *needed = NULL;
    fuse_outcome outcome = fuse_into(source, destination, &needed, error);
    if (!needed)
      return outcome == FUSED;
    if (!run_targets(&needed, 1, error))
      return false;
  }
}

/* One of the two lists is set. With a destination it holds one tensor. */
typedef struct {
  storage *const *targets;
  ot_tensor *const *tensors;
  int64_t count;
  const view *destination;
  failure *error;
} request;

static bool run_request(void *context) {
  const request *r = context;
  return r->destination ? run_into(r->tensors[0], r->destination, r->error)
         : r->tensors   ? run_tensors(r->tensors, r->count, r->error)
                        : run_targets(r->targets, r->count, r->error);
}

bool evaluate(storage *const *targets, int64_t count, failure *error) {
  return !count || run_on_queue(targets[0]->queue, run_request,
                                &(request){targets, NULL, count, NULL, error}, error);
}

bool evaluate_tensors(ot_tensor *const *tensors, int64_t count, failure *error) {
  return !count || run_on_queue(tensors[0]->storage->queue, run_request,
                                &(request){NULL, tensors, count, NULL, error}, error);
}

bool evaluate_into(ot_tensor *source, const view *destination, failure *error) {
  return run_on_queue(source->storage->queue, run_request,
                      &(request){NULL, &source, 1, destination, error}, error);
}

bool evaluate_and_keep(ot_tensor *x, failure *error) {
  ot_queue *q = defer_callbacks(x->storage->queue);
  bool done = !x->storage->producer || evaluate(&x->storage, 1, error);
  if (done)
    forget_sources(x->storage);
  resume_callbacks(q);
  return done;
}

bool evaluate_to_read(ot_tensor *x, failure *error) {
  return evaluate_and_keep(x, error) && check_faults(x->storage, error);
}
