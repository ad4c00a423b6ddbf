/* Horner's rule, for coefficients.h. The lowest power comes first. */
#ifndef OMPTENSOR_DEVICE_POLYNOMIAL_H
#define OMPTENSOR_DEVICE_POLYNOMIAL_H

#include <omptensor/offload/primitives.h>

#pragma omp begin declare target

OT_INLINE double ot_horner_f64(const double *coefficients, int count, double x) {
  /* The odd and the even terms of a long one do not wait for each other, but for the last few. */
  int last = count > 12 ? 4 + count % 2 : count - 2;
  double sum = coefficients[count - 1], beside = coefficients[count > 1 ? count - 2 : 0];
  OT_ALWAYS_UNROLL
  for (int i = count - 4; i >= last; i -= 2) {
    sum = __builtin_fma(sum, x * x, coefficients[i + 1]);
    beside = __builtin_fma(beside, x * x, coefficients[i]);
  }
  sum = count > 1 ? __builtin_fma(sum, x, beside) : sum;
  OT_ALWAYS_UNROLL
  for (int i = last - 1; i >= 0; i--)
    sum = __builtin_fma(sum, x, coefficients[i]);
  return sum;
}

OT_INLINE float ot_horner_f32(const float *coefficients, int count, float x) {
  float sum = coefficients[count - 1];
  OT_ALWAYS_UNROLL
  for (int i = count - 2; i >= 0; i--)
    sum = __builtin_fmaf(sum, x, coefficients[i]);
  return sum;
}

#pragma omp end declare target

#endif
