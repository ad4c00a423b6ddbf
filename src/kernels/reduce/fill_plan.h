#pragma once

#include "kernels/reduce/tiling.h"

/* Writes a chosen tile into a started plan, for one tile a team. */
void fill_plan(tiling *t, line_plan *plan);
