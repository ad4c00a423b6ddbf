/* A call of a solver's library, as a node. */
#pragma once

#include "api/composite.h"
#include "solver.h"

/* The arrays of solver.h, each with the batch's axes first and its matrix transposed. */
typedef struct {
  ot_tensor *at[SOLVER_ARRAYS];
} solver_arrays;

/* Takes the call's routine, sizes and flags, and the arrays that it reads, which have one batch.
   Gives those that it writes, which are NULL after a failure. */
solver_arrays call_solver(ot_scope *s, solver_call c, solver_arrays given);
