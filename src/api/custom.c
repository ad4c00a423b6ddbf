/* The calls that the macros of device/custom.h make. */
#include "api/checks.h"
#include "api/create/scalar.h"
#include "kernels/custom/launch.h"
#include "schedule/add_node.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EXTRA_BYTES = 1 << 24 };

static bool begin_custom(ot_scope *s, const char *function, const ot_custom_op *op,
                         int64_t inputs) {
  bool is_known = op && op->name && op->launch;
  if (!begin_call(s, is_known ? op->name : function))
    return false;
  if (!is_known)
    return refuse(s, "the op was not made by device/custom.h");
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

static ot_tensor *custom_operand(ot_scope *s, const ot_custom_op *op, ot_tensor *x, int input) {
  ot_dtype dtype = op->dtypes[1 + input];
  if (!(x = adapt_scalar(s, x, dtype)) || x->dtype == dtype)
    return x;
  refuse(s, "operand %d is %s, but the function takes %s; use ot_cast", input, dtype_name(x->dtype),
         dtype_name(dtype));
  return NULL;
}

static bool run_map(const node *n, const view *destination, failure *error) {
  view tensors[OT_CUSTOM_TENSORS] = {*destination};
  for (int i = 0; i < n->input_count; i++) {
    tensors[1 + i] = view_of(n->inputs[i]);
    broadcast_layout(&n->inputs[i]->layout, &n->layout, &tensors[1 + i].layout);
  }
  return launch_custom_map(&n->queue->stream, n->parameters, tensors, error);
}

ot_tensor *ot_custom_map(ot_scope *s, const ot_custom_op *op, ot_tensor *const *tensors,
                         int64_t count) {
  static const node_kind kind = {.run = run_map};
  if (!begin_custom(s, __func__, op, count) || !check_operands(s, tensors, count))
    return NULL;
  if (count != op->operands) {
    refuse(s, "it takes %d tensors, not %lld", op->operands, (long long)count);
    return NULL;
  }
  ot_tensor *inputs[OT_CUSTOM_TENSORS];
  layout shape = {0};
  for (int i = 0; i < count; i++)
    if (!(inputs[i] = custom_operand(s, op, tensors[i], i)) ||
        !broadcast_with(s, &shape, &inputs[i]->layout))
      return NULL;
  return new_result(s, &(node_request){&kind, inputs, count, op, sizeof *op}, op->dtypes[0],
                    &shape);
}

/* The node's parameters are the op, and then the user's. */
static bool run_generator(const node *n, const view *destination, failure *error) {
  const ot_custom_op *op = n->parameters;
  return launch_custom_generator(&n->queue->stream, op, op + 1, destination, error);
}

ot_tensor *ot_custom_generate(ot_scope *s, const ot_custom_op *op, const int64_t *dims,
                              int64_t rank, const void *parameters) {
  static const node_kind kind = {.run = run_generator};
  layout shape;
  if (!begin_custom(s, __func__, op, 0) || !read_shape(s, dims, rank, &shape))
    return NULL;
  if (rank != op->operands) {
    refuse(s, "shape %s was asked for, but the function takes %d indices", format_dims(&shape).text,
           op->operands);
    return NULL;
  }
  size_t bytes = sizeof *op + (size_t)op->extra_bytes;
  ot_custom_op *copy = calloc(1, bytes);
  if (!copy) {
    fail_host_memory(&s->error);
    return NULL;
  }
  *copy = *op;
  if (parameters)
    memcpy(copy + 1, parameters, (size_t)op->extra_bytes);
  ot_tensor *result =
      new_result(s, &(node_request){&kind, NULL, 0, copy, bytes}, op->dtypes[0], &shape);
  free(copy);
  return result;
}

static bool run_reduction(const node *n, const view *destination, failure *error) {
  view x = view_of(n->inputs[0]);
  return launch_custom_reduction(&n->queue->stream, n->parameters, &x, destination, error);
}

ot_tensor *ot_custom_reduce(ot_scope *s, const ot_custom_op *op, ot_tensor *x, const int64_t *axes,
                            int64_t count, uint32_t flags) {
  static const node_kind kind = {.run = run_reduction};
  custom_reduction p = {.keeps_dims = flags & OT_KEEP_DIMS};
  if (!begin_custom(s, __func__, op, 1) || !check_operand(s, x, "x") ||
      !check_flags(s, flags, OT_KEEP_DIMS) || !read_axes(s, axes, count, x->layout.rank, &p.axes) ||
      !(x = custom_operand(s, op, x, 0)))
    return NULL;
  p.op = *op;
  layout shape = reduced_layout(&x->layout, p.axes, p.keeps_dims);
  return check_shape(s, &shape)
             ? as_snapshot(new_result(s, &(node_request){&kind, &x, 1, &p, sizeof p}, op->dtypes[0],
                                      &shape))
             : NULL;
}
