#include "schedule/fuse_product.h"
#include "graph/lineage.h"
#include "graph/map_node.h"

static const map_parameters *parameters_of(const storage *st) {
  return is_elementwise(st) ? st->producer->parameters : NULL;
}

/* Anything else would have to repeat the product. */
static bool serves_only(const ot_tensor *x, const node *consumer) {
  return is_whole_result(x) && same_dims(&x->layout, &consumer->layout) && !x->storage->wanted_by &&
         x->storage->lineage[DEPENDENTS].count == 1;
}

/* If `st` is a constant times a tensor, returns that tensor. */
static ot_tensor *read_factor(const storage *st, term_scaling *how) {
  for (int i = 0; i < 2 && is_pending_on(st, OP_MULTIPLY); i++) {
    const storage *factor = st->producer->inputs[i]->storage;
    if (is_pending_on(factor, OP_CONSTANT)) {
      how->factor = parameters_of(factor)->constant;
      how->is_scaled = true;
      return st->producer->inputs[1 - i];
    }
  }
  return NULL;
}

/* `st` is a product, or a constant times one. */
static bool match_term(const storage *st, scaled_product *found) {
  const ot_tensor *scaled = read_factor(st, &found->of_product);
  if (scaled && !serves_only(scaled, st->producer))
    return false;
  found->product = scaled ? scaled->storage : st;
  return is_product(found->product) && !is_small_product(found->product);
}

bool match_scaled_product(const storage *st, scaled_product *found) {
  bool subtracts = is_pending_on(st, OP_SUBTRACT);
  *found = (scaled_product){0};
  if (!subtracts && !is_pending_on(st, OP_ADD))
    return is_elementwise(st) && match_term(st, found);
  for (int i = 0; i < 2; i++) {
    ot_tensor *term = st->producer->inputs[i], *other = st->producer->inputs[1 - i];
    *found = (scaled_product){0};
    if (!serves_only(term, st->producer) || !match_term(term->storage, found))
      continue;
    found->addend = is_whole_result(other) ? read_factor(other->storage, &found->of_addend) : NULL;
    if (!found->addend)
      found->addend = other;
    (i ? &found->of_product : &found->of_addend)->is_negated = subtracts;
    return true;
  }
  return false;
}
