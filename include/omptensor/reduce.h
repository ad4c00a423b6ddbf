/* Reductions, scans and softmax. The elementwise ops that make `x` run inside them.

   f16 and bf16 accumulate in f32, and round once. Sums and products of bools and signed integers
   are i64, and those of unsigned ones u64; they wrap. Terms are merged in a tree, and in the same
   order on every run on one device. Products, means, variances and norms overflow or underflow only
   if their result does. */
#ifndef OMPTENSOR_REDUCE_H
#define OMPTENSOR_REDUCE_H

#include <omptensor/types.h>

OT_BEGIN_C

/* These take OT_ALL_AXES, or OT_NONE to reduce nothing, and the flag OT_KEEP_DIMS. */
ot_tensor *ot_sum(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags);
ot_tensor *ot_prod(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags);
/* Refuses integers. NaN for an empty axis. */
ot_tensor *ot_mean(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags);
/* NaN wins. They refuse complex numbers, and an empty axis. */
ot_tensor *ot_max(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags);
ot_tensor *ot_min(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags);
/* For any dtype; NaN is nonzero. The first two give bools, and the third i64. */
ot_tensor *ot_all(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags);
ot_tensor *ot_any(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags);
ot_tensor *ot_count_nonzero(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                            uint32_t flags);
/* For real floats. -inf for an empty axis. */
ot_tensor *ot_logsumexp(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                        uint32_t flags);
/* Sums the elements whose indices on all these axes are equal. The axes must be of one size. */
ot_tensor *ot_trace(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, uint32_t flags);

/* These three refuse integers, and give a real result for complex numbers. The squared deviations
   are divided by max(n - correction, 0): pass 0 for a population, and 1 for a sample. */
ot_tensor *ot_var(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, double correction,
                  uint32_t flags);
ot_tensor *ot_std(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, double correction,
                  uint32_t flags);
/* As numpy.linalg.vector_norm: `order` is 2 for the Euclidean norm, 0 to count what is nonzero, an
   infinity for an extreme magnitude, or any other power. */
ot_tensor *ot_vector_norm(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                          double order, uint32_t flags);

/* The i64 index of the first NaN, else of the first extreme. They take OT_KEEP_DIMS, and OT_FLAT,
   which ignores `axis` and gives a row-major position in all of `x`. */
ot_tensor *ot_argmax(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags);
ot_tensor *ot_argmin(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags);

/* OT_EXCLUSIVE leaves each element out of its own result. OT_REVERSE starts from the end. */
ot_tensor *ot_cumulative_sum(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags);
ot_tensor *ot_cumulative_prod(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags);

/* For real floats. */
ot_tensor *ot_softmax(ot_scope *s, ot_tensor *x, int64_t axis);
ot_tensor *ot_log_softmax(ot_scope *s, ot_tensor *x, int64_t axis);

OT_END_C

#endif
