/* Nsight's ranges. NVTX is a header of the CUDA toolkit, which opens the library that the profiler
   names in the environment. */
#include "nvidia/cuda_driver.h"

#ifdef OMPTENSOR_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#include <stdlib.h>

profiler_ranges nvtx_ranges(void) {
  return getenv("NVTX_INJECTION64_PATH") ? (profiler_ranges){nvtxRangePushA, nvtxRangePop}
                                         : (profiler_ranges){0};
}
#else
profiler_ranges nvtx_ranges(void) { return (profiler_ranges){0}; }
#endif
