/* Bessel functions, as ot_bessel_i_f32, ot_bessel_k_f64, ot_bessel_jy_f64 and so on. */
#ifndef OMPTENSOR_DEVICE_BESSEL_H
#define OMPTENSOR_DEVICE_BESSEL_H

#include <omptensor/device/math.h>

#define OT_GENERIC "omptensor/device/generic/bessel.h"
#include <omptensor/device/generic/instantiate.h>

#endif
