/* LAPACK, on host memory. */
#pragma once

#include "solver.h"

/* The BLAS's own if that has one, else the system's. NULL if there is none. */
void *open_lapack(void);
bool run_lapack(const solver_call *c, failure *error);
