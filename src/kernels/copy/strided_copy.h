/* One strided copy, with no dtype: `run` contiguous bytes at each point of a grid. */
#pragma once

#include "base/layout.h"

/* tile doubles the axes, and the strided kernel adds one. */
enum { MAX_COPY_AXES = 2 * OT_MAX_RANK + 1 };

typedef struct {
  int64_t size, from_stride, to_stride; /* strides in bytes */
} copy_axis;

typedef struct {
  uint64_t from, to;
  int64_t run;
  int rank;
  copy_axis axes[MAX_COPY_AXES]; /* once simplified, innermost first */
} strided_copy;

/* The views have the same dims and dtype. */
void copy_between(const view *from, const view *to, strided_copy *c);
/* Orders the axes by the destination, merges those that continue each other, and lengthens the
   run as far as it goes. */
void simplify_copy(strided_copy *c);
/* Swaps the source and the destination. */
void reverse_copy(strided_copy *c);
int64_t copy_bytes(const strided_copy *c);
extent source_extent(const strided_copy *c);
/* The largest power of two, up to `limit`, that divides every address, stride and the run. */
uint32_t copy_alignment(const strided_copy *c, uint32_t limit);
