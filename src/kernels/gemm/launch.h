/* Chooses how a product runs, and launches it. */
#pragma once

#include "kernels/gemm/plan.h"
#include "stream.h"

/* The result is not empty. The groups are in any order, and are changed. */
bool launch_product(stream *s, product *p, bool allows_tf32, failure *error);
