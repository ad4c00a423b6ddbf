/* Finds and launches the formulas that the build has instantiated. */
#pragma once

#include "kernels/fused/formula.h"
#include "kernels/fused/one_op_plan.h"
#include "stream.h"

/* Whether the formula, over its space, is one of them. */
bool plan_one_op(const formula *f, one_op_plan *plan);
/* `e` is for the trace, and may be NULL. */
bool launch_one_op(stream *s, const one_op_plan *plan, const expression *e, failure *error);
/* Clears up to MAX_FORMULA_ELEMENTS words of 64 bits, which start a chunk. */
bool launch_zeros(stream *s, char *address, int64_t words, failure *error);
