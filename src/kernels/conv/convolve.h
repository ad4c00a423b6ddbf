/* Describes a convolution's axes, and launches it. */
#pragma once

#include "base/layout.h"
#include "stream.h"

typedef struct {
  int64_t size, stride, dilation, before, after, positions;
} sliding;

/* How a window slides over each axis of a tensor. */
typedef struct {
  int count, axes[OT_MAX_RANK]; /* of the tensor, for each of the window's own */
  sliding along[OT_MAX_RANK];   /* for every axis of the tensor; the others have size 1 */
  bool flips, pads;
} window;

/* The destination is not empty. */
bool convolve(stream *s, const window *w, const view *x, view kernel, const view *destination,
              failure *error);
