/* Makes one launch of a graph of elementwise nodes. These never evaluate anything else: they name
   what is in the way, and the caller tries again. So a queue needs only one builder. */
#pragma once

#include "graph/map_node.h"
#include "kernels/fused/expression.h"

typedef enum {
  FUSED,
  FUSE_FAILED,
  FUSE_BLOCKED,  /* `needed` cannot be fused, and must be evaluated first */
  FUSE_TOO_LARGE /* for one result, `needed` is the place to cut */
} fuse_outcome;

/* Evaluates up to MAX_OUTPUTS pending elementwise results of one shape. */
fuse_outcome fuse_results(storage *const *results, int count, storage **needed, failure *error);
/* See evaluate_into. */
fuse_outcome fuse_into(ot_tensor *source, const view *destination, storage **needed,
                       failure *error);
/* Runs a pending reduction or scan that is not empty, or several that can_share_pass, with their
   inputs inside. It evaluates them, or else writes the only one to `destination`. If that overlaps
   an input it is blocked, and needs nothing. */
fuse_outcome fuse_reduction(storage *const *results, int count, const view *destination,
                            storage **needed, failure *error);
