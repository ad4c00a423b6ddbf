/* The tensor maps through which sm_90's TMA copies tiles to shared memory. */
#pragma once

#include "kernel.h"

struct stream;

enum {
  TMA_SIDE = 64, /* a TMA tile is so many rows by so many bytes of k */
  TMA_K_BYTES = 128,
  TMA_AXES = 5,
  WARPGROUP_THREADS = 128,
  /* Two warpgroups multiply, and one fetches. */
  SM90_GEMM_THREADS = 3 * WARPGROUP_THREADS
};

/* A tensor of halves or of f32, innermost axis first, which is contiguous and holds one side of a
   TMA tile. The address and the other strides, in bytes, are positive multiples of 16. Outside it,
   all is 0.
 */
typedef struct {
  uint64_t address;
  bool is_tf32; /* the copy rounds it */
  uint64_t dims[TMA_AXES], strides[TMA_AXES];
  uint32_t tma_tile[TMA_AXES];
} tma_tensor;

typedef struct {
  _Alignas(64) char opaque[128];
} tensor_map;

/* For a stream on such a card. False if the device cannot copy such TMA tiles. */
bool make_tensor_map(const struct stream *s, const tma_tensor *t, tensor_map *map);
