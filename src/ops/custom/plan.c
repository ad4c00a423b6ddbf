#include "ops/custom/plan.h"
#include "ops/create/scalar.h"

_Static_assert((int)OT_CUSTOM_TENSORS == (int)GROUP_TENSORS, "the strides are copied whole");
_Static_assert(sizeof(ot_custom_plan) % OT_CUSTOM_RUN_BYTES == 0, "parameters follow the plan");

enum { MAX_EXTRA_BYTES = 1 << 24 };

bool begin_custom(ot_scope *s, const char *function, const ot_custom_op *op, int64_t inputs) {
  bool is_known = op && op->version == OT_CUSTOM_VERSION && op->name && op->launch;
  if (!begin_call(s, is_known ? op->name : function))
    return false;
  if (!is_known)
    return refuse(s, "the op was not made by device/custom.h of version %s or earlier", OT_VERSION);
  if (inputs < 0 || inputs >= OT_CUSTOM_TENSORS)
    return refuse(s, "it has %lld inputs", (long long)inputs);
  if (op->extra_bytes < 0 || op->extra_bytes > MAX_EXTRA_BYTES)
    return refuse(s, "its parameters or its state have %lld bytes, but the limit is %d",
                  (long long)op->extra_bytes, MAX_EXTRA_BYTES);
  for (int i = 0; i <= inputs; i++)
    if (!check_dtype(s, op->dtypes[i]))
      return false;
  return true;
}

ot_tensor *custom_operand(ot_scope *s, const ot_custom_op *op, ot_tensor *x, int input) {
  ot_dtype dtype = op->dtypes[1 + input];
  if (!(x = adapt_scalar(s, x, dtype)) || x->dtype == dtype)
    return x;
  refuse(s, "operand %d is %s, but the function takes %s; use ot_cast", input,
         ot_dtype_name(x->dtype), ot_dtype_name(dtype));
  return NULL;
}

void describe_axes(const index_group *g, int64_t length, ot_custom_axes *axes) {
  axes->rank = g->rank;
  axes->count = 1;
  for (int i = 0; i < g->rank; i++) {
    int64_t unit = i ? 1 : length, size = ceil_div((int64_t)g->axes[i].size.value, unit);
    wide_divisor d = make_wide_divisor((uint64_t)size);
    axes->axes[i] = (ot_custom_axis){d.value, d.multiplier, d.shift, {0}};
    for (int t = 0; t < GROUP_TENSORS; t++)
      axes->axes[i].strides[t] = (int64_t)((uint64_t)g->axes[i].strides[t] * (uint64_t)unit);
    axes->count *= size;
  }
}

bool has_whole_runs(const index_group *g, int tensor, uint64_t address, uint32_t size,
                    uint64_t bytes) {
  return g->axes[0].strides[tensor] == size && (address | stride_bits(g, tensor, 1)) % bytes == 0;
}
