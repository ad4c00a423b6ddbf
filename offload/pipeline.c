#include "pipeline.h"
#include "cuda_driver.h"

enum {
  MAP_OF_U16 = 1,
  NO_INTERLEAVE = 0,
  SWIZZLE_128_BYTES = 3,
  FETCH_256_BYTES = 3,
  FILL_ZEROS = 0
};

bool make_box_map(const stream *s, const boxed_tensor *t, box_map *map) {
  static const uint32_t steps[PIPELINE_BOX_AXES] = {1, 1, 1, 1, 1};
  const cuda_driver *driver = cuda();
  void *context = driver->devices[s->cuda_ordinal].context;
  driver->call.cuCtxPushCurrent_v2(context);
  int result = driver->encode_tensor_map(map, MAP_OF_U16, PIPELINE_BOX_AXES, t->address, t->dims,
                                         t->strides + 1, t->box, steps, NO_INTERLEAVE,
                                         SWIZZLE_128_BYTES, FETCH_256_BYTES, FILL_ZEROS);
  driver->call.cuCtxPopCurrent_v2(&context);
  return result == CUDA_OK;
}
