/* What a team holds while it works on its matrices together. Each step is a loop over all of their
   rows, columns or blocks, so a matrix's results do not depend on its neighbours. */
#pragma once

#include "kernels/linalg/transfer.h"

typedef OF_REAL(ot_rotation_) rotation;
typedef OF_REAL(ot_jacobi_step_) jacobi_step;
typedef OF_REAL(ot_long_product_) long_product;

typedef struct {
  REAL elements[TEAM_ELEMENTS];
  REAL by_row[TEAM_ROWS], values[TEAM_ROWS];
  REAL largest[TEAM_ROWS]; /* in each matrix; not finite once it has failed */
  union {
    REAL rotations[TEAM_ROWS / 2][4]; /* versine and sine, for rows and then for columns */
    struct {
      int32_t of_columns[TEAM_ROWS]; /* exponents */
      bool is_needed[TEAM_ROWS];     /* by each matrix */
    } scaling;                       /* of an equilibration */
  };
  uint8_t rows[TEAM_ROWS]; /* pivots, or the order of the values */
  uint32_t last_busy_sweeps[2];
} team_memory;

typedef struct {
  team_batch batch;
  OT_LOCAL team_memory *memory;
  plane a, b, c;
  uint32_t side, rows, columns;
  uint32_t lines; /* the matrices times `side` */
} team_work;

#pragma omp begin declare target

OT_INLINE bool is_sound(const team_work *w, uint32_t matrix) {
  return ot_real_is_finite(w->memory->largest[matrix]);
}

OT_INLINE void find_largest(const team_work *w, bool reads_lower_only) {
  EACH_OF_TEAM (line, w->lines) {
    uint32_t matrix = line, row = divmod(&matrix, &w->batch.plan->side);
    REAL largest = 0;
    for (uint32_t j = 0; j < (reads_lower_only ? row + 1 : w->columns) && row < w->rows; j++)
      largest = ot_real_larger(largest, *element_of(w->a, matrix, row, j));
    w->memory->by_row[line] = largest;
  }
  ot_barrier();
  EACH_OF_TEAM (matrix, w->batch.count) {
    REAL largest = 0;
    for (uint32_t i = 0; i < w->rows; i++)
      largest = ot_real_larger(largest, w->memory->by_row[matrix * w->side + i]);
    w->memory->largest[matrix] = largest;
  }
  ot_barrier();
}

#pragma omp end declare target
