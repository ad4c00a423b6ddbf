/* A team works on its matrices together. */
#pragma once

#include "kernels/linalg/team_factor.h"
#include "kernels/linalg/team_jacobi.h"

#pragma omp begin declare target

OT_INLINE void work_by_team(const void *argument, uint32_t tile) {
  OT_SHARED team_memory memory;
  team_batch batch = find_batch(argument, tile);
  const OT_CONSTANT matrix_plan *plan = batch.plan;
  const team_work w = {.batch = batch,
                       .memory = &memory,
                       .a = {memory.planes[0], plan->slot, plan->pitch},
                       .b = {memory.planes[1], plan->slot, plan->pitch},
                       .c = {memory.planes[2], plan->slot, plan->pitch},
                       .side = plan->side.value,
                       .rows = plan->rows,
                       .columns = plan->columns,
                       .lines = batch.count * plan->side.value};
  load_matrices(&batch, w.a, w.b);
  if (plan->op == EIGH || plan->op == SVD)
    diagonalise(&w, plan->op == EIGH);
  else if (plan->op == CHOLESKY)
    factor_cholesky(&w);
  else
    eliminate(&w, plan->op);
  store_results(&batch, w.a, w.b, (plane){memory.values, w.side, 0});
}

#pragma omp end declare target
