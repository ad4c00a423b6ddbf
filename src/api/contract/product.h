/* Makes the node for a product of two tensors, whose axes are matched by label. */
#pragma once

#include "graph/product_node.h"

#include <omptensor/contract.h>

/* Einsum's letters, and the axes of its ellipsis. */
enum { LETTER_LABELS = 52, MAX_LABELS = LETTER_LABELS + OT_MAX_RANK };

typedef struct {
  int count;
  uint8_t items[OT_MAX_RANK];
} label_list;

/* A label for each axis, all different. */
typedef struct {
  ot_tensor *tensor;
  label_list labels;
} labelled;

/* What the products of one call share. */
typedef struct {
  ot_scope *scope;
  ot_dtype operand_dtype;
  ot_dtype step_dtype; /* of what one step passes to the next; never a half */
  ot_dtype result_dtype;
  bool allows_tf32;
  int64_t dims[MAX_LABELS];
} contraction;

/* Checks the options against the operands' dtype. */
bool begin_contraction(ot_scope *s, ot_dtype dtype, const ot_contract_options *options,
                       contraction *c);
/* Sums over the labels that `result` lacks, which both operands have. Axes of size 1 broadcast. */
ot_tensor *new_product(const contraction *c, const labelled *a, const labelled *b,
                       const label_list *result, ot_dtype dtype);
