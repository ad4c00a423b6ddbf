/* Sorts, merges and splits axes, for every planner. Each keeps its axes in an array of structs of
   its own, innermost first, and says here where those have their dim and their strides. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  void *first;
  size_t pitch;
  size_t dim_at, strides_at; /* the strides of its tensors follow each other */
} axis_array;

#define AXIS_ARRAY(axes, dim, first_stride)                                                        \
  ((axis_array){(axes), sizeof *(axes), offsetof(__typeof__(*(axes)), dim),                        \
                offsetof(__typeof__(*(axes)), first_stride)})

/* Orders strides by size, with 0 last. */
static inline uint64_t stride_rank(int64_t stride) {
  return (uint64_t)(stride < 0 ? -stride : stride) - 1;
}

/* By one tensor's strides, in that order. Axes that tie stay as they are. */
void sort_axes(axis_array axes, int rank, int tensor);
/* The same, but it moves nothing: `order` gets the axes' numbers. */
void find_axis_order(const int64_t *strides, int rank, int *order);

/* Makes `inner` cover `outer` too, or returns false if the two must stay apart. */
typedef bool axis_joiner(void *inner, const void *outer, const void *context);

typedef struct {
  int tensors;
  uint32_t ignored;  /* a bit for each of the first 32 that need not agree */
  axis_joiner *join; /* NULL multiplies the dims */
  const void *context;
} merge_rule;

/* Merges each axis into the one inside it, if it continues that in every tensor. Returns the rank.
 */
int merge_axes(axis_array axes, int rank, merge_rule rule);

/* Work that is too large for the 32-bit indices of one launch. */
typedef struct {
  bool (*run)(void *work);
  void (*advance)(void *work, int64_t steps); /* moves its tensors along the axis */
  void *work;
} halving;

/* Runs the work on each half of an axis, and leaves it as it was. `dim` is the work's own, and at
   least 2. The second half starts aligned, if the axis is long. */
bool run_in_halves(int64_t *dim, halving h);
