/* A specialised reduction on the CPU has its own copy of the one loop that it needs. */
#include <omptensor/offload/primitives.h>

#if !OT_SIMT
#include "kernels/reduce/cpu/columns.c" /* NOLINT(bugprone-suspicious-include) */
#endif
