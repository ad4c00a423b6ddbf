#include "graph/node.h"
#include "graph/lineage.h"

#include <stdlib.h>
#include <string.h>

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

static bool link_lineage(const node_request *request, storage *output) {
  for (int64_t i = 0; i < request->input_count; i++)
    if (!add_dependency(request->inputs[i]->storage, output))
      return false;
  return true;
}

bool link_node(ot_scope *s, const node_request *request, ot_tensor *const *outputs, int64_t count) {
  int depth = 0;
  for (int64_t i = 0; i < request->input_count; i++)
    if (request->inputs[i]->storage->depth > depth)
      depth = request->inputs[i]->storage->depth;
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
    output->depth = depth + 1;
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

bool is_whole_result(const ot_tensor *x) {
  const node *n = x->storage->producer;
  return n && same_dims(&n->layout, &x->layout) && is_dense(&x->layout);
}
