/* Scatters, counts and segmented reductions. The elementwise ops and takes that make their operands
   run inside them.

   Results have the same bits on every run. OT_ANY_ORDER gives that up for speed: floats are then
   combined by the hardware's atomics, and of several updates that set one element any may win.

   An index that is out of range writes nothing, and is reported as ot_take's is. */
#ifndef OMPTENSOR_SCATTER_H
#define OMPTENSOR_SCATTER_H

#include <omptensor/types.h>

OT_BEGIN_C

/* The inverses of ot_take and ot_take_along_axis: `updates` broadcasts to the shape that those
   would give. They are writes: see ot_assign. With OT_COMBINE_SET the last update wins. A sum is no
   less accurate than a running sum in each element. */
ot_status ot_scatter(ot_scope *s, ot_tensor *destination, ot_tensor *indices, ot_tensor *updates,
                     int64_t axis, ot_combine combine, uint32_t flags);
ot_status ot_scatter_along_axis(ot_scope *s, ot_tensor *destination, ot_tensor *indices,
                                ot_tensor *updates, int64_t axis, ot_combine combine,
                                uint32_t flags);

/* How often each of 0 to bins - 1 occurs among the indices, as i64; a negative one is out of range.
   `weights` is NULL, or broadcasts to the indices, and is then summed as by ot_sum. */
ot_tensor *ot_bincount(ot_scope *s, ot_tensor *indices, ot_tensor *weights, int64_t bins,
                       uint32_t flags);
/* The same for equal bins from `low` to `high`, as numpy.histogram: each has its lower edge, the
   last has `high` too, and other elements of `x` are left out. */
ot_tensor *ot_histogram(ot_scope *s, ot_tensor *x, ot_tensor *weights, double low, double high,
                        int64_t bins, uint32_t flags);

/* Row i of the result combines the rows of `x` from offsets[i] up to offsets[i + 1]. Sums and
   products have the dtype of ot_sum's. An empty segment gives 0, 1, or the dtype's lowest or
   highest value. Offsets that do not ascend within [0, rows] are reported as a bad index is. */
ot_tensor *ot_segment_reduce(ot_scope *s, ot_tensor *x, ot_tensor *offsets, ot_combine combine);

OT_END_C

#endif
