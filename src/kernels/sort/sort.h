/* Plans sorts and searches. Every array is dense, and its dtype is ordered. */
#pragma once

#include "base/layout.h"
#include "kernels/sort/sort_plan.h"
#include "stream.h"

/* A stable sort of each line. */
typedef struct {
  ot_dtype dtype;
  bool descends;
  uint32_t payload_size; /* 4 or 8 */
  uint32_t range_bits;   /* of the difference between any two keys; 0 if that is not known */
  int64_t lines, length;
  int64_t kept; /* the length of a line in `to`, from sorted_length */
  sort_arrays from, to;
} sort_work;

/* A line that one team sorts is cut to the elements that are wanted. */
static inline int64_t sorted_length(int64_t length, int64_t wanted) {
  return length <= SORT_TILE ? wanted : length;
}

bool launch_sort(stream *s, const sort_work *w, failure *error);
/* Writes an i64 for each of the values: how many of `sorted` are less, or with `is_right` no more.
 */
bool launch_search(stream *s, const view *sorted, const view *values, bool is_right, void *places,
                   failure *error);
