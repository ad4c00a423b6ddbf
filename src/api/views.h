#pragma once

#include "graph/tensor.h"

/* ot_reshape, for a shape that is known to fit. */
ot_tensor *reshape_tensor(ot_scope *s, ot_tensor *x, const layout *shape);
