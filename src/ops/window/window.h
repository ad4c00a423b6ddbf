/* How a window slides over each axis of a tensor. */
#pragma once

#include "core/tensor.h"

#include <omptensor/windows.h>

typedef struct {
  int64_t size, stride, dilation, before, after, positions;
} sliding;

typedef struct {
  int count, axes[OT_MAX_RANK]; /* of the tensor, for each of the window's own */
  sliding along[OT_MAX_RANK];   /* for every axis of the tensor; the others have size 1 */
  bool flips, pads;
} window;

/* Checks a caller's axes, sizes and options against `x`. */
bool read_window(ot_scope *s, const layout *x, const int64_t *axes, const int64_t *sizes,
                 int64_t count, const ot_convolve_options *options, window *w);
