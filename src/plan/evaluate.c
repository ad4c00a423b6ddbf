#include "plan/evaluate.h"
#include "core/lineage.h"
#include "ops/reduce/line_node.h"
#include "plan/fuse.h"

static bool run_node(node *n, failure *error) {
  if (!evaluate_tensors(n->inputs, n->input_count, error))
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

static fuse_outcome run_lines(storage *result, const view *destination, failure *error) {
  if (!result->bytes) {
    drop_producer(result);
    return FUSED;
  }
  for (;;) {
    storage *needed = NULL;
    fuse_outcome outcome = fuse_lines(result, destination, &needed, error);
    if (!needed)
      return outcome;
    if (!evaluate(&needed, 1, error))
      return FUSE_FAILED;
  }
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
      if (!evaluate(&needed, 1, error))
        return false;
    }
  }
  return true;
}

/* How far ahead to look for results that can share a launch. */
enum { GROUP_WINDOW = 32 };

static int gather_group(storage *const *targets, int64_t count, storage **group) {
  int size = 0;
  for (int64_t i = 0; i < count && i < GROUP_WINDOW && size < MAX_OUTPUTS; i++) {
    bool joins = is_elementwise(targets[i]) &&
                 same_dims(&targets[i]->producer->layout, &targets[0]->producer->layout);
    for (int j = 0; j < size; j++)
      joins = joins && group[j] != targets[i];
    if (joins)
      group[size++] = targets[i];
  }
  return size;
}

bool evaluate(storage *const *targets, int64_t count, failure *error) {
  for (int64_t i = 0; i < count; i++) {
    storage *group[MAX_OUTPUTS];
    bool done = true;
    if (is_elementwise(targets[i]))
      done = run_group(group, gather_group(targets + i, count - i, group), error);
    else if (is_along_lines(targets[i]))
      done = run_lines(targets[i], NULL, error) == FUSED;
    else if (targets[i]->producer)
      done = run_node(targets[i]->producer, error);
    if (!done)
      return false;
  }
  return true;
}

bool evaluate_tensors(ot_tensor *const *tensors, int64_t count, failure *error) {
  for (int64_t i = 0; i < count;) {
    storage *pending[GROUP_WINDOW];
    int size = 0;
    for (; i < count && size < GROUP_WINDOW; i++)
      if (tensors[i]->storage->producer)
        pending[size++] = tensors[i]->storage;
    if (!evaluate(pending, size, error))
      return false;
  }
  return true;
}

bool evaluate_and_keep(ot_tensor *x, failure *error) {
  if (!evaluate(&x->storage, 1, error))
    return false;
  forget_sources(x->storage);
  return true;
}

/* Whether `source` is the whole of a pending result that could be written straight to a view. */
static bool can_redirect(const ot_tensor *source, const view *destination) {
  const node *n = source->storage->producer;
  return n && !is_elementwise(source->storage) && !n->kind->has_several_outputs &&
         !source->storage->wanted_by && same_dims(&n->layout, &source->layout) &&
         is_dense(&source->layout) && same_dims(&n->layout, &destination->layout);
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

bool evaluate_into(ot_tensor *source, const view *destination, failure *error) {
  if (!element_count(&destination->layout))
    return true;
  if (can_redirect(source, destination) && is_along_lines(source->storage)) {
    fuse_outcome outcome = run_lines(source->storage, destination, error);
    if (outcome != FUSE_BLOCKED)
      return outcome == FUSED;
  } else if (can_redirect(source, destination)) {
    const node *n = source->storage->producer;
    if (!evaluate_tensors(n->inputs, n->input_count, error))
      return false;
    if (!inputs_overlap(n, destination))
      return n->kind->run(n, destination, error);
  }
  for (;;) {
    storage *needed = NULL;
    fuse_outcome outcome = fuse_into(source, destination, &needed, error);
    if (!needed)
      return outcome == FUSED;
    if (!evaluate(&needed, 1, error))
      return false;
  }
}
