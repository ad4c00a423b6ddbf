/* For a function that is large unless its op, reducer or dtype is a constant. The interpreter has
   no such constants, and calls it: inlined at each use, it would take minutes to build. */
#pragma once

#include <omptensor/offload/primitives.h>

#ifdef OT_INTERPRETED
#define OUTLINED_IF_INTERPRETED static __attribute__((noinline, unused))
#else
#define OUTLINED_IF_INTERPRETED OT_INLINE
#endif
