/* Launches a formula that stores its results. */
#pragma once

#include "kernels/fused/form.h"

/* Where to cut an axis that one launch cannot index, so that the second part stays aligned. */
static inline int64_t aligned_half(int64_t dim) { return dim >= 256 ? dim / 256 * 128 : dim / 2; }

/* The formula has its expression and its program. An output may overlap an input only if both have
   the same layout and there is one output. */
bool launch_map(stream *s, formula *f, failure *error);

/* Two of its steps, for a formula that is laid out and fits one launch. */
form_request encode_map(formula *f);
bool launch_map_form(stream *s, formula *f, const form *chosen, failure *error);
