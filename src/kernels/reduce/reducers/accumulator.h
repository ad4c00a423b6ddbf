/* Any reducer's accumulator, chosen by a `kind` and a dtype `t` that are constants in all but
   the interpreter. */
#pragma once

#include "kernels/chunk.h"
#include "kernels/outlined.h"
#include "kernels/reduce/reducers/argmax.h"
#include "kernels/reduce/reducers/max.h"
#include "kernels/reduce/reducers/online_softmax.h"
#include "kernels/reduce/reducers/product.h"
#include "kernels/reduce/reducers/reducer.h"
#include "kernels/reduce/reducers/scaled_sum.h"
#include "kernels/reduce/reducers/sum.h"
#include "kernels/reduce/reducers/welford.h"

/* Every field is a uint64_t, so the union stays in registers. */
typedef union {
  uint64_t words[MAX_ACCUMULATOR_WORDS]; /* only to move it through shuffles and memory */
  sum_accumulator sum;
  scaled_sum_accumulator scaled_sum;
  product_accumulator product;
  max_accumulator max;
  argmax_accumulator argmax;
  welford_accumulator welford;
  online_softmax_accumulator online_softmax;
} accumulator;

#define EACH_WORD(w, kind, t)                                                                      \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(w) = 0; (w) < MAX_ACCUMULATOR_WORDS; (w)++)                                        \
    if ((w) < accumulator_words(kind, t))

#pragma omp begin declare target

OUTLINED_IF_INTERPRETED accumulator reducer_start(reducer_kind kind, ot_dtype t) {
  switch (kind) {
  case SUM: return (accumulator){.sum = sum_start(t)};
  case SCALED_SUM: return (accumulator){.scaled_sum = scaled_sum_start(t)};
  case PRODUCT: return (accumulator){.product = product_start(t)};
  case MAXIMUM:
  case MAXIMUM_NUMBER: return (accumulator){.max = max_start(t)};
  case ARGMAX: return (accumulator){.argmax = argmax_start(t)};
  case WELFORD: return (accumulator){.welford = welford_start()};
  case ONLINE_SOFTMAX: return (accumulator){.online_softmax = online_softmax_start(t)};
  }
  __builtin_unreachable();
}

/* All but WELFORD give the same value with `a` and `b` swapped. */
OUTLINED_IF_INTERPRETED accumulator reducer_combine(reducer_kind kind, ot_dtype t, accumulator a,
                                                    accumulator b) {
  switch (kind) {
  case SUM: return (accumulator){.sum = sum_combine(t, a.sum, b.sum)};
  case SCALED_SUM:
    return (accumulator){.scaled_sum = scaled_sum_combine(t, a.scaled_sum, b.scaled_sum)};
  case PRODUCT: return (accumulator){.product = product_combine(t, a.product, b.product)};
  case MAXIMUM: return (accumulator){.max = max_combine(t, a.max, b.max)};
  case MAXIMUM_NUMBER: return (accumulator){.max = max_combine_numbers(t, a.max, b.max)};
  case ARGMAX: return (accumulator){.argmax = argmax_combine(t, a.argmax, b.argmax)};
  case WELFORD: return (accumulator){.welford = welford_combine(t, a.welford, b.welford)};
  case ONLINE_SOFTMAX:
    return (accumulator){.online_softmax =
                             online_softmax_combine(t, a.online_softmax, b.online_softmax)};
  }
  __builtin_unreachable();
}

/* The same within a tile, where `a` comes before `b`. */
OT_INLINE accumulator combine_in_order(reducer_kind kind, ot_dtype t, accumulator a,
                                       accumulator b) {
  if (kind == ARGMAX)
    return (accumulator){.argmax = argmax_combine_in_order(t, a.argmax, b.argmax)};
  return reducer_combine(kind, t, a, b);
}

OT_INLINE finished_value reducer_finish(reducer_kind kind, ot_dtype t, accumulator a) {
  switch (kind) {
  case SUM: return (finished_value){.value = sum_finish(t, a.sum)};
  case SCALED_SUM: return scaled_sum_finish(t, a.scaled_sum);
  case PRODUCT: return product_finish(t, a.product);
  case MAXIMUM:
  case MAXIMUM_NUMBER: return (finished_value){.value = from_bits(max_finish(a.max))};
  case ARGMAX: return (finished_value){.value = from_bits(argmax_finish(a.argmax))};
  case WELFORD: return welford_finish(t, a.welford);
  case ONLINE_SOFTMAX:
    return (finished_value){.value = from_bits(online_softmax_finish(t, a.online_softmax))};
  }
  __builtin_unreachable();
}

/* Of one input. Not for WELFORD and ONLINE_SOFTMAX, which begin from the sums of a run. A
   SCALED_SUM's must be moderate. */
OT_INLINE accumulator accumulator_of(reducer_kind kind, ot_dtype t, element x, uint64_t index) {
  uint64_t real = real_bits(t, x), imaginary = imaginary_bits(t, x);
  switch (kind) {
  case SUM: return (accumulator){.sum = {real, imaginary}};
  case SCALED_SUM: return (accumulator){.scaled_sum = {real, 0, imaginary}};
  case PRODUCT: return (accumulator){.product = {real, 0, imaginary}};
  case ARGMAX: return (accumulator){.argmax = {real, index}};
  default: return (accumulator){.max = {real}};
  }
}

/* The inverse of accumulator_of, without a product's exponent. */
OT_INLINE element running_value(reducer_kind kind, ot_dtype t, accumulator a) {
  switch (kind) {
  case SUM: return from_parts(t, a.sum.real, a.sum.imaginary);
  case PRODUCT: return product_value(t, a.product);
  case ARGMAX: return from_bits(a.argmax.value);
  default: return from_bits(a.max.value);
  }
}

OT_INLINE accumulator load_accumulator(reducer_kind kind, ot_dtype t, uint64_t address) {
  accumulator a = {{0}};
  EACH_WORD (w, kind, t)
    a.words[w] =
        as_element(load_bytes(address + w * sizeof(uint64_t), is_wide_word(kind, t, w) ? 8 : 4))
            .low;
  return a;
}

#pragma omp end declare target
