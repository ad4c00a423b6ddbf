/* Everything for one OT_REAL. Include small.h. */
#include <omptensor/device/small/scalar.h>

#define OT_N 2
#include <omptensor/device/small/one_size.h>
#define OT_N 3
#include <omptensor/device/small/one_size.h>
#define OT_N 4
#include <omptensor/device/small/one_size.h>

#undef OT_REAL
#undef OT_LETTER
#undef OT_REAL_BITS
#undef OT_REAL_TRAIT
#undef OT_ROTATION
#undef OT_JACOBI_STEP
#undef OT_LONG_PRODUCT
