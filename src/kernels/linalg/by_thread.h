/* Each thread takes one matrix to the routines of device/small.h. */
#pragma once

#include "kernels/linalg/transfer.h"

enum { THREAD_SLOT = MAX_THREAD_SIDE * MAX_THREAD_SIDE + 1, VALUES_SLOT = MAX_THREAD_SIDE + 1 };

typedef struct {
  REAL planes[2][MATRIX_THREADS * THREAD_SLOT], values[MATRIX_THREADS * VALUES_SLOT];
} thread_memory;

#pragma omp begin declare target

#define SIDE 2
#include "kernels/linalg/one_matrix.h"
#define SIDE 3
#include "kernels/linalg/one_matrix.h"
#define SIDE 4
#include "kernels/linalg/one_matrix.h"

OT_INLINE void work_by_thread(const void *argument, uint32_t tile) {
  OT_SHARED thread_memory memory;
  team_batch b = find_batch(argument, tile);
  uint32_t slot = b.plan->slot, side = b.plan->rows;
  plane first = {memory.planes[0], slot, side}, second = {memory.planes[1], slot, side};
  plane values = {memory.values, VALUES_SLOT, 0};
  load_matrices(&b, first, second);
  EACH_OF_TEAM (i, b.count) {
    OT_LOCAL REAL *x = element_of(first, i, 0, 0), *y = element_of(second, i, 0, 0);
    OT_LOCAL REAL *z = element_of(values, i, 0, 0);
    if (side == 2)
      work_on_matrix(b.plan, (OF_REAL(ot_mat2)){0}, x, y, z);
    else if (side == 3)
      work_on_matrix(b.plan, (OF_REAL(ot_mat3)){0}, x, y, z);
    else
      work_on_matrix(b.plan, (OF_REAL(ot_mat4)){0}, x, y, z);
  }
  store_results(&b, first, second, values);
}

#pragma omp end declare target
