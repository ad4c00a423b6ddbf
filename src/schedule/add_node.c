#include "schedule/add_node.h"
#include "schedule/evaluate.h"
#include "schedule/pins.h"

/* Bounds the recursion of every walk over pending nodes. */
enum { MAX_DEPTH = 256 };

static bool evaluate_deep_inputs(const node_request *request, failure *error) {
  for (int64_t i = 0; i < request->input_count; i++) {
    storage *input = request->inputs[i]->storage;
    if (input->depth >= MAX_DEPTH && !evaluate(&input, 1, "the graph had grown deep", error))
      return false;
  }
  return true;
}

bool add_node(ot_scope *s, const node_request *request, ot_tensor *const *outputs, int64_t count) {
  defer_callbacks(s->queue);
  relieve_pins(s->queue);
  bool done = evaluate_deep_inputs(request, &s->error) && link_node(s, request, outputs, count);
  resume_callbacks(s->queue);
  return done;
}

ot_tensor *new_result(ot_scope *s, const node_request *request, ot_dtype dtype,
                      const layout *shape) {
  ot_tensor *result = new_tensor(s, dtype, shape);
  return result && add_node(s, request, &result, 1) ? result : NULL;
}
