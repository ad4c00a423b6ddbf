#include "api/reduce/reducer.h"
#include "api/reduce/reduce.h"
#include "schedule/add_node.h"

static ot_dtype signed_of_size(uint32_t size) {
  return size == 16 ? OT_C128 : OT_I8 + __builtin_ctz(size);
}

reducer make_reducer(reducer_kind kind, input_kind input, ot_dtype dtype, bool inverts) {
  ot_dtype wide = accumulator_dtype(kind, input, dtype);
  reducer r = {
      .kind = kind, .input = input, .accumulator_dtype = wide, .reads = dtype, .gives = dtype};
  if (input == NONZERO) {
    uint64_t signs = is_floating(dtype) ? sign_bit(part_dtype(dtype)) : 0;
    r.mask = ~(dtype == OT_C64 ? signs | signs << 32 : signs);
    r.reads = signed_of_size(dtype_size(dtype));
    r.gives = OT_I64;
  } else if (input == KEYED && is_floating(dtype)) {
    r.mask = inverts ? sign_bit(wide) : 0;
  } else if (input == KEYED) {
    bool is_biased = dtype == OT_U32 || dtype == OT_U64;
    r.mask = (inverts ? UINT64_MAX : 0) ^ (is_biased ? sign_bit(dtype) : 0);
    r.reads = is_biased ? wide : dtype;
  } else if (input == SQUARED) {
    r.gives = part_dtype(dtype);
  } else if (!is_floating(dtype)) {
    r.reads = dtype == OT_U64 ? OT_I64 : dtype;
    r.gives = total_dtype(dtype);
  }
  if (kind == ARGMAX)
    r.gives = OT_I64;
  return r;
}

ot_tensor *new_reduction(ot_scope *s, const reduce_op *op, ot_tensor *x, const layout *shape) {
  return new_result(s, &(node_request){&reduce_kind, &x, 1, op, sizeof *op}, op->reducer.gives,
                    shape);
}
