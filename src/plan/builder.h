/* Collects the expression behind pending elementwise results, each subexpression once. */
#pragma once

#include "plan/fuse.h"

enum { NO_VALUE = -1, MAX_VISITS = 2 * MAX_VALUES };

typedef struct {
  expression e;
  int input_count;
  fuse_outcome outcome; /* once a call has returned NO_VALUE */
  storage *blocker;
  int visit_count;
  struct {
    storage *result;
    index_map map;
    int value;
    int weight; /* the values that it added */
  } visits[MAX_VISITS];
} builder;

void start_expression(builder *b, const layout *shape);
/* The value of the elements that `map` picks from a storage, pending or not. */
int add_storage(builder *b, storage *st, ot_dtype dtype, const index_map *map);
/* The pending result, other than `root`, that stands for the most values up to `max_weight`. */
storage *best_cut(const builder *b, const storage *root, int max_weight);
