/* Grows a tile until it has long runs of memory and fills its room. */
#pragma once

#include "kernels/reduce/tiling.h"

typedef struct {
  int64_t whole_run_bytes, run_bytes; /* as in a reduce_rule */
  int64_t max_lines;
  bool limits_whole_lines; /* else that is only for a tile that has part of each */
} tile_wishes;

/* Of the reduced axes, a tile has the first few whole, and a part of the next. False if the
   axes that must be whole do not fit. */
bool choose_tile(reduce_tiling *t, const tile_wishes *wishes);
