/* Writes a convolution's tiling into its plan, and launches it. */
#pragma once

#include "kernels/conv/plan.h"
#include "stream.h"

/* The plan has its addresses, its dtype, and its axes up to their strides, the result's innermost
   first. The result is not empty. */
bool launch_convolution(stream *s, convolve_plan *plan, failure *error);
