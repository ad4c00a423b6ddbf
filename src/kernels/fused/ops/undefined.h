/* What follows a switch that has no case for an op. */
#pragma once

#pragma omp begin declare target

/* Nothing defines it. Where ops and dtypes are constants, the build fails if a call is left. */
extern void op_is_not_defined(void);

#pragma omp end declare target

#ifdef OT_SPECIALISED
#define OP_IS_NOT_DEFINED() (op_is_not_defined(), __builtin_unreachable())
#else
#define OP_IS_NOT_DEFINED() __builtin_unreachable()
#endif
