/* Real functions in f32 and f64, with the results that the tensor ops give. */
#ifndef OMPTENSOR_DEVICE_MATH_H
#define OMPTENSOR_DEVICE_MATH_H

#include <math.h>
#include <omptensor/device/coefficients.h>

#define OT_PI 3.14159265358979323846
#define OT_LN2 0.69314718055994530942
#define OT_INFINITY __builtin_inf()
#define OT_NAN __builtin_nan("")

#pragma omp begin declare target

/* To about an ulp, where x and the result are normal. */
OT_INLINE double ot_fast_reciprocal_f64(double x) {
#ifdef OT_NATIVE_RECIPROCAL_ESTIMATE
  double estimate = ot_native_reciprocal_estimate(x), error = __builtin_fma(-x, estimate, 1);
  return __builtin_fma(estimate, __builtin_fma(error, error, error), estimate);
#else
  return 1 / x;
#endif
}

#pragma omp end declare target

#define OT_GENERIC "omptensor/device/generic/arithmetic.h"
#include <omptensor/device/generic/instantiate.h>
#define OT_GENERIC "omptensor/device/generic/exponential.h"
#include <omptensor/device/generic/instantiate.h>
#define OT_GENERIC "omptensor/device/generic/trigonometric.h"
#include <omptensor/device/generic/instantiate.h>
#define OT_GENERIC "omptensor/device/generic/elementary.h"
#include <omptensor/device/generic/instantiate.h>

#endif
