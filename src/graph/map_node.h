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
bool is_elementwise(const storage *st);
