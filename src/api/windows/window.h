#pragma once

#include "graph/tensor.h"
#include "kernels/conv/convolve.h"

#include <omptensor/windows.h>

/* Checks a caller's axes, sizes and options against `x`. */
bool read_window(ot_scope *s, const layout *x, const int64_t *axes, const int64_t *sizes,
                 int64_t count, const ot_convolve_options *options, window *w);
