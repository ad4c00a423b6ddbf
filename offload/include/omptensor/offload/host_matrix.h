/* The CPU has no matrix unit. Include matrix.h. */
#ifndef OMPTENSOR_OFFLOAD_HOST_MATRIX_H
#define OMPTENSOR_OFFLOAD_HOST_MATRIX_H

/* Lanes in software name a header that supplies one. */
#ifdef OT_HOST_MATRIX
#include OT_HOST_MATRIX
#else
#define OT_UNIT OT_UNIT_PLAIN
#define ot_matrix_instruction(...) __builtin_unreachable()
#endif

#endif
