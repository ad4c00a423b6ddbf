/* Adds an op to the graph. Inputs that have waited too long are evaluated first. */
#pragma once

#include "graph/node.h"

/* As link_node. */
bool add_node(ot_scope *s, const node_request *request, ot_tensor *const *outputs, int64_t count);
/* The same for one new output with the dims of `shape`. */
ot_tensor *new_result(ot_scope *s, const node_request *request, ot_dtype dtype,
                      const layout *shape);
