/* fold, which combines a thread's share of a line, and the dtypes that it is built for. The share
   is not empty. ARGMAX gives an index in the tile. */
#pragma once

#include "kernels/reduce/fold_segment.h"

#if OT_SIMT
#define fold fold_segment
#else
#include "kernels/reduce/cpu/fold.h"
#endif

/* X(input, dtype, ...) for each kind of input that a reducer takes. */
/* clang-format off */
#define REAL_READS(X, input, ...)                                                                  \
  X(input, OT_F16, __VA_ARGS__) X(input, OT_BF16, __VA_ARGS__) X(input, OT_F32, __VA_ARGS__)       \
  X(input, OT_F64, __VA_ARGS__)
#define INEXACT_READS(X, input, ...)                                                               \
  REAL_READS(X, input, __VA_ARGS__) X(input, OT_C64, __VA_ARGS__) X(input, OT_C128, __VA_ARGS__)
#define INTEGER_READS(X, input, ...)                                                               \
  X(input, OT_BOOL, __VA_ARGS__) X(input, OT_I8, __VA_ARGS__) X(input, OT_I16, __VA_ARGS__)        \
  X(input, OT_I32, __VA_ARGS__) X(input, OT_I64, __VA_ARGS__) X(input, OT_U8, __VA_ARGS__)         \
  X(input, OT_U16, __VA_ARGS__)
#define SCAN_READS(X, k) INTEGER_READS(X, AS_IS, k) X(AS_IS, OT_U32, k) INEXACT_READS(X, AS_IS, k)
#define ORDER_READS(X, k) INTEGER_READS(X, KEYED, k) REAL_READS(X, KEYED, k)
#define EACH_REDUCTION_READ(X)                                                                     \
  INEXACT_READS(X, AS_IS, SCALED_SUM) INEXACT_READS(X, SQUARED, SCALED_SUM)                        \
  X(NONZERO, OT_I8, SUM) X(NONZERO, OT_I16, SUM) X(NONZERO, OT_I32, SUM) X(NONZERO, OT_I64, SUM)   \
  X(NONZERO, OT_C128, SUM)
/* clang-format on */

#pragma omp begin declare target

/* Whether the local `kind`, `t`, `input` and `reads` are this combination. */
#define IS_CASE(kind_, input_, dtype)                                                              \
  (kind == (kind_) && t == accumulator_dtype(kind_, input_, dtype) && input == (input_) &&         \
   reads == (dtype))

/* A thread's share of a line, with its group's members interleaved. */
OT_INLINE thread_share find_share(reduce_plan_pointer plan, const tile *t, const group *g) {
  return (thread_share){t,
                        numbering_of(plan, REDUCED),
                        0,
                        g->member,
                        1U << g->bits,
                        reduced_in_tile(plan, t),
                        t->reducer->mask};
}

/* Each of the thread's lines. If groups have several threads, there is one turn, which threads
   with no line take too, since they must reach the shuffles and the barriers. */
#define EACH_LINE(line, g, count)                                                                  \
  OT_NO_UNROLL                                                                                     \
  for (uint32_t(line) = (g).line, end_of_lines = (g).bits ? (line) + 1 : (count);                  \
       (line) < end_of_lines; (line) += REDUCE_TEAM)

#pragma omp end declare target
