/* Axes that are counted as one index, and where that index lies in each of a few tensors. */
#pragma once

#include "base/divisor.h"

#include <omptensor/types.h>

enum { GROUP_TENSORS = 4 };

typedef struct {
  wide_divisor size;
  int64_t strides[GROUP_TENSORS]; /* in bytes */
} group_axis;

/* Innermost first. A kernel's group has been through seal_group. */
typedef struct {
  int64_t count, rank;
  group_axis axes[OT_MAX_RANK + 1];
} index_group;

/* Adds an outermost axis, unless its size is 1. Start from a group of zeros. */
void add_group_axis(index_group *g, int64_t size, const int64_t *strides);
int64_t group_count(const index_group *g);
/* Orders the axes by the size of a tensor's strides; those of 0 go last. */
void order_group(index_group *g, int tensor);
/* Joins the axes that continue each other in every tensor of a bit mask. */
void merge_group(index_group *g, uint32_t tensors);
/* Merges for all tensors, leaves at least one axis, and sets the count and the divisors. */
void seal_group(index_group *g);
/* The bits that are set in any of a tensor's strides, from axis `first` on. */
uint64_t stride_bits(const index_group *g, int tensor, int first);

typedef struct {
  uint64_t of[GROUP_TENSORS];
} offsets;

#pragma omp begin declare target

/* In `count` tensors, a constant, from `first` on. */
OT_INLINE offsets locate(const OT_CONSTANT index_group *g, uint64_t index, uint32_t first,
                         uint32_t count) {
  offsets found = {{0}};
  const OT_CONSTANT group_axis *axis = g->axes;
  OT_NO_UNROLL
  for (uint32_t left = (uint32_t)g->rank; --left; axis++) {
    uint64_t position = divmod_wide(&index, &axis->size);
    OT_ALWAYS_UNROLL
    for (uint32_t t = 0; t < GROUP_TENSORS; t++)
      found.of[t] += t < count ? position * (uint64_t)axis->strides[first + t] : 0;
  }
  OT_ALWAYS_UNROLL
  for (uint32_t t = 0; t < GROUP_TENSORS; t++)
    found.of[t] += t < count ? index * (uint64_t)axis->strides[first + t] : 0;
  return found;
}

#pragma omp end declare target
