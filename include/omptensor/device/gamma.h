/* lgamma, digamma, polygamma and zeta, as ot_lgamma_f32, ot_lgamma_f64 and so on. */
#ifndef OMPTENSOR_DEVICE_GAMMA_H
#define OMPTENSOR_DEVICE_GAMMA_H

#include <omptensor/device/math.h>

#define OT_HALF_LOG_2PI 0.91893853320467274178

#define OT_GENERIC "omptensor/device/generic/gamma.h"
#include <omptensor/device/generic/instantiate.h>

#endif
