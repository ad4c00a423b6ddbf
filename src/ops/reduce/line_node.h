/* Nodes that reduce, scan or normalise their one input. The planner fuses that input into them. */
#pragma once

#include "core/node.h"
#include "ops/lines/line_work.h"

/* A reducer of `dtype`'s elements, with no step to finalize. `inverts` asks for the smallest. */
reducer make_reducer(reducer_kind kind, input_kind input, ot_dtype dtype, bool inverts);
ot_tensor *new_line_result(ot_scope *s, const line_op *op, ot_tensor *x, const layout *shape);
/* Whether `st` is pending on such a node. */
bool is_along_lines(const storage *st);
/* `e` and `p` compute the node's input. */
bool launch_line_node(const node *n, expression *e, const program *p, const view *destination,
                      failure *error);
