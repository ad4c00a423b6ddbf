/* Plans the kernels that work in tiles. */
#pragma once

#include "kernels/gemm/override.h"

/* Whether a tile's loads can be aligned chunks. */
bool is_chunked(const product *p, int side);
/* The groups are ordered. An override, if there is one, can read both operands. */
bool launch_tiled(product_work *w, const gemm_override *override, bool allows_tf32);
