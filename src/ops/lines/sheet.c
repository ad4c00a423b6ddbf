/* Each lane takes one column, with the same fold_block as on a GPU. A narrow sheet is read as a
   wide one, with several rows end to end, whose lanes are then merged as a group's are. What lies
   between its rows is merged too, in lanes that nothing reads. */
#include "ops/lines/sheet.h"
#include "line_tuning.h"
#include "ops/common/lone.h"

enum { THREADS = LINE_THREADS, TEAM = 1, IS_FUSED = false, UNROLLS = true };

#include "ops/lines/fold.h"

enum { ROWS_A_TURN = 4, MAX_ROWS = 16 * ROWS_A_TURN, MIN_WIDTH = 16, MIN_ELEMENTS = 128 };

/* X(term, dtype, monoid) */
/* clang-format off */
#define COMMON_READS(X, term, m)                                                                   \
  REAL_READS(X, term, m) X(term, OT_U8, m) X(term, OT_I32, m) X(term, OT_I64, m)
#define EACH_VECTOR_LOOP(X)                                                                        \
  COMMON_READS(X, AS_IS, ADD) COMMON_READS(X, KEYED, LARGEST) COMMON_READS(X, KEYED, FIRST_LARGEST)\
  REAL_READS(X, AS_IS, MULTIPLY) REAL_READS(X, SQUARED, ADD) X(NONZERO, OT_I8, ADD)                \
  X(NONZERO, OT_I32, ADD)
/* clang-format on */
#define LOOP_CODE(term, dtype, m) (PAIR_CODE(m, dtype) * 8 + (uint32_t)(term))

OT_INLINE state column_state(monoid m, ot_dtype t, const sheet_states *states, size_t i) {
  return (state){
      {element_at(states->values, dtype_size(t), i).low, m == FIRST_LARGEST ? states->rows[i] : 0}};
}

OT_INLINE void set_column_state(monoid m, ot_dtype t, sheet_states *states, size_t i, state x) {
  set_element_at(states->values, dtype_size(t), i, from_bits(x.fields[0]));
  if (m == FIRST_LARGEST)
    states->rows[i] = (uint32_t)x.fields[1];
}

/* The rows that are read as one. */
typedef struct {
  char *first;
  size_t pitch, width;
  uint32_t row, joined;
  uint64_t mask;
} wide_row;

/* `count` is 1 or ROWS_A_TURN. */
OT_INLINE INLINES_ITS_CALLS void add_rows(monoid m, term_kind term, ot_dtype reads, wide_row w,
                                          uint32_t count, sheet_states *restrict states) {
  ot_dtype t = accumulator_for(m, term, reads);
  /* Such rows may be the tensor's own memory. */
  if (w.joined > 1)
    prefetch_run((uintptr_t)w.first + PREFETCH_DISTANCE, count * w.pitch);
  numbering rows = {.which = POSITIONS, .digit_count = 1, .step = {(uint32_t)w.pitch}};
  EACH_IN_VECTORS (lane, w.width) {
    tile column = {.memory = w.first + lane * dtype_size(reads)};
    strand s = {.tile = &column, .positions = rows, .spacing = 1, .mask = w.mask};
    state x = fold_block(m, t, term, reads, &s, 0, 0, count);
    x.fields[1] = w.row + (uint32_t)x.fields[1] * w.joined;
    set_column_state(m, t, states, lane, merge_in_order(m, t, column_state(m, t, states, lane), x));
  }
}

OT_INLINE void merge_halves(monoid m, ot_dtype t, const sheet *s, uint32_t joined,
                            sheet_states *states) {
  for (uint32_t half = joined / 2; half; half /= 2) {
    size_t upper = (size_t)half * s->period;
    EACH_IN_VECTORS (i, upper) {
      state later = column_state(m, t, states, upper + i);
      later.fields[1] = (uint32_t)later.fields[1] + half;
      set_column_state(m, t, states, i, merge(m, t, column_state(m, t, states, i), later));
    }
  }
}

/* Enough to fill some vectors, and to keep each chain of merges short. A power of two. */
static uint32_t rows_to_join(const sheet *s) {
  uint32_t joined = 1;
  while (s->period <= 2 * s->width && 2 * joined * s->period <= SHEET_WIDTH &&
         2 * joined * ROWS_A_TURN <= s->rows &&
         (joined * s->period < 2 * MIN_WIDTH || joined * MAX_ROWS < s->rows))
    joined *= 2;
  return joined;
}

OT_INLINE void fold_columns(monoid m, term_kind term, ot_dtype reads, uint64_t mask, const sheet *s,
                            char *first, sheet_states *states) {
  ot_dtype t = accumulator_for(m, term, reads);
  uint32_t joined = rows_to_join(s);
  wide_row w = {first,
                (size_t)joined * s->period * dtype_size(reads),
                (joined - 1) * s->period + s->width,
                0,
                joined,
                mask};
  EACH_IN_VECTORS (i, joined > 1 ? joined * s->period : s->width)
    set_column_state(m, t, states, i, (state){{identity(m, t).fields[0]}});
  for (; w.row + ROWS_A_TURN * joined <= s->rows; w.row += ROWS_A_TURN * joined) {
    w.first = first + w.row / joined * w.pitch;
    add_rows(m, term, reads, w, ROWS_A_TURN, states);
  }
  for (; w.row < s->rows; w.row += joined) {
    w.first = first + w.row / joined * w.pitch;
    w.width = (min_u32(joined, s->rows - w.row) - 1) * s->period + s->width;
    add_rows(m, term, reads, w, 1, states);
  }
  merge_halves(m, t, s, joined, states);
}

bool suits_vectors(const reducer *r, const sheet *s) {
  if (s->period < s->width || s->rows * s->width < MIN_ELEMENTS)
    return false;
  uint32_t joined = rows_to_join(s);
#define HAS_LOOP(term, dtype, m) case LOOP_CODE(term, dtype, m):
  switch (LOOP_CODE(r->term, r->reads, r->monoid)) {
    EACH_VECTOR_LOOP(HAS_LOOP)
    return joined * s->width >= MIN_WIDTH && s->rows <= joined * MAX_ROWS;
  default: return false;
  }
}

void fold_sheet(const reducer *r, const sheet *s, char *first, sheet_states *states) {
#define RUN_LOOP(term, dtype, m)                                                                   \
  case LOOP_CODE(term, dtype, m): fold_columns(m, term, dtype, r->mask, s, first, states); break;
  switch (LOOP_CODE(r->term, r->reads, r->monoid)) {
    EACH_VECTOR_LOOP(RUN_LOOP)
  default: __builtin_unreachable();
  }
}
