/* Collects the expression behind pending elementwise results, each subexpression once. */
#pragma once

#include "kernels/fused/formula.h"
#include "schedule/fuse.h"

enum { NO_VALUE = -1, MAX_VISITS = 2 * MAX_VALUES, BUCKETS = 128 };

/* Chains of entries with the same hash. Each link is 1 more than an entry's index. */
typedef struct {
  uint16_t first[BUCKETS], next[MAX_VISITS];
} hash_chains;

typedef struct builder {
  formula f;
  int cost;
  storage *blocker; /* once a call has returned NO_VALUE; NULL if the expression is too large */
  int visit_count;
  hash_chains value_chains, visit_chains;
  struct {
    storage *result;
    index_map map;
    int value;
    int weight; /* the values that it added */
  } visits[MAX_VISITS];
} builder;

/* Empties the queue's builder, and gives it. NULL on failure. */
builder *start_expression(ot_queue *q, const layout *shape, failure *error);
/* The value of the elements that `map` picks from a storage, pending or not. */
int add_storage(builder *b, storage *st, ot_dtype dtype, const index_map *map);
/* The pending result, other than `root`, that stands for the most values up to `max_weight`. */
storage *best_cut(const builder *b, const storage *root, int max_weight);
