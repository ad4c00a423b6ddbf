/* Sees through a view of a pending result to the result's own inputs. */
#pragma once

#include "kernels/fused/expression.h"

enum { MAX_INDEX_TERMS = 4 };

/* An index in [0, dim) that the formula computes. */
typedef struct {
  int value;
  int64_t dim, stride;
} index_term;

/* Takes an index of a launch's shape to a position. Strides past the shape's rank are 0, since the
   shape may grow. */
typedef struct {
  index_map affine;
  int term_count;
  index_term terms[MAX_INDEX_TERMS];
} element_map;

typedef struct {
  int64_t lowest, highest;
} position_range;

/* Axes of size 1 do not count. */
bool same_strides(const int64_t *a, const int64_t *b, const layout *shape);
bool same_map(const element_map *a, const element_map *b, const layout *shape);
position_range range_of(const element_map *map, const layout *shape);

/* `outer` takes `shape` to row-major positions of `input`'s dims. Gives the map from `shape` to the
   elements of `input`; false if that is not a matter of strides. */
bool compose_maps(const layout *shape, const element_map *outer, const layout *input,
                  element_map *result);
/* The same for the index on one axis of `dims`. */
bool find_coordinate(const layout *shape, const element_map *outer, const layout *dims, int axis,
                     element_map *coordinate);
/* These add to `map`, and are false if it would have too many terms. */
bool add_term(element_map *map, index_term term);
bool add_scaled(element_map *map, const element_map *other, int64_t factor, const layout *shape);

/* Whether maps with these strides and offsets together reach each of `count` positions, and no two
   the same one. It reorders the offsets. */
bool covers_once(const layout *shape, const int64_t *strides, int64_t *offsets, int offset_count,
                 int64_t count);
