#pragma once

#include "ops/lines/tiling.h"

/* Writes a chosen tile into a started plan, for one tile a team. */
void fill_plan(tiling *t, line_plan *plan);
/* What is sent of a plan for so many axes, without its program. */
size_t bytes_for_rank(int rank);
