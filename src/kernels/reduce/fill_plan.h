#pragma once

#include "kernels/reduce/tiling.h"

/* Writes a chosen tile into a started plan, for one tile a team. */
void fill_plan(reduce_tiling *t, reduce_plan *plan);
