/* Plans the kernels that work in tiles. */
#pragma once

#include "ops/contract/work.h"

/* Whether a tile's loads can be aligned chunks. */
bool is_chunked(const product *p, int side);
/* The groups are ordered. With `is_pipelined`, both operands must fit boxes. */
bool launch_tiled(product_work *w, bool is_pipelined, bool allows_tf32);
