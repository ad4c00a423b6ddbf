/* Chooses a convolution's tile and passes. */
#pragma once

#include "kernels/conv/plan.h"
#include "tuning.h"

/* Lanes go along axis `across`. Threads have 2^bits[i] positions on axis i, and runs on one, along
   which taps come in blocks. A CPU thread's runs go across, wherever its blocks go. */
typedef struct {
  int across, run;
  uint32_t bits[HALO_AXES];
} arrangement;

typedef struct {
  arrangement threads;
  int64_t tile[HALO_AXES], pass_taps[HALO_AXES], step[HALO_AXES], units[HALO_AXES],
      pitch[HALO_AXES];
  int64_t block_taps, blocks, bytes;
  bool is_chunked;
  double cost;
} conv_tiling;

/* Also moves the three axes of the halo tile to the front of the plan. */
conv_tiling choose_convolve_tiling(const conv_tuning *tuned, convolve_plan *plan);
