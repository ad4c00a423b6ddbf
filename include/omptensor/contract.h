/* Products of tensors, for every dtype but bool, on any views. The operands share a dtype.

   f16 and bf16 are summed in f32 and rounded once; integers wrap. A product that is only multiplied
   by a scalar, added to another tensor, or both (alpha * A B + beta * C), does that in its own
   launch, with the same roundings. */
#ifndef OMPTENSOR_CONTRACT_H
#define OMPTENSOR_CONTRACT_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Zero is each field's default, and NULL gives all defaults. */
typedef struct ot_contract_options {
  int64_t size; /* sizeof(ot_contract_options) */
  /* Of the result; by default the operands'. It must be of their kind: integer, real or complex.
     Sums are at least as wide as it is, so f32 from f16 operands is never rounded to f16. */
  ot_dtype dtype;
  /* Nonzero lets a GPU round f32 and c64 operands to 10 bits of fraction, where that is quicker. */
  int32_t allow_tf32;
} ot_contract_options;

/* As numpy.matmul: the last two axes are matrices, and the others broadcast. An operand of rank 1
   is a vector. */
ot_tensor *ot_matmul(ot_scope *s, ot_tensor *a, ot_tensor *b, const ot_contract_options *options);

/* Sums over a_axes[i] of `a` with b_axes[i] of `b`. The result has the other axes of `a`, and then
   those of `b`. */
ot_tensor *ot_tensordot(ot_scope *s, ot_tensor *a, ot_tensor *b, const int64_t *a_axes,
                        const int64_t *b_axes, int64_t count, const ot_contract_options *options);

/* As numpy.einsum, such as "bij,bjk->bik", "ii" or "...i,...i". Labels are ASCII letters, and axes
   of size 1 broadcast. Operands are multiplied two at a time, in a cheap order, and each step's
   result has the widest of the result's dtype, the operands' and, for floats, f32. */
ot_tensor *ot_einsum(ot_scope *s, const char *spec, ot_tensor *const *tensors, int64_t count,
                     const ot_contract_options *options);

OT_END_C

#endif
