/* An override for products of halves, on a GPU that copies boxes to shared memory and multiplies
   them there on its own: Hopper. This is the host's part; pipeline_device.h is the kernel's. */
#pragma once

#include "kernel.h"

struct stream;

enum {
  PIPELINE_BOX_SIDE = 64, /* a box is so many rows by so many depths */
  PIPELINE_BOX_AXES = 5,
  PIPELINE_GROUP_THREADS = 128,
  /* Two groups multiply, and one fetches. */
  PIPELINE_THREADS = 3 * PIPELINE_GROUP_THREADS
};

/* A tensor of halves, innermost axis first, which is contiguous and holds one side of a box. The
   address and the other strides, in bytes, are positive multiples of 16. Outside it, all is 0. */
typedef struct {
  uint64_t address;
  uint64_t dims[PIPELINE_BOX_AXES], strides[PIPELINE_BOX_AXES];
  uint32_t box[PIPELINE_BOX_AXES];
} boxed_tensor;

typedef struct {
  _Alignas(64) char opaque[128];
} box_map;

/* For a stream with `pipeline_teams`. False if the device cannot copy such boxes. */
bool make_box_map(const struct stream *s, const boxed_tensor *t, box_map *map);
