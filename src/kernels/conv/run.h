/* What lanes and a CPU thread share of the work on a run of results. */
#pragma once

#include "kernels/conv/arithmetic.h"
#include "kernels/conv/plan.h"

enum { MAX_LANE_SUMS = OT_SIMT ? CONVOLVE_RUN_BYTES / 4 : 1 };

#pragma omp begin declare target

/* One lane's work. `taps` and its `count` of sums are constants. Value i meets tap j in sum i - j.
 */
OT_INLINE void add_block(ot_dtype t, uint32_t taps, const OT_LOCAL char *block,
                         const OT_LOCAL char *values, uint32_t pitch, uint32_t count,
                         element *sums) {
  element weights[BLOCK_SLOTS - 1];
  OT_EACH_UNROLLED (tap, taps, BLOCK_SLOTS - 1)
    weights[tap] = read_term(summed_as(t), block + (uint32_t)(tap * sum_bytes(t)));
  OT_EACH_UNROLLED (i, count + taps - 1, MAX_LANE_SUMS + BLOCK_SLOTS - 2) {
    element value = read_term(t, values + (uint32_t)(i * pitch));
    OT_EACH_UNROLLED (tap, taps, BLOCK_SLOTS - 1)
      if (i - tap < count)
        sums[i - tap] = add_product(summed_as(t), value, weights[tap], sums[i - tap], OT_HAS_FMA);
  }
}

OT_INLINE uint32_t result_size(ot_dtype t, const OT_CONSTANT convolve_plan *plan) {
  return dtype_size(t == OT_U32 ? plan->dtype : t);
}

#pragma omp end declare target
