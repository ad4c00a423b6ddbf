/* One strided copy, with no dtype: `run` contiguous bytes at each point of a grid. */
#pragma once

#include "base/layout.h"

/* tile doubles the axes, and the strided kernel adds one. */
enum { MAX_BOX_AXES = 2 * OT_MAX_RANK + 1 };

typedef struct {
  int64_t size, from_stride, to_stride; /* strides in bytes */
} box_axis;

typedef struct {
  uint64_t from, to;
  int64_t run;
  int rank;
  box_axis axes[MAX_BOX_AXES]; /* once simplified, innermost first */
} box;

/* The views have the same dims and dtype. */
void box_between(const view *from, const view *to, box *b);
/* Orders the axes by the destination, merges those that continue each other, and lengthens the
   run as far as it goes. */
void simplify_box(box *b);
/* Swaps the source and the destination. */
void reverse_box(box *b);
int64_t box_bytes(const box *b);
extent box_source_extent(const box *b);
/* The largest power of two, up to `limit`, that divides every address, stride and the run. */
uint32_t box_alignment(const box *b, uint32_t limit);
