/* Chooses a convolution's tile and passes. */
#pragma once

#include "kernels/conv/plan.h"

/* Lanes go along axis `across`. Threads have 2^bits[i] positions on axis i, and runs on one, along
   which taps come in blocks. A lone thread's runs go across, wherever its blocks go. */
typedef struct {
  int across, run;
  uint32_t bits[BOX_AXES];
} arrangement;

typedef struct {
  arrangement threads;
  int64_t tile[BOX_AXES], pass_taps[BOX_AXES], step[BOX_AXES], units[BOX_AXES], pitch[BOX_AXES];
  int64_t block_taps, blocks, bytes;
  bool is_chunked;
  double cost;
} tiling;

/* Also moves the three axes of the box to the front of the plan. */
tiling choose_convolve_tiling(convolve_plan *plan);
