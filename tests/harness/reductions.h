/* Every reduction, with its definition in long double and 128-bit integers. */
#pragma once

#include "harness/lines.h"

typedef enum {
  SUM,
  PROD,
  MEAN,
  MAX,
  MIN,
  ALL,
  ANY,
  COUNT_NONZERO,
  LOGSUMEXP,
  VAR,
  STD,
  NORM,
  ARGMAX,
  ARGMIN,
  REDUCTIONS
} reduction_kind;

typedef struct {
  reduction_kind kind;
  uint32_t axes;    /* for an index, one axis or all */
  double parameter; /* the correction, or the order */
  bool keeps_dims;
} reduction;

extern const char *const reduction_names[REDUCTIONS];

bool reduces_dtype(reduction_kind kind, ot_dtype dtype);
ot_tensor *call_reduction(reduction r, ot_tensor *x);
/* `result` must be the reduction of `a`, which has no empty line if an extreme is asked for. */
void expect_reduction(reduction r, array a, ot_tensor *result);
