/* What is fixed about a fused reduction, scan or softmax. */
#pragma once

#include "kernels/fused/frame.h"
#include "kernels/reduce/tile.h"

/* Constants, in a specialised kernel. */
typedef struct {
  formula_function *formula;
  uint32_t formula_at, vector_width, unroll;
  bool in_patches;
} fused_reduction;

#pragma omp begin declare target

/* As pack_reducer gives them, the first lowest. */
#ifdef OT_SPECIALISED
/* Printed with the formula, so that the other reducers' code is dropped before it is inlined. */
uint64_t formula_reducers(void);
#define REDUCERS(plan) ((void)(plan), formula_reducers())
#else
#define REDUCERS(plan) ((plan)->packed_reducers)
#endif

OT_INLINE uint32_t element_shift(reduce_plan_pointer plan) {
  return (uint32_t)__builtin_ctz(dtype_size(packed_reads(REDUCERS(plan))));
}

#pragma omp end declare target
