/* What one fused launch computes: values over a common shape, each after its operands. */
#pragma once

#include "core/element.h"
#include "core/layout.h"
#include "ops/map/operations.h"

enum { MAX_VALUES = 128, MAX_INPUTS = 28, MAX_OUTPUTS = 4 };

/* Takes an index of the expression's shape to an element's position. */
typedef struct {
  int64_t offset;
  int64_t strides[OT_MAX_RANK];
} index_map;

typedef struct {
  operation op;
  ot_dtype dtype;
  int operands[3];
  element constant; /* for random bits, the seed and the offset */
  char *base;       /* of an input */
  index_map map;    /* if the operation is_placed */
} value;

typedef struct {
  layout shape;
  int value_count, output_count;
  value values[MAX_VALUES];
  struct {
    int value;
    view destination;
  } outputs[MAX_OUTPUTS];
} expression;

static inline view input_view(const expression *e, const value *input) {
  view v = {input->base, input->dtype, e->shape};
  v.layout.offset = input->map.offset;
  for (int axis = 0; axis < e->shape.rank; axis++)
    v.layout.strides[axis] = input->map.strides[axis];
  return v;
}
