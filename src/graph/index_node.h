/* The parameters of the nodes that only choose elements of their inputs.

   TAKE has a source and indices. ROLL has a displacement. So has PAD, whose second input is its
   value. EXTEND has an extension. JOIN has an int, its axis, which an input of a pack lacks. TILE
   has none. */
#pragma once

#include "graph/node.h"
#include "kernels/copy/displace.h"
#include "kernels/index/gather.h"

typedef struct {
  index_fault kind;
  int64_t strides[2][OT_MAX_RANK]; /* of the source and the indices, along the result's axes */
  bool zeroes_bad;                 /* a bad index gives 0, where it may otherwise give anything */
} take_parameters;

/* Pads one axis with the input's own elements. */
typedef struct {
  int64_t axis, before, mode;
} extension;

static inline index_op index_op_of(const storage *st) {
  return st->producer ? st->producer->kind->index_op : NOT_AN_INDEX_OP;
}

static inline int axis_of_join(const node *n) { return *(const int *)n->parameters; }

/* Of input `i`, along that axis. */
static inline int64_t length_of_piece(const node *n, int64_t i) {
  const layout *l = &n->inputs[i]->layout;
  return l->rank < n->layout.rank ? 1 : l->dims[axis_of_join(n)];
}

/* Input `i` of a join, with the result's rank. */
static inline layout piece_of_join(const node *n, int64_t i) {
  layout l = n->inputs[i]->layout;
  if (l.rank < n->layout.rank)
    insert_axis(&l, axis_of_join(n), 1, 0);
  return l;
}
