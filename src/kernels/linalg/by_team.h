/* A team works on its matrices together. */
#pragma once

#include "kernels/linalg/team_factor.h"
#include "kernels/linalg/team_jacobi.h"
#include "kernels/linalg/team_qr.h"

#pragma omp begin declare target

OT_INLINE void work_by_team(const void *argument, uint32_t tile) {
  OT_SHARED team_memory memory;
  team_batch batch = find_batch(argument, tile);
  const OT_CONSTANT matrix_plan *plan = batch.plan;
  const team_work w = {.batch = batch,
                       .memory = &memory,
                       .a = {memory.elements, plan->slot, plan->pitch},
                       .b = {memory.elements + plan->second_plane, plan->slot, plan->pitch},
                       .c = {memory.elements + plan->third_plane, plan->slot, plan->pitch},
                       .side = plan->side.value,
                       .rows = plan->rows,
                       .columns = plan->columns,
                       .lines = batch.count * plan->side.value};
  load_matrices(&batch, w.a, w.b);
  if (plan->op == EIGH || plan->op == SVD)
    diagonalise(&w, plan->op == EIGH);
  else if (plan->op == CHOLESKY)
    factor_cholesky(&w);
  else if (plan->op == QR)
    factor_qr(&w);
  else
    eliminate(&w, plan->op == DET_IN_PARTS ? DET : plan->op);
  store_results(&batch, w.a, w.b, (plane){memory.values, w.side, 0});
}

#pragma omp end declare target
