/* What a shell gives to a formula. */
#pragma once

#include "kernels/fused/access.h"

/* For the row shell: see row_plan.h. In any other it is zero on the CPU, and unset for lanes. */
typedef struct {
  uint32_t group_bits, pass;
  const uint64_t *results; /* of the row ops */
} row_state;

typedef struct {
  formula_plan_pointer plan;
  OT_LOCAL char *tile;
  vector_place places[OT_SIMT ? MAX_UNROLL : 1];
  row_state row;
} frame;

/* Does the vectors at the frame's places. */
typedef void formula_function(const frame *f);

/* A loop whose bound is a parameter would be unrolled in part before it is inlined. */
#define EACH_VECTOR(u, unroll)                                                                     \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(u) = 0; (u) < MAX_UNROLL; (u)++)                                                   \
    if ((u) < (unroll))

#pragma omp begin declare target

/* The threads across a patch. */
OT_INLINE uint32_t patch_threads(uint32_t vector_width) { return vector_width > 1 ? 16 : 32; }

OT_INLINE vector_place place_at(formula_plan_pointer plan, uint32_t first, bool exists,
                                uint32_t in_tile) {
  return (vector_place){exists ? first : 0, exists ? plan->count - first : 0, in_tile, 0};
}

#pragma omp end declare target
