#pragma once

#include "graph/tensor.h"

/* In row-major order. */
bool download_view(ot_queue *q, const view *source, void *data, failure *error);
/* ot_data, within a call that has begun. */
void *expose_tensor(ot_scope *s, ot_tensor *x, uint32_t flags);
