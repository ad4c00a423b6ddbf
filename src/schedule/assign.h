/* Writes that read all their sources first: see ot_assign_all. */
#pragma once

#include "graph/tensor.h"

/* Each source has its destination's dtype, and broadcasts to it. */
bool assign_all(ot_queue *q, ot_tensor *const *destinations, ot_tensor *const *sources,
                int64_t count, failure *error);
