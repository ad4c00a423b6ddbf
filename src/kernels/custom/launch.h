/* Plans the regions that device/custom.h compiles into the user's program. */
#pragma once

#include "base/layout.h"
#include "stream.h"

typedef struct {
  ot_custom_op op;
  uint32_t axes;
  bool keeps_dims;
} custom_reduction;

/* `tensors` are the result and then the inputs, all with the same dims. */
bool launch_custom_map(stream *s, const ot_custom_op *op, const view *tensors, failure *error);
bool launch_custom_generator(stream *s, const ot_custom_op *op, const void *parameters,
                             const view *destination, failure *error);
bool launch_custom_reduction(stream *s, const custom_reduction *p, const view *x,
                             const view *destination, failure *error);
