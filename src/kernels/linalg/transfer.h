/* Moves a team's matrices between tensors and planes of shared memory, with neighbouring threads on
   neighbouring elements. The including file defines REAL, and OF_REAL for the names of its types.
 */
#pragma once

#include "kernels/linalg/matrix_plan.h"

#include <omptensor/device/small.h>

enum { MATRIX_TEAM = OT_TEAM_SIZE(MATRIX_THREADS), DENSE_IN_FLIGHT = 9, STRIDED_IN_FLIGHT = 4 };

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

/* A copy of the plan's, which would be read again after each store. */
typedef struct {
  uint64_t address;
  divisor elements;
  uint32_t count, gap; /* between the matrices of a plane */
} dense_run;

/* Whether the team's matrices are one run of memory, and each is dense in the plane. */
OT_INLINE bool find_run(const team_batch *b, uint32_t tensor, plane p, dense_run *run) {
  const OT_CONSTANT matrix_tensor *t = &b->plan->tensors[tensor];
  uint32_t elements = t->elements.value;
  *run = (dense_run){t->address + b->first * elements * sizeof(REAL),
                     {elements, t->elements.multiplier, t->elements.shift},
                     b->count * elements,
                     p.slot - elements};
  return t->is_dense && (p.pitch == t->columns.value || elements == t->columns.value);
}

OT_INLINE OT_LOCAL REAL *in_plane(const dense_run *run, plane p, uint32_t i) {
  return p.elements + (uint32_t)(i + DIVIDE(i, &run->elements) * run->gap);
}

typedef struct {
  uint64_t address;
  OT_LOCAL REAL *in_plane;
} element_place;

OT_INLINE element_place place_element(const team_batch *b, uint32_t tensor, plane p, uint32_t i) {
  const OT_CONSTANT matrix_tensor *t = &b->plan->tensors[tensor];
  uint32_t row = divmod(&i, &t->elements), column = divmod(&row, &t->columns);
  offsets matrix = locate(&b->plan->batch, b->first + i, tensor, 1);
  return (element_place){t->address + matrix.of[0] + row * (uint64_t)t->row_stride +
                             column * (uint64_t)t->column_stride,
                         element_of(p, i, row, column)};
}

OT_INLINE void load_run(const dense_run *run, plane p) {
  for (uint32_t first = ot_thread(); first < run->count; first += DENSE_IN_FLIGHT * MATRIX_TEAM) {
    const OT_GLOBAL REAL *from = &AT(REAL, run->address) + first;
    REAL values[DENSE_IN_FLIGHT] = {0};
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < DENSE_IN_FLIGHT; i++)
      if (first + i * MATRIX_TEAM < run->count)
        values[i] = from[(size_t)i * MATRIX_TEAM];
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < DENSE_IN_FLIGHT; i++)
      if (first + i * MATRIX_TEAM < run->count)
        *in_plane(run, p, first + i * MATRIX_TEAM) = values[i];
  }
}

OT_INLINE void load_plane(const team_batch *b, uint32_t tensor, plane p) {
  dense_run run;
  if (find_run(b, tensor, p, &run)) {
    load_run(&run, p);
    return;
  }
  for (uint32_t first = ot_thread(); first < run.count; first += STRIDED_IN_FLIGHT * MATRIX_TEAM) {
    element_place places[STRIDED_IN_FLIGHT];
    REAL values[STRIDED_IN_FLIGHT];
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < STRIDED_IN_FLIGHT; i++) {
      uint32_t item = first + i * MATRIX_TEAM;
      places[i] = place_element(b, tensor, p, item < run.count ? item : first);
      values[i] = AT(REAL, places[i].address);
    }
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < STRIDED_IN_FLIGHT; i++)
      *places[i].in_plane = values[i];
  }
}

OT_INLINE void store_plane(const team_batch *b, uint32_t tensor, plane p) {
  if (!b->plan->tensors[tensor].address)
    return;
  dense_run run;
  if (find_run(b, tensor, p, &run)) {
    EACH_OF_TEAM (i, run.count)
      (&AT(REAL, run.address))[i] = *in_plane(&run, p, i);
    return;
  }
  OT_NO_UNROLL
  EACH_OF_TEAM (i, run.count) {
    element_place place = place_element(b, tensor, p, i);
    AT(REAL, place.address) = *place.in_plane;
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
