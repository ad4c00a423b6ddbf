/* Makes the nodes of reductions, scans and softmax. */
#pragma once

#include "graph/reduce_node.h"

/* A reducer of `dtype`'s elements, with no step to finalize. `inverts` asks for the smallest. */
reducer make_reducer(reducer_kind kind, input_kind input, ot_dtype dtype, bool inverts);
ot_tensor *new_reduction(ot_scope *s, const reduce_op *op, ot_tensor *x, const layout *shape);
