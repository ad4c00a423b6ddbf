/* Copies items of up to 16 bytes, each from a place along one axis that a tensor of indices gives.
 */
#pragma once

#include "base/index_group.h"
#include "kernel.h"
#include "kernels/chunk.h"

enum { GATHER_THREADS = 256, GATHER_TILE_ITEMS = 1024 };
enum { SOURCE, INDICES, TAKEN, GATHER_TENSORS };

typedef struct {
  uint64_t addresses[GATHER_TENSORS], bad_index;
  uint64_t dim; /* of the indexed axis */
  int64_t stride;
  uint32_t unit;
  ot_dtype index_dtype;
  index_group items;
} gather_plan;

extern const kernel gather_kernel;
