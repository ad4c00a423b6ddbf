/* Sees through a view of a pending result to the result's own inputs. */
#pragma once

#include "kernels/fused/expression.h"

index_map map_of_layout(const layout *l);
/* Axes of size 1 do not count. */
bool same_map(const index_map *a, const index_map *b, const layout *shape);

/* `outer` takes `shape` to row-major positions of `input`'s dims. Gives the map from `shape` to the
   elements of `input`; false if that is not a matter of strides. */
bool compose_maps(const layout *shape, const index_map *outer, const layout *input,
                  index_map *result);
