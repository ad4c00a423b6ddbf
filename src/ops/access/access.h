#pragma once

#include "core/tensor.h"

/* Evaluates `x` and copies it to the host, in row-major order. */
bool read_tensor(ot_tensor *x, void *data, failure *error);
/* ot_data, within a call that has begun. */
void *expose_tensor(ot_scope *s, ot_tensor *x, uint32_t flags);
