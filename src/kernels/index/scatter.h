/* Plans a scatter. */
#pragma once

#include "kernels/fused/formula.h"
#include "stream.h"

/* The formula's two IN_TILE outputs are as in scatter_plan.h. Unless it sets, the dtype has at
   least 4 bytes, and for lanes at most 8. */
bool launch_scatter(stream *s, formula *f, ot_combine combine, const view *destination,
                    failure *error);
