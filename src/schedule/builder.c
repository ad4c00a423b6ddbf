#include "schedule/builder.h"
#include "schedule/index_map.h"

#include <string.h>

builder *start_expression(ot_queue *q, const layout *shape, failure *error) {
  if (!q->builder && !(q->builder = malloc(sizeof(builder)))) {
    fail_host_memory(error);
    return NULL;
  }
  builder *b = q->builder;
  expression *e = &b->f.e;
  copy_layout(&e->shape, shape);
  e->value_count = e->input_count = e->constant_count = e->output_count = 0;
  b->cost = b->visit_count = 0;
  b->blocker = NULL;
  memset(b->value_chains.first, 0, sizeof b->value_chains.first);
  memset(b->visit_chains.first, 0, sizeof b->visit_chains.first);
  return b;
}

static uint16_t *bucket_of(hash_chains *chains, uint64_t hash) {
  return &chains->first[(hash * 0x9e3779b97f4a7c15U >> 32) % BUCKETS];
}

static void link_entry(hash_chains *chains, uint16_t *bucket, int index) {
  chains->next[index] = *bucket;
  *bucket = (uint16_t)(index + 1);
}

#define EACH_IN_BUCKET(i, chains, bucket)                                                          \
  for (int(i) = *(bucket) - 1; (i) >= 0; (i) = (chains)->next[i] - 1)

static int add_value(builder *b, value v) {
  expression *e = &b->f.e;
  uint16_t *bucket = bucket_of(&b->value_chains, OT_BITCAST(uint64_t, v));
  EACH_IN_BUCKET (i, &b->value_chains, bucket)
    if (!memcmp(&e->values[i], &v, sizeof v))
      return i;
  b->cost += op_cost(v.op, operations[v.op].operands ? e->values[v.operands[0]].dtype : v.dtype);
  if (e->value_count == MAX_VALUES || b->cost > MAX_COST)
    return NO_VALUE;
  link_entry(&b->value_chains, bucket, e->value_count);
  e->values[e->value_count] = v;
  return e->value_count++;
}

static bool same_input(const expression_input *a, const expression_input *b, const layout *shape) {
  return a->base == b->base && a->op == b->op && a->dtype == b->dtype && a->seed == b->seed &&
         a->first_position == b->first_position && same_map(&a->map, &b->map, shape);
}

static int add_input(builder *b, const expression_input *input) {
  expression *e = &b->f.e;
  int i = 0;
  while (i < e->input_count && !same_input(&e->inputs[i], input, &e->shape))
    i++;
  if (i == MAX_INPUTS)
    return NO_VALUE;
  if (i == e->input_count)
    e->inputs[e->input_count++] = *input;
  return add_value(b, (value){(uint8_t)input->op, (uint8_t)input->dtype, {(uint16_t)i}});
}

static int add_constant(builder *b, ot_dtype dtype, element constant) {
  expression *e = &b->f.e;
  int i = 0;
  while (i < e->constant_count && (e->constants[i].dtype != dtype ||
                                   memcmp(&e->constants[i].bits, &constant, sizeof constant) != 0))
    i++;
  if (i == MAX_CONSTANTS)
    return NO_VALUE;
  if (i == e->constant_count)
    e->constants[e->constant_count++] = (expression_constant){constant, dtype};
  return add_value(b, (value){OP_CONSTANT, (uint8_t)dtype, {(uint16_t)i}});
}

static int blocked_by(builder *b, storage *blocker) {
  b->blocker = blocker;
  return NO_VALUE;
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

/* Kept out of the recursion's frames. */
__attribute__((noinline)) static int add_leaf(builder *b, const storage *st, ot_dtype dtype,
                                              const index_map *map) {
  if (!st->producer)
    return add_input(b, &(expression_input){OP_INPUT, dtype, st->data, 0, 0, *map});
  const map_parameters *p = st->producer->parameters;
  if (p->op == OP_CONSTANT)
    return add_constant(b, dtype, p->constant);
  return add_input(
      b, &(expression_input){p->op, dtype, NULL, p->constant.low, p->constant.high, *map});
}

static bool is_constant(const storage *st) {
  return is_elementwise(st) &&
         ((const map_parameters *)st->producer->parameters)->op == OP_CONSTANT;
}

static int add_node_value(builder *b, storage *st, const index_map *map) {
  const node *n = st->producer;
  const map_parameters *parameters = n->parameters;
  value v = {(uint8_t)parameters->op, (uint8_t)n->dtype, {0}};
  uint32_t visited = 0;
  for (int i; (i = deepest_unvisited(n, visited)) >= 0; visited |= 1U << i) {
    const ot_tensor *input = n->inputs[i];
    layout stretched;
    index_map composed;
    composed.offset = 0; /* a constant needs no map */
    if (!is_constant(input->storage)) {
      broadcast_layout(&input->layout, &n->layout, &stretched);
      if (!compose_maps(&b->f.e.shape, map, &stretched, &composed))
        return blocked_by(b, st);
    }
    int operand = add_storage(b, input->storage, input->dtype, &composed);
    if (operand == NO_VALUE)
      return NO_VALUE;
    v.operands[i] = (uint16_t)operand;
  }
  return v.op == OP_CAST && v.dtype == n->inputs[0]->dtype ? v.operands[0] : add_value(b, v);
}

int add_storage(builder *b, storage *st, ot_dtype dtype, const index_map *map) {
  if (st->producer && !is_elementwise(st))
    return blocked_by(b, st);
  if (!st->producer || !st->producer->input_count)
    return add_leaf(b, st, dtype, map);
  uint16_t *bucket = bucket_of(&b->visit_chains, (uintptr_t)st + (uint64_t)map->offset);
  EACH_IN_BUCKET (i, &b->visit_chains, bucket)
    if (b->visits[i].result == st && same_map(&b->visits[i].map, map, &b->f.e.shape))
      return b->visits[i].value;
  int before = b->f.e.value_count, index = add_node_value(b, st, map);
  if (index == NO_VALUE || b->visit_count == MAX_VISITS)
    return NO_VALUE;
  link_entry(&b->visit_chains, bucket, b->visit_count);
  b->visits[b->visit_count].result = st;
  b->visits[b->visit_count].map = *map;
  b->visits[b->visit_count].value = index;
  b->visits[b->visit_count++].weight = b->f.e.value_count - before;
  return index;
}

storage *best_cut(const builder *b, const storage *root, int max_weight) {
  storage *best = NULL;
  int best_score = 0;
  for (int i = 0; i < b->visit_count; i++) {
    int weight = b->visits[i].weight;
    int score = weight <= max_weight ? MAX_VALUES + weight : MAX_VALUES - weight;
    if (b->visits[i].result != root && score >= best_score) {
      best = b->visits[i].result;
      best_score = score;
    }
  }
  return best;
}
