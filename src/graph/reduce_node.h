/* Nodes that reduce, scan or normalise their one input. The planner fuses that input into them. */
#pragma once

#include "graph/node.h"
#include "kernels/reduce/work.h"

extern const node_kind reduce_kind;

/* Whether `st` is pending on such a node. */
bool is_reduction(const storage *st);
/* Whether the pending result `st` can be found in one pass with the `count` results of a group. */
bool can_share_pass(storage *const *group, int count, const storage *st);
/* The formula has an output for each result: its node's input. The first goes to `destination`, and
   the others to their own memory. */
bool launch_reduce_nodes(storage *const *results, formula *f, const view *destination,
                         failure *error);
