/* Complex functions, as ot_exp_c64, ot_exp_c128 and so on. The devices have no cexp or its kin. */
#ifndef OMPTENSOR_DEVICE_COMPLEX_H
#define OMPTENSOR_DEVICE_COMPLEX_H

#include <omptensor/device/math.h>

#define OT_GENERIC "omptensor/device/generic/complex.h"
#include <omptensor/device/generic/instantiate.h>

#endif
