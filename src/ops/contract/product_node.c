#include "ops/contract/product_node.h"
#include "core/checks.h"
#include "ops/contract/blas.h"
#include "ops/contract/launch.h"
#include "ops/map/map_node.h"

typedef struct {
  int64_t strides[2][OT_MAX_RANK]; /* of each operand along the result's axes, in bytes */
  index_group depth;
  bool allows_tf32;
} product_parameters;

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
                  ot_dtype_name(dtype), ot_dtype_name(result));
  *c = (contraction){s, dtype, result, result, given.allow_tf32 != 0, {0}};
  if (dtype_size(dtype) > dtype_size(result))
    c->step_dtype = dtype;
  if (is_half(c->step_dtype))
    c->step_dtype = OT_F32;
  return true;
}

static scaling kernel_scaling(term_scaling how, ot_dtype dtype) {
  scaling s = {.factor = as_chunk(how.factor), .is_scaled = how.is_scaled};
  uint32_t size = dtype_size(part_dtype(dtype));
  if (is_half(dtype))
    s.factor = (s.factor.x & UINT16_MAX) * 0x10001;
  if (how.is_negated && is_integer(dtype))
    return (scaling){.factor = as_chunk(from_bits(-(how.is_scaled ? how.factor.low : 1))),
                     .is_scaled = true};
  for (uint32_t i = 0; how.is_negated && i < CHUNK_BYTES / size; i++)
    s.flipped_bits = put_element(s.flipped_bits, size, i, from_bits((uint64_t)1 << (8 * size - 1)));
  return s;
}

bool launch_scaled_product(const scaled_product *what, const view *destination, failure *error) {
  const node *n = what->product->producer;
  const product_parameters *parameters = n->parameters;
  view left = view_of(n->inputs[LEFT]), right = view_of(n->inputs[RIGHT]), addend = {0};
  if (what->addend) {
    addend = view_of(what->addend);
    broadcast_layout(&what->addend->layout, &n->layout, &addend.layout);
  }
  product p = {.addresses = {(uintptr_t)first_element(&left), (uintptr_t)first_element(&right),
                             (uintptr_t)first_element(destination),
                             (uintptr_t)first_element(&addend)},
               .reads = left.dtype,
               .gives = n->dtype,
               .of_product = kernel_scaling(what->of_product, n->dtype),
               .of_addend = kernel_scaling(what->of_addend, n->dtype),
               .groups[DEPTH] = parameters->depth};
  int64_t size = dtype_size(n->dtype);
  for (int axis = n->layout.rank; axis--;) {
    int64_t strides[] = {parameters->strides[LEFT][axis], parameters->strides[RIGHT][axis],
                         destination->layout.strides[axis] * size,
                         addend.layout.strides[axis] * size};
    add_group_axis(&p.groups[!strides[RIGHT]  ? ROWS
                             : !strides[LEFT] ? COLUMNS
                                              : BATCH],
                   n->layout.dims[axis], strides);
  }
  return launch_product(&n->queue->stream, &p, parameters->allows_tf32, error);
}

static bool run_product(const node *n, const view *destination, failure *error) {
  return launch_scaled_product(&(scaled_product){.product = n->outputs[0]}, destination, error);
}

static const node_kind product_kind = {.run = run_product};

bool is_product(const storage *st) { return st->producer && st->producer->kind == &product_kind; }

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
    if (x[side]->dtype != reads && !(x[side] = new_cast(s, x[side], reads)))
      return NULL;
  product_parameters parameters = {.allows_tf32 = c->allows_tf32};
  for (int axis = 0; axis < shape.rank; axis++) {
    parameters.strides[LEFT][axis] = stride_along(x[LEFT], &a->labels, result->items[axis]);
    parameters.strides[RIGHT][axis] = stride_along(x[RIGHT], &b->labels, result->items[axis]);
  }
  for (int axis = a->labels.count; axis--;) {
    int label = a->labels.items[axis];
    if (position_of(result, label) < 0)
      add_group_axis(&parameters.depth, c->dims[label],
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
