/* How a CPU thread combines a row. Each row op has a part of the tile for its operand, and a last
   part has the prefix. `packed` is as pack_row_op gives it. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/fused/frame.h"
#include "kernels/fused/row_plan.h"

enum {
  /* The parts start in different sets of the cache. */
  ROW_PART_BYTES = MAX_ROW_BYTES + 5 * CPU_CACHE_LINE,
  PREFIX_PART = MAX_ROW_OPS,
  ROW_CHAIN = 16 /* so many terms are added in sequence, and so many such sums side by side */
};

OT_INLINE element read_part(const frame *f, uint32_t part, uint32_t size) {
  const char *memory = f->tile + (size_t)part * ROW_PART_BYTES;
  size_t at = f->places[0].step + f->places[0].in_tile;
  /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): an earlier pass has filled it. */
  return from_bits(size == 4 ? ((const aliased_u32 *)memory)[at]
                             : ((const aliased_u64 *)memory)[at]);
}

OT_INLINE void collect_operand(const frame *f, uint32_t i, uint32_t packed, element x) {
  if (f->row.pass == packed_pass(packed))
    store_element_in_tile(f->places[0], f->tile + (size_t)i * ROW_PART_BYTES,
                          dtype_size(packed_row_dtype(packed)), x);
}

OT_INLINE element row_result(const frame *f, uint32_t i, uint32_t packed) {
  if (f->row.pass <= packed_pass(packed))
    return from_bits(0);
  return packed_row_op(packed) == OP_ROW_PREFIX
             ? read_part(f, PREFIX_PART, dtype_size(packed_row_dtype(packed)))
             : from_bits(f->row.results[i]);
}

#define ROW_PLUS(a, b) ((a) + (b))
/* A NaN wins. */
#define ROW_LARGER(a, b) (((a) > (b)) | __builtin_isnan(a) ? (a) : (b))
#define EACH_CHAIN(k, count)                                                                       \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(k) = 0; (k) < (count); (k)++)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_ROW_FOLD(name, type, bits, combine, start)                                          \
  OT_INLINE uint64_t name(const char *part, uint32_t length) {                                     \
    typedef type scalar __attribute__((may_alias));                                                \
    const scalar *x = (const scalar *)part, *whole = x + (length - length % ROW_CHAIN);            \
    type totals[ROW_CHAIN], chains[ROW_CHAIN], rest = start;                                       \
    EACH_CHAIN(k, ROW_CHAIN) totals[k] = start;                                                    \
    OT_NO_UNROLL                                                                                   \
    while (x < whole) {                                                                            \
      EACH_CHAIN(k, ROW_CHAIN) chains[k] = start;                                                  \
      OT_NO_UNROLL                                                                                 \
      for (uint32_t i = 0; i < ROW_CHAIN && x < whole; i++, x += ROW_CHAIN)                        \
        EACH_CHAIN(k, ROW_CHAIN) chains[k] = combine(chains[k], x[k]);                             \
      EACH_CHAIN(k, ROW_CHAIN) totals[k] = combine(totals[k], chains[k]);                          \
    }                                                                                              \
    EACH_CHAIN(level, 4)                                                                           \
    EACH_CHAIN(k, ROW_CHAIN / 2)                                                                   \
    if (k < ROW_CHAIN / 2U >> level)                                                               \
      totals[k] = combine(totals[k], totals[k + (ROW_CHAIN / 2U >> level)]);                       \
    OT_NO_UNROLL                                                                                   \
    for (uint32_t i = 0; i < length % ROW_CHAIN; i++)                                              \
      rest = combine(rest, x[i]);                                                                  \
    return OT_BITCAST(bits, (type)combine(totals[0], rest));                                       \
  }

#define DEFINE_ROW_PREFIX(name, type, start)                                                       \
  OT_INLINE void name(const char *part, char *prefix, uint32_t length) {                           \
    typedef type scalar __attribute__((may_alias));                                                \
    type high = start, middle = start;                                                             \
    OT_NO_UNROLL                                                                                   \
    for (uint32_t at = 0; at < length;) {                                                          \
      type base = high + middle, low = start;                                                      \
      OT_NO_UNROLL                                                                                 \
      for (uint32_t end = min_u32(at + ROW_CHAIN, length); at < end; at++) {                       \
        ((scalar *)prefix)[at] = base + low;                                                       \
        low += ((const scalar *)part)[at];                                                         \
      }                                                                                            \
      middle += low;                                                                               \
      if (at % (ROW_CHAIN * ROW_CHAIN) == 0) {                                                     \
        high += middle;                                                                            \
        middle = start;                                                                            \
      }                                                                                            \
    }                                                                                              \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_ROW_FOLD(row_sum_i64, uint64_t, uint64_t, ROW_PLUS, 0)
DEFINE_ROW_FOLD(row_sum_f32, float, uint32_t, ROW_PLUS, -0.0F)
DEFINE_ROW_FOLD(row_sum_f64, double, uint64_t, ROW_PLUS, -0.0)
DEFINE_ROW_FOLD(row_max_i64, int64_t, uint64_t, __builtin_elementwise_max, INT64_MIN)
DEFINE_ROW_FOLD(row_max_f32, float, uint32_t, ROW_LARGER, -__builtin_inff())
DEFINE_ROW_FOLD(row_max_f64, double, uint64_t, ROW_LARGER, -__builtin_inf())
DEFINE_ROW_PREFIX(row_prefix_i64, uint64_t, 0)
DEFINE_ROW_PREFIX(row_prefix_f32, float, -0.0F)
DEFINE_ROW_PREFIX(row_prefix_f64, double, -0.0)

#define FOR_ROW_DTYPE(t, name, ...)                                                                \
  ((t) == OT_I64   ? name##_i64(__VA_ARGS__)                                                       \
   : (t) == OT_F32 ? name##_f32(__VA_ARGS__)                                                       \
                   : name##_f64(__VA_ARGS__))

/* A prefix fills its part, and gives 0. */
OT_INLINE uint64_t combine_part(char *tile, uint32_t i, uint32_t packed, uint32_t length) {
  ot_dtype t = packed_row_dtype(packed);
  const char *part = tile + (size_t)i * ROW_PART_BYTES;
  if (packed_row_op(packed) == OP_ROW_SUM)
    return FOR_ROW_DTYPE(t, row_sum, part, length);
  if (packed_row_op(packed) == OP_ROW_MAX)
    return FOR_ROW_DTYPE(t, row_max, part, length);
  FOR_ROW_DTYPE(t, row_prefix, part, tile + (size_t)PREFIX_PART * ROW_PART_BYTES, length);
  return 0;
}
