#include "graph/node.h"
#include "graph/lineage.h"

#include <stdlib.h>
#include <string.h>

static void free_node(node *n) {
  for (use *u = n->uses; u < n->uses + n->input_count; u++)
    if ((*u->link = u->next))
      u->next->link = u->link;
  for (int64_t i = 0; i < n->input_count; i++) {
    note_if_pinned(n->inputs[i]->storage);
    release_tensor(n->inputs[i]);
  }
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

static void sign_result(const node *n, storage *st) {
  uint32_t hash = 0;
  for (const char *letter = st->made_by; letter && *letter; letter++)
    hash = hash * 31 + (uint8_t)*letter;
  st->notes.op_code = hash;
  for (int64_t i = 0; i < n->input_count; i++)
    hash = (uint32_t)mix_hash(hash, n->inputs[i]->storage->notes.op_code);
  st->notes.signature = (uint32_t)mix_hash(hash, st->bytes);
}

static void link_input(node *n, int64_t i, ot_tensor *x) {
  (n->inputs[i] = x)->references++;
  use *u = &n->uses[i];
  *u = (use){n, x->storage->uses, &x->storage->uses};
  if (u->next)
    u->next->link = &u->next;
  x->storage->uses = u;
}

bool link_node(ot_scope *s, const node_request *request, ot_tensor *const *outputs, int64_t count) {
  int depth = 0;
  for (int64_t i = 0; i < request->input_count; i++)
    if (request->inputs[i]->storage->depth > depth)
      depth = request->inputs[i]->storage->depth;
  size_t pointers = (size_t)(request->input_count + count) * sizeof(void *) +
                    (size_t)request->input_count * sizeof(use);
  node *n = malloc(sizeof *n + pointers + request->parameter_bytes);
  if (!n)
    return fail_host_memory(&s->error);
  n->kind = request->kind;
  n->queue = s->queue;
  n->input_count = request->input_count;
  n->output_count = n->pending_outputs = count;
  n->inputs = (ot_tensor **)(n + 1);
  n->outputs = (storage **)(n->inputs + n->input_count);
  n->uses = (use *)(n->outputs + count);
  n->parameters = (void *)(n->uses + n->input_count);
  n->parameter_bytes = request->parameter_bytes;
  n->dtype = outputs[0]->dtype;
  n->layout = outputs[0]->layout;
  if (request->parameter_bytes)
    memcpy(n->parameters, request->parameters, request->parameter_bytes);
  for (int64_t i = 0; i < n->input_count; i++)
    link_input(n, i, request->inputs[i]);
  bool linked = true;
  for (int64_t i = 0; i < count; i++) {
    storage *output = n->outputs[i] = outputs[i]->storage;
    output->producer = n;
    output->output_index = i;
    output->depth = depth + 1;
    if (!n->kind->has_several_outputs)
      sign_result(n, output);
    linked = linked && link_lineage(request, output);
  }
  if (!linked) {
    for (int64_t i = 0; i < count; i++)
      make_stale(outputs[i]->storage, s->error.context);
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
