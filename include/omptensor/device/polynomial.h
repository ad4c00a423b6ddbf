/* Evaluates the tables of coefficients.h. */
#ifndef OMPTENSOR_DEVICE_POLYNOMIAL_H
#define OMPTENSOR_DEVICE_POLYNOMIAL_H

#include <omptensor/device/coefficients.h>
#include <omptensor/offload/primitives.h>

#pragma omp begin declare target

#define OT_LENGTH(table) (int)(sizeof(table) / sizeof *(table))

/* The lowest power comes first. */
OT_INLINE double ot_horner_f64(const double *coefficients, int count, double x) {
  double sum = coefficients[count - 1];
  OT_ALWAYS_UNROLL
  for (int i = count - 2; i >= 0; i--)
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

/* A fit starts with the factor and the term that take its interval to [-1, 1]. */
#define OT_FIT_F64(fit, x)                                                                         \
  ot_horner_f64((fit) + 2, OT_LENGTH(fit) - 2, __builtin_fma((fit)[0], x, (fit)[1]))
#define OT_FIT_F32(fit, x)                                                                         \
  ot_horner_f32((fit) + 2, OT_LENGTH(fit) - 2, __builtin_fmaf((fit)[0], x, (fit)[1]))

#pragma omp end declare target

#endif
