#include "ops/map/map_node.h"
#include "core/checks.h"

#include <omptensor/move.h>

static const node_kind map_kind = {0};

bool is_elementwise(const storage *st) { return st->producer && st->producer->kind == &map_kind; }

ot_tensor *new_map_result(ot_scope *s, const map_parameters *parameters, ot_tensor *const *inputs,
                          int input_count, ot_dtype dtype, const layout *shape) {
  node_request request = {&map_kind, inputs, input_count, parameters, sizeof *parameters};
  return new_result(s, &request, dtype, shape);
}

ot_tensor *new_cast(ot_scope *s, ot_tensor *x, ot_dtype dtype) {
  return x ? new_map_result(s, &(map_parameters){.op = OP_CAST}, &x, 1, dtype, &x->layout) : NULL;
}

ot_tensor *ot_copy(ot_scope *s, ot_tensor *x) {
  return begin_call_on(s, __func__, x) ? new_cast(s, x, x->dtype) : NULL;
}
