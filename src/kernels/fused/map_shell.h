/* run_map, the shell that runs a formula once on each element of a tile. */
#pragma once

#include "kernels/fused/frame.h"

#if OT_SIMT
#include "kernels/fused/simt/map_shell.h"
#else
#include "kernels/fused/cpu/map_shell.h"
#endif
