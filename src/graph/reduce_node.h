/* Nodes that reduce, scan or normalise their one input. The scheduler fuses that input into them.
 */
#pragma once

#include "graph/node.h"
#include "kernels/reduce/work.h"

extern const node_kind reduce_kind;

/* Whether `st` is pending on such a node. */
bool is_reduction(const storage *st);
static inline const reduce_op *reduce_op_of(const storage *st) { return st->producer->parameters; }
/* The elements in each of its lines. */
int64_t line_length(const storage *st);
/* Whether the pending result `st` can be found in one pass with the `count` results of a group,
   whose inputs have the dims of its own. */
bool can_share_pass(storage *const *group, int count, const storage *st);
/* The formula has an IN_TILE output for each result: its node's input. The first goes to
   `destination` by `op`, and the others to their own memory. */
bool launch_reduce_nodes(storage *const *results, const reduce_op *op, formula *f,
                         const view *destination, failure *error);
