#pragma once

#include "core/tensor.h"

/* Evaluates `x` and copies it to the host, in row-major order. */
bool read_tensor(ot_tensor *x, void *data, failure *error);
