/* Lays a compiled expression out over memory, and launches it. */
#pragma once

#include "ops/map/compile.h"

/* Where to cut an axis that one launch cannot index, so that the second part stays aligned. */
static inline int64_t aligned_half(int64_t dim) { return dim >= 256 ? dim / 256 * 128 : dim / 2; }

/* An output may overlap an input only if both have the same layout and there is one output. */
bool launch_expression(stream *s, const expression *e, const program *p, failure *error);
/* Clears 64-bit words. */
bool launch_zeros(stream *s, char *address, int64_t words, failure *error);
