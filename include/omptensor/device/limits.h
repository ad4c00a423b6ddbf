/* Numeric limits for every dtype. */
#ifndef OMPTENSOR_DEVICE_LIMITS_H
#define OMPTENSOR_DEVICE_LIMITS_H

#include <omptensor/offload/primitives.h>
#include <omptensor/types.h>

#pragma omp begin declare target

/* As numpy.finfo and numpy.iinfo, with the parts of a complex dtype. Integers have no epsilon,
   infinity or NaN, and give 0. */
typedef struct {
  double epsilon, lowest, max;
  double min; /* the smallest normal number; for integers, `lowest` */
  double infinity, nan;
  int64_t lowest_integer; /* exact, where a double is not */
  uint64_t max_integer;
} ot_limits;

OT_INLINE ot_limits ot_float_limits(double epsilon, double max, double min) {
  return (ot_limits){epsilon, -max, max, min, __builtin_inf(), __builtin_nan(""), 0, 0};
}

OT_INLINE ot_limits ot_integer_limits(int64_t lowest, uint64_t max) {
  return (ot_limits){0, (double)lowest, (double)max, (double)lowest, 0, 0, lowest, max};
}

/* Folds to constants for a constant dtype. */
OT_INLINE ot_limits ot_limits_of(ot_dtype dtype) {
  switch (dtype) {
  case OT_BOOL: return ot_integer_limits(0, 1);
  case OT_I8: return ot_integer_limits(INT8_MIN, INT8_MAX);
  case OT_I16: return ot_integer_limits(INT16_MIN, INT16_MAX);
  case OT_I32: return ot_integer_limits(INT32_MIN, INT32_MAX);
  case OT_I64: return ot_integer_limits(INT64_MIN, INT64_MAX);
  case OT_U8: return ot_integer_limits(0, UINT8_MAX);
  case OT_U16: return ot_integer_limits(0, UINT16_MAX);
  case OT_U32: return ot_integer_limits(0, UINT32_MAX);
  case OT_U64: return ot_integer_limits(0, UINT64_MAX);
  case OT_F16: return ot_float_limits(0x1p-10, 0x1.ffcp15, 0x1p-14);
  case OT_BF16: return ot_float_limits(0x1p-7, 0x1.fep127, 0x1p-126);
  case OT_F32:
  case OT_C64: return ot_float_limits(0x1p-23, 0x1.fffffep127, 0x1p-126);
  case OT_F64:
  case OT_C128: return ot_float_limits(0x1p-52, 0x1.fffffffffffffp1023, 0x1p-1022);
  default: return ot_integer_limits(0, 0);
  }
}

#pragma omp end declare target

#endif
