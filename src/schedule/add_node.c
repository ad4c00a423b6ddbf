#include "schedule/add_node.h"
#include "base/divisor.h"
#include "schedule/evaluate.h"
#include "schedule/pins.h"

/* Bounds the recursion of every walk over pending nodes. */
enum { MAX_DEPTH = 256 };

/* A depth is noted when its node is made, and some of what lay beneath may have run since. */
static int refresh_depth(storage *st, uint64_t stamp) {
  if (!st->producer || st->visit == stamp)
    return st->depth;
  st->visit = stamp;
  int64_t deepest = 0;
  for (int64_t i = 0; i < st->producer->input_count; i++)
    deepest = max_i64(deepest, refresh_depth(st->producer->inputs[i]->storage, stamp));
  return st->depth = (int)deepest + 1;
}

static bool is_deep(storage *st) {
  return refresh_depth(st, ++st->queue->visit) >= MAX_DEPTH * 3 / 4;
}

/* Only the older half runs, where that is enough. `st` may be in the middle of a loop's turn, and
   each such place would need kernels of its own. */
static bool make_shallow(storage *st, failure *error) {
  static const char why[] = "the graph had grown deep";
  return evaluate_to_depth(st, st->depth / 2, why, error) &&
         (!is_deep(st) || evaluate(&st, 1, why, error));
}

static bool evaluate_deep_inputs(const node_request *request, failure *error) {
  for (int64_t i = 0; i < request->input_count; i++) {
    storage *input = request->inputs[i]->storage;
    if (input->depth >= MAX_DEPTH && is_deep(input) && !make_shallow(input, error))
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
