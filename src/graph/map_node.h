/* Elementwise nodes. Their inputs broadcast to the node's shape. */
#pragma once

#include "base/element.h"
#include "graph/node.h"
#include "kernels/fused/op_table.h"

typedef struct {
  operation op;
  element constant;
} map_parameters;

extern const node_kind map_kind;

/* Whether `st` is pending on such a node. */
static inline bool is_elementwise(const storage *st) {
  return st->producer && st->producer->kind == &map_kind;
}

static inline bool is_pending_on(const storage *st, operation op) {
  return is_elementwise(st) && ((const map_parameters *)st->producer->parameters)->op == op;
}
