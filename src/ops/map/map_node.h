/* Elementwise nodes. Their inputs broadcast to the node's shape. */
#pragma once

#include "core/element.h"
#include "core/node.h"
#include "kernels/fused/op_table.h"

typedef struct {
  operation op;
  element constant;
} map_parameters;

ot_tensor *new_map_result(ot_scope *s, const map_parameters *parameters, ot_tensor *const *inputs,
                          int input_count, ot_dtype dtype, const layout *shape);
/* Takes NULL, from an earlier failure. */
ot_tensor *new_cast(ot_scope *s, ot_tensor *x, ot_dtype dtype);
/* Whether `st` is pending on such a node. */
bool is_elementwise(const storage *st);
