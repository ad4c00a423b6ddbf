/* What one fused launch computes: values over a common shape, each after its operands. */
#pragma once

#include "base/buffer.h"
#include "base/element.h"
#include "base/layout.h"
#include "kernels/fused/op_table.h"

/* A larger expression is cut, whichever form would run it. The cost, a sum of op_cost, bounds the
   time to compile. */
enum {
  MAX_VALUES = 1024,
  MAX_INPUTS = 128,
  MAX_CONSTANTS = 256,
  MAX_OUTPUTS = 32,
  MAX_COST = 16000
};

/* Takes an index of the expression's shape to an element's position. */
typedef struct {
  int64_t offset;
  int64_t strides[OT_MAX_RANK];
} index_map;

/* A leaf's first operand is its place among the inputs or the constants. */
typedef struct {
  uint8_t op, dtype;
  uint16_t operands[3];
} value;

/* A leaf that is_placed: memory, positions or random bits. */
typedef struct {
  operation op;
  ot_dtype dtype;
  char *base;
  uint64_t seed, first_position; /* of random bits */
  index_map map;
} expression_input;

typedef struct {
  element bits;
  ot_dtype dtype;
} expression_constant;

typedef struct {
  int value;
  view destination;
} expression_output;

typedef struct {
  layout shape;
  int value_count, input_count, constant_count, output_count;
  value values[MAX_VALUES];
  expression_input inputs[MAX_INPUTS];
  expression_constant constants[MAX_CONSTANTS];
  expression_output outputs[MAX_OUTPUTS];
} expression;

view input_view(const expression *e, const expression_input *input);
/* The tensor that the expression only copies, or NULL. */
const expression_input *copied_input(const expression *e);
/* For the trace. */
void describe_expression(const expression *e, buffer *text);
