/* Sorting and searching, for bools, integers and real floats. Sorts are stable and ascend. NaN is
   the largest value, and -0 equals 0. Indices are i64. */
#ifndef OMPTENSOR_SORT_H
#define OMPTENSOR_SORT_H

#include <omptensor/types.h>

OT_BEGIN_C

/* OT_REVERSE descends, and is stable too. */
ot_tensor *ot_sort(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags);
ot_tensor *ot_argsort(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags);
/* The first `k` of a descending sort, or under OT_REVERSE of an ascending one. Either pointer may
   be NULL. With the whole axis for `k`, one sort gives both results. */
ot_status ot_top_k(ot_scope *s, ot_tensor *x, int64_t k, int64_t axis, uint32_t flags,
                   ot_tensor **values, ot_tensor **indices);

/* For each of the values, how many of `sorted` are less; under OT_RIGHT, how many are no more.
   `sorted` has rank 1, and ascends. */
ot_tensor *ot_searchsorted(ot_scope *s, ot_tensor *sorted, ot_tensor *values, uint32_t flags);

/* The different elements of all of `x`, in order; the row-major position of the first of each; for
   each element of `x`, its place among them; and how often each occurs. Any pointer may be NULL.
   Each NaN is different, and complex numbers are ordered by their real parts first. The call waits,
   since the shapes depend on the data. */
ot_status ot_unique(ot_scope *s, ot_tensor *x, ot_tensor **values, ot_tensor **first,
                    ot_tensor **inverse, ot_tensor **counts);

/* For real floats. They take OT_ALL_AXES and OT_KEEP_DIMS, and interpolate linearly as NumPy does.
   A line that is empty or has a NaN gives NaN. The second has a first axis for its fractions, which
   are in [0, 1]. */
ot_tensor *ot_median(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags);
ot_tensor *ot_quantile(ot_scope *s, ot_tensor *x, const double *fractions, int64_t fraction_count,
                       const int64_t *axes, int64_t count, uint32_t flags);

OT_END_C

#endif
