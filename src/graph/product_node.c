#include "graph/product_node.h"
#include "kernels/fused/expression.h"
#include "kernels/gemm/launch.h"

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
               .groups[K_AXES] = parameters->k};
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

const node_kind product_kind = {.run = run_product};

bool is_product(const storage *st) { return st->producer && st->producer->kind == &product_kind; }

bool is_small_product(const storage *st) {
  enum { MAX_TERMS = 128 }; /* of all the results that a thread would find together */
  if (!is_product(st) || !st->bytes)
    return false;
  const node *n = st->producer;
  const product_parameters *p = n->parameters;
  int64_t k = group_count(&p->k), terms = k;
  if (k < 1 || k > MAX_UNROLLED)
    return false;
  for (int axis = 0; axis < n->layout.rank; axis++)
    terms *= n->layout.dims[axis] <= MAX_UNROLLED ? n->layout.dims[axis] : 1;
  /* A larger result is better off with the product's own tiles. */
  int64_t most = max_i64(own_elements(&n->layout, p->strides[LEFT]),
                         own_elements(&n->layout, p->strides[RIGHT]));
  return terms <= MAX_TERMS && element_count(&n->layout) <= 2 * k * most;
}
