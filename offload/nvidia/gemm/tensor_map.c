#include "nvidia/gemm/tensor_map.h"
#include "card.h"
#include "nvidia/cuda_driver.h"
#include "stream.h"

enum {
  MAP_OF_U16 = 1,
  MAP_OF_TF32 = 11,
  NO_INTERLEAVE = 0,
  SWIZZLE_128_BYTES = 3,
  FETCH_256_BYTES = 3,
  FILL_ZEROS = 0
};

bool make_tensor_map(const stream *s, const tma_tensor *t, tensor_map *map) {
  static const uint32_t steps[TMA_AXES] = {1, 1, 1, 1, 1};
  if (!cuda.cuTensorMapEncodeTiled)
    return false;
  int entered = enter_card(s->card);
  int result = cuda.cuTensorMapEncodeTiled(
      map, t->is_tf32 ? MAP_OF_TF32 : MAP_OF_U16, TMA_AXES, t->address, t->dims, t->strides + 1,
      t->tma_tile, steps, NO_INTERLEAVE, SWIZZLE_128_BYTES, FETCH_256_BYTES, FILL_ZEROS);
  leave_card(s->card, entered);
  return result == DRIVER_OK;
}
