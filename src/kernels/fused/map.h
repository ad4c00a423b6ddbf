/* Launches a formula that stores its results. */
#pragma once

#include "kernels/fused/formula.h"
#include "stream.h"

/* Where to cut an axis that one launch cannot index, so that the second part stays aligned. */
static inline int64_t aligned_half(int64_t dim) { return dim >= 256 ? dim / 256 * 128 : dim / 2; }

/* The formula has its expression and its program. An output may overlap an input only if both have
   the same layout and there is one output. */
bool launch_map(stream *s, formula *f, failure *error);
