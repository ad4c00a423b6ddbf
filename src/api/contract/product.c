#include "api/contract/product.h"
#include "api/checks.h"
#include "api/elementwise/apply.h"
#include "kernels/gemm/blas.h"

static int kind_of(ot_dtype t) { return is_floating(t) + is_complex(t) - (t == OT_BOOL); }

bool begin_contraction(ot_scope *s, ot_dtype dtype, const ot_contract_options *options,
                       contraction *c) {
  ot_contract_options given;
  if (!read_options(s, options, &given, sizeof given))
    return false;
  ot_dtype result = given.dtype ? given.dtype : dtype;
  if (!check_dtype(s, result))
    return false;
  if (kind_of(result) != kind_of(dtype))
    return refuse(s, "%s operands cannot give %s, which is of another kind; use ot_cast",
                  dtype_name(dtype), dtype_name(result));
  *c = (contraction){s, dtype, result, result, given.allow_tf32 != 0, {0}};
  if (dtype_size(dtype) > dtype_size(result))
    c->step_dtype = dtype;
  if (is_half(c->step_dtype))
    c->step_dtype = OT_F32;
  return true;
}

static int position_of(const label_list *labels, int label) {
  int at = labels->count - 1;
  while (at >= 0 && labels->items[at] != label)
    at--;
  return at;
}

static int64_t stride_along(const ot_tensor *x, const label_list *labels, int label) {
  int axis = position_of(labels, label);
  return axis < 0 || x->layout.dims[axis] <= 1 ? 0 : x->layout.strides[axis] * dtype_size(x->dtype);
}

/* The kernels widen halves and integers as they read, and BLAS has no halves. */
static ot_dtype dtype_to_read(const contraction *c, ot_dtype a, ot_dtype b, ot_dtype result) {
  bool widens = a != b || (is_floating(a) && dtype_size(result) > dtype_size(summed_as(a)));
  ot_dtype reads = widens ? c->step_dtype : a;
  return is_half(reads) && has_blas(&c->scope->queue->stream) ? OT_F32 : reads;
}

ot_tensor *new_product(const contraction *c, const labelled *a, const labelled *b,
                       const label_list *result, ot_dtype dtype) {
  ot_scope *s = c->scope;
  layout shape = {.rank = result->count};
  for (int axis = 0; axis < shape.rank; axis++)
    shape.dims[axis] = c->dims[result->items[axis]];
  if (!a->tensor || !b->tensor || !check_shape(s, &shape))
    return NULL;
  ot_dtype reads = dtype_to_read(c, a->tensor->dtype, b->tensor->dtype, dtype);
  ot_tensor *x[] = {a->tensor, b->tensor};
  for (int side = LEFT; side <= RIGHT; side++)
    if (!(x[side] = as_dtype(s, x[side], reads)))
      return NULL;
  product_parameters parameters = {.allows_tf32 = c->allows_tf32};
  for (int axis = 0; axis < shape.rank; axis++) {
    parameters.strides[LEFT][axis] = stride_along(x[LEFT], &a->labels, result->items[axis]);
    parameters.strides[RIGHT][axis] = stride_along(x[RIGHT], &b->labels, result->items[axis]);
  }
  for (int axis = a->labels.count; axis--;) {
    int label = a->labels.items[axis];
    if (position_of(result, label) < 0)
      add_group_axis(&parameters.k, c->dims[label],
                     (int64_t[GROUP_TENSORS]){stride_along(x[LEFT], &a->labels, label),
                                              stride_along(x[RIGHT], &b->labels, label)});
  }
  bool is_native = is_integer(dtype) || dtype == reads || dtype == summed_as(reads) ||
                   (dtype == c->operand_dtype && is_half(dtype) && has_blas(&s->queue->stream));
  /* Along an axis where both operands repeat, so does the result. */
  layout distinct = shape;
  for (int axis = 0; axis < shape.rank; axis++)
    if (shape.dims[axis] > 1 && !parameters.strides[LEFT][axis] && !parameters.strides[RIGHT][axis])
      distinct.dims[axis] = 1;
  node_request request = {&product_kind, x, 2, &parameters, sizeof parameters};
  ot_tensor *sums = new_result(s, &request, is_native ? dtype : summed_as(reads), &distinct);
  if (sums && !same_dims(&distinct, &shape)) {
    broadcast_layout(&sums->layout, &shape, &distinct);
    return new_cast(s, new_view(s, sums, &distinct), dtype);
  }
  return is_native ? sums : new_cast(s, sums, dtype);
}
