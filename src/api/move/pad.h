#pragma once

#include "graph/tensor.h"

/* ot_pad, with a pair of widths for each axis. A NULL value, from an earlier failure, gives NULL.
 */
ot_tensor *pad_tensor(ot_scope *s, ot_tensor *x, const int64_t *widths, ot_tensor *value);
