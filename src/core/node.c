#include "core/node.h"
#include "core/lineage.h"
#include "plan/evaluate.h"

#include <stdlib.h>
#include <string.h>

/* Bounds the recursion of every walk over pending nodes. */
enum { MAX_DEPTH = 256 };

static void free_node(node *n) {
  for (int64_t i = 0; i < n->input_count; i++)
    release_tensor(n->inputs[i]);
  free(n);
}

void detach_output(node *n, int64_t index) {
  n->outputs[index] = NULL;
  if (!--n->pending_outputs)
    free_node(n);
}

/* Evaluates the inputs that are too deep, and gives the new node's depth; 0 on failure. */
static int depth_above(ot_scope *s, const node_request *request) {
  int depth = 0;
  for (int64_t i = 0; i < request->input_count; i++) {
    storage *input = request->inputs[i]->storage;
    if (input->depth >= MAX_DEPTH && !evaluate(&input, 1, &s->error))
      return 0;
    if (input->depth > depth)
      depth = input->depth;
  }
  return depth + 1;
}

static bool link_lineage(const node_request *request, storage *output) {
  for (int64_t i = 0; i < request->input_count; i++)
    if (!add_dependency(request->inputs[i]->storage, output))
      return false;
  return true;
}

static bool link_node(ot_scope *s, const node_request *request, ot_tensor *const *outputs,
                      int64_t count) {
  int depth = depth_above(s, request);
  if (!depth)
    return false;
  size_t pointers = (size_t)(request->input_count + count) * sizeof(void *);
  node *n = malloc(sizeof *n + pointers + request->parameter_bytes);
  if (!n)
    return fail_host_memory(&s->error);
  n->kind = request->kind;
  n->queue = s->queue;
  n->input_count = request->input_count;
  n->output_count = n->pending_outputs = count;
  n->inputs = (ot_tensor **)(n + 1);
  n->outputs = (storage **)(n->inputs + n->input_count);
  n->parameters = (void *)(n->outputs + count);
  n->dtype = outputs[0]->dtype;
  n->layout = outputs[0]->layout;
  if (request->parameter_bytes)
    memcpy(n->parameters, request->parameters, request->parameter_bytes);
  for (int64_t i = 0; i < n->input_count; i++)
    (n->inputs[i] = request->inputs[i])->references++;
  bool linked = true;
  for (int64_t i = 0; i < count; i++) {
    storage *output = n->outputs[i] = outputs[i]->storage;
    output->producer = n;
    output->output_index = i;
    output->depth = depth;
    linked = linked && link_lineage(request, output);
  }
  if (!linked) {
    for (int64_t i = 0; i < count; i++)
      make_stale(outputs[i]->storage);
    return fail_host_memory(&s->error);
  }
  for (int64_t i = 0; i < n->input_count; i++)
    mark_taken(n->inputs[i]);
  return true;
}

bool add_node(ot_scope *s, const node_request *request, ot_tensor *const *outputs, int64_t count) {
  defer_callbacks(s->queue);
  bool done = link_node(s, request, outputs, count);
  resume_callbacks(s->queue);
  return done;
}

ot_tensor *new_result(ot_scope *s, const node_request *request, ot_dtype dtype,
                      const layout *shape) {
  ot_tensor *result = new_tensor(s, dtype, shape);
  return result && add_node(s, request, &result, 1) ? result : NULL;
}

bool is_whole_result(const ot_tensor *x) {
  const node *n = x->storage->producer;
  return n && same_dims(&n->layout, &x->layout) && is_dense(&x->layout);
}
