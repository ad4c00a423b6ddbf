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
  MAX_OUTPUTS = 48,
  MAX_COST = 16000
};

/* A formula repeats its work for each element of an axis of up to this size. */
enum { MAX_UNROLLED = 8 };

/* Takes an index of the expression's shape to an element's position. */
typedef struct {
  int64_t offset;
  int64_t strides[OT_MAX_RANK];
} index_map;

/* After its operands, a leaf has its place among the inputs or the constants. */
typedef struct {
  uint8_t op, dtype;
  uint16_t operands[3];
} value;

/* A leaf that is_placed: memory, positions or random bits. */
typedef struct {
  operation op; /* OP_INPUT, OP_POSITION or OP_RANDOM_BITS */
  ot_dtype dtype;
  char *base;
  uint64_t seed, first_position; /* of random bits */
  index_map map;
  int64_t index_step; /* divides every offset that its leaves add; 0 if they add none */
} expression_input;

typedef struct {
  element bits;
  ot_dtype dtype;
} expression_constant;

typedef enum {
  STORED,
  IN_TILE,        /* for a shell that goes on to reduce or scan it; these come first */
  STORED_PER_ROW, /* it is the same all along a row */
  REPORTED        /* a u64 that is stored, at one address, only where it is not 0 */
} output_kind;

typedef struct {
  int value;
  view destination;
  output_kind kind;
} expression_output;

typedef struct {
  layout shape;
  uint32_t row_axes; /* a bit for each axis that the row ops go along */
  bool is_in_place;  /* an output is also an input, so all loads come before any store */
  int value_count, input_count, constant_count, output_count;
  value values[MAX_VALUES];
  expression_input inputs[MAX_INPUTS];
  expression_constant constants[MAX_CONSTANTS];
  expression_output outputs[MAX_OUTPUTS];
} expression;

static inline int place_of_leaf(const value *v) { return v->operands[operations[v->op].operands]; }

int count_tile_outputs(const expression *e);
/* Gives an IN_TILE output the row-major order of the shape, from a byte of the tile on. */
void place_in_tile_at(expression *e, int output, uint32_t byte);
/* How many different elements a map reaches, unless it overlaps itself. */
int64_t own_elements(const layout *shape, const int64_t *strides);
/* The axes that are longer than 1, innermost first in the largest inputs. Returns their number. */
int order_in_memory(const expression *e, int *axes);
view input_view(const expression *e, const expression_input *input);
/* The tensor that the expression only copies, or NULL. */
const expression_input *copied_input(const expression *e);
/* For the trace. */
void describe_expression(const expression *e, buffer *text);
