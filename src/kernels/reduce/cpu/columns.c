/* Each lane takes one column, with the same fold_block as on a GPU. A few columns are read as many,
   with several rows end to end, whose lanes are then merged as a group's are. What lies between
   their rows is merged too, in lanes that nothing reads. */
#include "kernels/reduce/cpu/columns.h"
#include "kernel_shapes.h"
#include "kernels/cpu.h"
#include "kernels/reduce/fold.h"

enum { ROWS_A_TURN = 4, MAX_ROWS = 16 * ROWS_A_TURN, MIN_WIDTH = 16, MIN_ELEMENTS = 128 };

/* X(input, dtype, reducer kind) */
/* clang-format off */
#define COMMON_READS(X, input, k)                                                                  \
  REAL_READS(X, input, k) X(input, OT_U8, k) X(input, OT_I32, k) X(input, OT_I64, k)
#define EACH_VECTOR_LOOP(X)                                                                        \
  COMMON_READS(X, AS_IS, SUM) COMMON_READS(X, KEYED, MAXIMUM) COMMON_READS(X, KEYED, ARGMAX)       \
  REAL_READS(X, AS_IS, PRODUCT) REAL_READS(X, SQUARED, SUM) X(NONZERO, OT_I8, SUM)                 \
  X(NONZERO, OT_I32, SUM)
/* clang-format on */
#define LOOP_CODE(input, dtype, kind) (PAIR_CODE(kind, dtype) * 8 + (uint32_t)(input))

OT_INLINE void set_column_accumulator(reducer_kind kind, ot_dtype t,
                                      column_accumulators *accumulators, size_t i, accumulator x) {
  set_element_at(accumulators->values, dtype_size(t), i, running_value(kind, t, x));
  if (kind == ARGMAX)
    accumulators->rows[i] = (uint32_t)x.argmax.index;
  if (kind == PRODUCT)
    accumulators->exponents[i] = (int32_t)x.product.exponent;
}

/* The rows that are read as one. */
typedef struct {
  char *first;
  size_t pitch, width;
  uint32_t row, joined;
  uint64_t mask;
} wide_row;

/* `count` is 1 or ROWS_A_TURN. */
OT_INLINE INLINES_ITS_CALLS void add_rows(reducer_kind kind, input_kind input, ot_dtype reads,
                                          wide_row w, uint32_t count,
                                          column_accumulators *restrict accumulators) {
  ot_dtype t = accumulator_dtype(kind, input, reads);
  /* Such rows may be the tensor's own memory. */
  if (w.joined > 1)
    prefetch_run((uintptr_t)w.first + PREFETCH_DISTANCE, count * w.pitch);
  numbering rows = {.which = REDUCED, .digit_count = 1, .step = {(uint32_t)w.pitch}};
  EACH_IN_VECTORS (lane, w.width) {
    tile column = {.memory = w.first + lane * dtype_size(reads)};
    thread_share s = {.tile = &column, .reduced = rows, .spacing = 1, .mask = w.mask};
    accumulator x =
        fold_block(kind, t, input, reads, &s, (input_change){.scale = real_of(t, 1)}, 0, count);
    if (kind == ARGMAX)
      x.argmax.index = w.row + (uint32_t)x.argmax.index * w.joined;
    set_column_accumulator(
        kind, t, accumulators, lane,
        combine_in_order(kind, t, column_accumulator(kind, t, accumulators, lane), x));
  }
}

OT_INLINE void combine_halves(reducer_kind kind, ot_dtype t, const columns *s, uint32_t joined,
                              column_accumulators *accumulators) {
  for (uint32_t half = joined / 2; half; half /= 2) {
    size_t upper = (size_t)half * s->period;
    EACH_IN_VECTORS (i, upper) {
      accumulator later = column_accumulator(kind, t, accumulators, upper + i);
      if (kind == ARGMAX)
        later.argmax.index = (uint32_t)later.argmax.index + half;
      set_column_accumulator(
          kind, t, accumulators, i,
          reducer_combine(kind, t, column_accumulator(kind, t, accumulators, i), later));
    }
  }
}

/* Enough to fill some vectors, and to keep each chain of merges short. A power of two. */
static uint32_t rows_to_join(const columns *s) {
  uint32_t joined = 1;
  while (s->period <= 2 * s->width && 2 * joined * s->period <= MAX_COLUMNS &&
         2 * joined * ROWS_A_TURN <= s->rows &&
         (joined * s->period < 2 * MIN_WIDTH || joined * MAX_ROWS < s->rows))
    joined *= 2;
  return joined;
}

OT_INLINE void fold_columns_as(reducer_kind kind, input_kind input, ot_dtype reads, uint64_t mask,
                               const columns *s, char *first, column_accumulators *accumulators) {
  ot_dtype t = accumulator_dtype(kind, input, reads);
  uint32_t joined = rows_to_join(s);
  wide_row w = {first,
                (size_t)joined * s->period * dtype_size(reads),
                (joined - 1) * s->period + s->width,
                0,
                joined,
                mask};
  EACH_IN_VECTORS (i, joined > 1 ? joined * s->period : s->width)
    set_column_accumulator(
        kind, t, accumulators, i,
        accumulator_of(kind, t, running_value(kind, t, reducer_start(kind, t)), 0));
  for (; w.row + ROWS_A_TURN * joined <= s->rows; w.row += ROWS_A_TURN * joined) {
    w.first = first + w.row / joined * w.pitch;
    add_rows(kind, input, reads, w, ROWS_A_TURN, accumulators);
  }
  for (; w.row < s->rows; w.row += joined) {
    w.first = first + w.row / joined * w.pitch;
    w.width = (min_u32(joined, s->rows - w.row) - 1) * s->period + s->width;
    add_rows(kind, input, reads, w, 1, accumulators);
  }
  combine_halves(kind, t, s, joined, accumulators);
}

bool suits_vectors(reducer_kind kind, input_kind input, ot_dtype reads, const columns *s) {
  if (s->period < s->width || s->rows * s->width < MIN_ELEMENTS)
    return false;
  uint32_t joined = rows_to_join(s);
#define HAS_LOOP(input, dtype, kind) case LOOP_CODE(input, dtype, kind):
  switch (LOOP_CODE(input, reads, kind)) {
    EACH_VECTOR_LOOP(HAS_LOOP)
    return joined * s->width >= MIN_WIDTH && s->rows <= joined * MAX_ROWS;
  default: return false;
  }
}

void fold_columns(reducer_kind kind, input_kind input, ot_dtype reads, uint64_t mask,
                  const columns *s, char *first, column_accumulators *accumulators) {
#define RUN_LOOP(input, dtype, kind)                                                               \
  case LOOP_CODE(input, dtype, kind):                                                              \
    fold_columns_as(kind, input, dtype, mask, s, first, accumulators);                             \
    break;
  switch (LOOP_CODE(input, reads, kind)) {
    EACH_VECTOR_LOOP(RUN_LOOP)
  default: __builtin_unreachable();
  }
}
