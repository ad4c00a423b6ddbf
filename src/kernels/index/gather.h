/* Plans the gather kernel. */
#pragma once

#include "base/layout.h"
#include "kernels/index/gather_kernel.h"
#include "stream.h"

typedef struct {
  view tensors[GATHER_TENSORS]; /* each with strides along the dims of the last */
  int64_t dim, stride;          /* of the source's indexed axis */
  uint64_t bad_index;           /* the address to which one that is out of range is written */
} gather_work;

bool launch_gather(stream *s, const gather_work *w, failure *error);
