/* The node for a product of two tensors. */
#pragma once

#include "graph/node.h"
#include "kernels/gemm/plan.h"

typedef struct {
  int64_t strides[2][OT_MAX_RANK]; /* of each operand along the result's axes, in bytes */
  index_group k;
  bool allows_tf32;
} product_parameters;

extern const node_kind product_kind;

bool is_product(const storage *st);
/* Whether each result has so few terms that a formula may add them up itself. */
bool is_small_product(const storage *st);

typedef struct {
  element factor;
  bool is_scaled, is_negated;
} term_scaling;

typedef struct {
  const storage *product; /* pending */
  ot_tensor *addend;      /* may be NULL; it broadcasts */
  term_scaling of_product, of_addend;
} scaled_product;

/* All inputs are evaluated. The destination may be exactly the addend, and overlaps nothing else.
 */
bool launch_scaled_product(const scaled_product *what, const view *destination, failure *error);
