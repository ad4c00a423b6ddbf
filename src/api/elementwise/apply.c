#include "api/elementwise/apply.h"
#include "api/checks.h"
#include "api/create/scalar.h"

#include <stdio.h>

ot_tensor *new_map_result(ot_scope *s, const map_parameters *parameters, ot_tensor *const *inputs,
                          int input_count, ot_dtype dtype, const layout *shape) {
  node_request request = {&map_kind, inputs, input_count, parameters, sizeof *parameters};
  return new_result(s, &request, dtype, shape);
}

ot_tensor *new_cast(ot_scope *s, ot_tensor *x, ot_dtype dtype) {
  return x ? new_map_result(s, &(map_parameters){.op = OP_CAST}, &x, 1, dtype, &x->layout) : NULL;
}

ot_tensor *as_dense(ot_scope *s, ot_tensor *x) {
  return !x || is_dense(&x->layout) ? x : new_cast(s, x, x->dtype);
}

ot_tensor *as_dtype(ot_scope *s, ot_tensor *x, ot_dtype dtype) {
  return !x || x->dtype == dtype ? x : new_cast(s, x, dtype);
}

ot_tensor *new_positions(ot_scope *s, const layout *shape) {
  return new_map_result(s, &(map_parameters){.op = OP_POSITION}, NULL, 0, OT_I64, shape);
}

static bool refuse_dtype(ot_scope *s, const char *name, ot_dtype dtype, uint32_t dtypes) {
  char list[128] = "";
  size_t used = 0;
  for (ot_dtype t = OT_BOOL; is_dtype(t); t++)
    if (has_dtype(dtypes, t))
      used += (size_t)snprintf(list + used, sizeof list - used, " %s", dtype_name(t));
  return refuse(s, "%s is %s, but must be one of%s; use ot_cast", name, dtype_name(dtype), list);
}

bool unify_operands(ot_scope *s, ot_tensor **operands, const char *const *names, int count,
                    uint32_t dtypes) {
  int leader = 0;
  for (int i = count; i--;) {
    if (!check_operand(s, operands[i], names[i]))
      return false;
    leader = operands[i]->adaptable ? leader : i;
  }
  ot_dtype dtype = shared_dtype(operands, count);
  for (int i = 0; i < count; i++) {
    if (!(operands[i] = adapt_scalar(s, operands[i], dtype)))
      return false;
    if (operands[i]->dtype != dtype)
      return refuse(s, "%s is %s and %s is %s; use ot_cast", names[leader], dtype_name(dtype),
                    names[i], dtype_name(operands[i]->dtype));
  }
  return has_dtype(dtypes, dtype) || refuse_dtype(s, names[leader], dtype, dtypes);
}

bool begin_unary(ot_scope *s, const char *function, ot_tensor *x, uint32_t dtypes) {
  return begin_call(s, function) && unify_operands(s, &x, (const char *const[]){"x"}, 1, dtypes);
}

ot_tensor *apply(ot_scope *s, operation op, ot_tensor *const *operands) {
  const operation_info *info = &operations[op];
  layout shape = {0};
  for (int i = 0; i < info->operands; i++)
    if (!operands[i] || !broadcast_with(s, &shape, &operands[i]->layout))
      return NULL;
  return new_map_result(s, &(map_parameters){.op = op}, operands, info->operands,
                        result_dtype(info->result, operands[0]->dtype), &shape);
}
