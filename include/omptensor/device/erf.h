/* erf, erfc, erfinv and ndtri, as ot_erf_f32, ot_erf_f64 and so on. */
#ifndef OMPTENSOR_DEVICE_ERF_H
#define OMPTENSOR_DEVICE_ERF_H

#include <omptensor/device/math.h>

#define OT_SQRT2 1.41421356237309504880

#define OT_GENERIC "omptensor/device/generic/erf.h"
#include <omptensor/device/generic/instantiate.h>

#endif
