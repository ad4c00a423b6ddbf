/* load_tile and store_tile, which copy a tile between a tensor and shared memory. */
#pragma once

#include "ops/lines/mirror.h"

#if OT_HAS_LANES
#include "ops/lines/copy_chunks.h"
#else
#include "ops/lines/copy_runs.h"
#endif
