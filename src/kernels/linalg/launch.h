#pragma once

#include "base/layout.h"
#include "kernels/linalg/matrix_plan.h"
#include "stream.h"

/* Runs the op on views of one rank and batch, whose last two axes are matrices; values are one row.
   A view with no base or no elements is left out. Any number of right-hand sides will do. */
bool launch_matrices(stream *s, matrix_op op, const view *tensors, failure *error);
