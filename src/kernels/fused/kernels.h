/* The shells that the build instantiates. */
#pragma once

#include "kernel.h"

extern const kernel interpreted_map_kernel, interpreted_reduce_kernel, interpreted_rows_kernel,
    interpreted_scatter_kernel, interpreted_segments_kernel, one_op_kernel;
