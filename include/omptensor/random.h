/* Random tensors. They are elementwise, and take no memory when fused. Element i, in row-major
 * order, depends on `seed` and `offset + i` alone: add the size to the offset for the next draw. */
#ifndef OMPTENSOR_RANDOM_H
#define OMPTENSOR_RANDOM_H

#include <omptensor/types.h>

OT_BEGIN_C

/* In [0, 1), with the same bits on every device. Floats, and both parts of complex numbers. */
ot_tensor *ot_random_uniform(ot_scope *s, uint64_t seed, uint64_t offset, ot_dtype dtype,
                             const int64_t *dims, int64_t rank);
/* Mean 0 and variance 1. Floats. */
ot_tensor *ot_random_normal(ot_scope *s, uint64_t seed, uint64_t offset, ot_dtype dtype,
                            const int64_t *dims, int64_t rank);
/* In [low, high), with the same values on every device. Integers and bools. */
ot_tensor *ot_random_integers(ot_scope *s, uint64_t seed, uint64_t offset, int64_t low,
                              int64_t high, ot_dtype dtype, const int64_t *dims, int64_t rank);

/* The same, with an offset that is a u64 tensor of rank 0, so that a recorded step can advance it.
 */
ot_tensor *ot_random_uniform_at(ot_scope *s, uint64_t seed, ot_tensor *offset, ot_dtype dtype,
                                const int64_t *dims, int64_t rank);
ot_tensor *ot_random_normal_at(ot_scope *s, uint64_t seed, ot_tensor *offset, ot_dtype dtype,
                               const int64_t *dims, int64_t rank);
ot_tensor *ot_random_integers_at(ot_scope *s, uint64_t seed, ot_tensor *offset, int64_t low,
                                 int64_t high, ot_dtype dtype, const int64_t *dims, int64_t rank);

OT_END_C

#endif
