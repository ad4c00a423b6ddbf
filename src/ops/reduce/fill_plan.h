#pragma once

#include "ops/reduce/line_work.h"
#include "ops/reduce/tiling.h"

/* Writes a chosen tile into a started plan, for one tile a team. */
void fill_plan(const line_work *w, tiling *t, line_plan *plan);
