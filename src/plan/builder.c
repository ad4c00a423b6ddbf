#include "plan/builder.h"
#include "plan/index_map.h"

#include <string.h>

void start_expression(builder *b, const layout *shape) {
  b->e.shape = *shape;
  b->e.value_count = b->e.output_count = b->input_count = b->visit_count = 0;
  b->blocker = NULL;
}

static int give_up(builder *b, fuse_outcome outcome, storage *blocker) {
  b->outcome = outcome;
  b->blocker = blocker;
  return NO_VALUE;
}

static bool same_value(const value *a, const value *b, const layout *shape) {
  return a->op == b->op && a->dtype == b->dtype &&
         !memcmp(a->operands, b->operands, sizeof a->operands) && a->base == b->base &&
         !memcmp(&a->constant, &b->constant, sizeof a->constant) &&
         same_map(&a->map, &b->map, shape);
}

static int add_value(builder *b, const value *v) {
  expression *e = &b->e;
  for (int i = 0; i < e->value_count; i++)
    if (same_value(&e->values[i], v, &e->shape))
      return i;
  if (e->value_count == MAX_VALUES || (is_placed(v->op) && b->input_count++ == MAX_INPUTS))
    return give_up(b, FUSE_TOO_LARGE, NULL);
  e->values[e->value_count] = *v;
  return e->value_count++;
}

/* The deepest operand goes first, which keeps the fewest values alive. */
static int deepest_unvisited(const node *n, uint32_t visited) {
  int deepest = -1;
  for (int i = 0; i < n->input_count; i++)
    if (!(visited >> i & 1) &&
        (deepest < 0 || n->inputs[i]->storage->depth > n->inputs[deepest]->storage->depth))
      deepest = i;
  return deepest;
}

static int add_node_value(builder *b, storage *st, const index_map *map) {
  const node *n = st->producer;
  const map_parameters *parameters = n->parameters;
  value v = {.op = parameters->op, .dtype = n->dtype, .constant = parameters->constant};
  if (is_placed(v.op))
    v.map = *map;
  uint32_t visited = 0;
  for (int i; (i = deepest_unvisited(n, visited)) >= 0; visited |= 1U << i) {
    const ot_tensor *input = n->inputs[i];
    layout stretched;
    index_map composed;
    broadcast_layout(&input->layout, &n->layout, &stretched);
    if (!compose_maps(&b->e.shape, map, &stretched, &composed))
      return give_up(b, FUSE_BLOCKED, st);
    if ((v.operands[i] = add_storage(b, input->storage, input->dtype, &composed)) == NO_VALUE)
      return NO_VALUE;
  }
  if (v.op == OP_CAST && v.dtype == n->inputs[0]->dtype)
    return v.operands[0];
  return add_value(b, &v);
}

int add_storage(builder *b, storage *st, ot_dtype dtype, const index_map *map) {
  if (!st->producer)
    return add_value(b, &(value){.op = OP_INPUT, .dtype = dtype, .base = st->data, .map = *map});
  if (!is_elementwise(st))
    return give_up(b, FUSE_BLOCKED, st);
  for (int i = 0; i < b->visit_count; i++)
    if (b->visits[i].result == st && same_map(&b->visits[i].map, map, &b->e.shape))
      return b->visits[i].value;
  int before = b->e.value_count, index = add_node_value(b, st, map);
  if (index == NO_VALUE)
    return NO_VALUE;
  if (b->visit_count == MAX_VISITS)
    return give_up(b, FUSE_TOO_LARGE, NULL);
  b->visits[b->visit_count].result = st;
  b->visits[b->visit_count].map = *map;
  b->visits[b->visit_count].value = index;
  b->visits[b->visit_count++].weight = b->e.value_count - before;
  return index;
}

storage *best_cut(const builder *b, const storage *root, int max_weight) {
  storage *best = NULL;
  int best_score = 0;
  for (int i = 0; i < b->visit_count; i++) {
    int weight = b->visits[i].weight;
    int score = weight <= max_weight ? MAX_VALUES + weight : MAX_VALUES - weight;
    /* A constant is cut only if nothing else can be. */
    score = b->visits[i].result->producer->input_count ? score + 2 : 1;
    if (b->visits[i].result != root && score >= best_score) {
      best = b->visits[i].result;
      best_score = score;
    }
  }
  return best;
}
