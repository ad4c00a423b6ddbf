/* Moves a team's matrices between tensors and planes of shared memory, with neighbouring threads on
   neighbouring elements. The including file defines REAL, and OF_REAL for the names of its types.
 */
#pragma once

#include "ops/linalg/matrix_plan.h"

#include <omptensor/device/small.h>

enum { MATRIX_TEAM = OT_TEAM_SIZE(MATRIX_THREADS), LOADS_IN_FLIGHT = 4 };

typedef struct {
  const OT_CONSTANT matrix_plan *plan;
  uint64_t first; /* in the batch */
  uint32_t count;
} team_batch;

typedef struct {
  OT_LOCAL REAL *elements;
  uint32_t slot, pitch;
} plane;

#define EACH_OF_TEAM(i, count) for (uint32_t i = ot_thread(); i < (count); i += MATRIX_TEAM)

#pragma omp begin declare target

OT_INLINE team_batch find_batch(const void *argument, uint32_t tile) {
  const OT_CONSTANT matrix_plan *plan = IN_PLAN(matrix_plan, argument, 0);
  uint64_t first = (uint64_t)tile * plan->team_matrices;
  return (team_batch){plan, first,
                      (uint32_t)min_i64(plan->batch.count - (int64_t)first, plan->team_matrices)};
}

OT_INLINE OT_LOCAL REAL *element_of(plane p, uint32_t matrix, uint32_t row, uint32_t column) {
  return p.elements + (uint32_t)(matrix * p.slot + row * p.pitch + column);
}

typedef struct {
  uint64_t address;
  OT_LOCAL REAL *in_plane;
} element_place;

OT_INLINE element_place place_element(const team_batch *b, uint32_t tensor, plane p, uint32_t i) {
  const OT_CONSTANT matrix_tensor *t = &b->plan->tensors[tensor];
  uint32_t row = peel(&i, &t->elements), column = peel(&row, &t->columns);
  offsets matrix = locate(&b->plan->batch, b->first + i, tensor, 1);
  return (element_place){t->address + matrix.of[0] + row * (uint64_t)t->row_stride +
                             column * (uint64_t)t->column_stride,
                         element_of(p, i, row, column)};
}

OT_INLINE void load_plane(const team_batch *b, uint32_t tensor, plane p) {
  uint32_t count = b->count * b->plan->tensors[tensor].elements.value;
  for (uint32_t first = ot_thread(); first < count; first += LOADS_IN_FLIGHT * MATRIX_TEAM) {
    element_place places[LOADS_IN_FLIGHT];
    REAL values[LOADS_IN_FLIGHT];
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < LOADS_IN_FLIGHT; i++) {
      uint32_t item = first + i * MATRIX_TEAM;
      places[i] = place_element(b, tensor, p, item < count ? item : first);
      values[i] = AT(REAL, places[i].address);
    }
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < LOADS_IN_FLIGHT; i++)
      *places[i].in_plane = values[i];
  }
}

OT_INLINE void store_plane(const team_batch *b, uint32_t tensor, plane p) {
  const OT_CONSTANT matrix_tensor *t = &b->plan->tensors[tensor];
  uint32_t count = t->address ? b->count * t->elements.value : 0;
  for (uint32_t first = ot_thread(); first < count; first += LOADS_IN_FLIGHT * MATRIX_TEAM) {
    element_place places[LOADS_IN_FLIGHT];
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < LOADS_IN_FLIGHT; i++) {
      uint32_t item = first + i * MATRIX_TEAM;
      places[i] = place_element(b, tensor, p, item < count ? item : first);
    }
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < LOADS_IN_FLIGHT; i++)
      if (first + i * MATRIX_TEAM < count)
        AT(REAL, places[i].address) = *places[i].in_plane;
  }
}

/* A matrix comes to the first plane, and b to the second. */
OT_INLINE void load_matrices(const team_batch *b, plane first, plane second) {
  load_plane(b, MATRIX, first);
  if (b->plan->op == SOLVE)
    load_plane(b, EXTRA, second);
  ot_barrier();
}

OT_INLINE void store_results(const team_batch *b, plane first, plane second, plane values) {
  ot_barrier();
  if (b->plan->op != SOLVE)
    store_plane(b, EXTRA, values);
  store_plane(b, FIRST, first);
  store_plane(b, SECOND, second);
}

#pragma omp end declare target
