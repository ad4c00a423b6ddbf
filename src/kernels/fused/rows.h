/* Launches a formula that has row ops. */
#pragma once

#include "kernels/fused/formula.h"
#include "stream.h"

/* Whether a team can hold the rows of a formula that has its expression and its program, and would
   read them well. It lays the formula out, so the destinations need their strides. */
bool suits_rows(const stream *s, formula *f);
/* An output that is not per row may be exactly an input. */
bool launch_rows(stream *s, formula *f, failure *error);
