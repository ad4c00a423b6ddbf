/* load_tile and store_tile, which copy a tile between a tensor and shared memory. */
#pragma once

#include "kernels/reduce/shared_tile.h"

#if OT_SIMT
#include "kernels/reduce/simt/copy_tile.h"
#else
#include "kernels/reduce/cpu/copy_tile.h"
#endif
