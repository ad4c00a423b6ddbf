#pragma once

#include "kernels/gemm/work.h"

/* Runs any product, by the direct kernel. */
bool launch_direct(product_work *w, product *p);
