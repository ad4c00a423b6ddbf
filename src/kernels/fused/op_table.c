#include "kernels/fused/op_table.h"

const operation_info operations[OPERATION_COUNT] = {
#define DESCRIBE(op, name, operands, result, dtypes, ...) {#name, operands, result, dtypes},
    EACH_OPERATION(DESCRIBE)
#undef DESCRIBE
};

static int integer_cost(operation op, ot_dtype t) {
  int words = dtype_size(t) == 8 ? 2 : 1;
  switch (op) {
  case OP_FLOOR_DIVIDE:
  case OP_REMAINDER:
  case OP_TRUNCATE_DIVIDE:
  case OP_FMOD: return words == 2 ? 120 : dtype_size(t) == 4 ? 30 : 15;
  case OP_POW: return 20 * words;
  case OP_MULTIPLY_HIGH: return 8;
  default: return words;
  }
}

int op_cost(operation op, ot_dtype t) {
  static const struct {
    int f32, f64, c128;
  } costs[OPERATION_COUNT] = {
#define COSTS(op, name, operands, result, dtypes, f32, f64, c128, call) {f32, f64, c128},
      EACH_OPERATION(COSTS)
#undef COSTS
  };
  if (op > OP_CAST && !is_floating(t))
    return integer_cost(op, t);
  return is_complex(t) ? costs[op].c128 : t == OT_F64 ? costs[op].f64 : costs[op].f32;
}
