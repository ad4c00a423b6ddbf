/* The row shell around the interpreter, for lanes. It adds in the order that compiled lanes do. */
#pragma once

#include "kernels/fused/interpreter.h"
#include "kernels/fused/simt/row_ops.h"

#define EACH_PACKED(i, packed, rows)                                                               \
  OT_NO_UNROLL                                                                                     \
  for (uint32_t(i) = 0, (packed); (i) < MAX_ROW_OPS && ((packed) = row_op_at((rows)->row_ops, i)); \
       (i)++)

/* A value for each row op. As one object whose address the interpreter takes, they stay in scratch:
   indexing them in registers would cost resident waves. */
typedef struct {
  uint64_t values[MAX_ROW_OPS], folded[MAX_ROW_OPS], totals[MAX_ROW_OPS], results[MAX_ROW_OPS];
  uint64_t running[MAX_ROW_OPS]; /* a result, or a prefix as it runs on */
} row_values;

#pragma omp begin declare target

/* Folds one vector into the thread's totals. */
OT_INLINE void interpret_vector(const OT_CONSTANT row_plan *rows, const frame *f, uint32_t lanes,
                                row_values *v) {
  uint32_t pass = f->row.pass;
  OT_NO_UNROLL
  for (uint32_t lane = 0; lane < lanes; lane++) {
    EACH_PACKED(i, packed, rows)
    v->values[i] = v->running[i];
    interpret(f->plan, f->places[0].first + lane, f->tile, 0, rows->ends[pass], pass, v->values);
    EACH_PACKED(i, packed, rows) {
      v->folded[i] = lane ? row_combine(packed, v->folded[i], v->values[i]) : v->values[i];
      if (packed_row_op(packed) == OP_ROW_PREFIX)
        v->running[i] = row_combine(packed, v->running[i], v->values[i]);
      if (lane + 1 == lanes)
        v->totals[i] = row_combine(packed, v->totals[i], v->folded[i]);
    }
  }
}

OT_INLINE void interpret_rows(const void *plan, uint32_t tile) {
  OT_SHARED uint64_t exchange[MAP_THREADS];
  const OT_CONSTANT row_plan *rows = IN_PLAN(row_plan, (uintptr_t)plan, 0);
  frame f;
  f.plan = IN_PLAN(formula_plan, (uintptr_t)plan, sizeof *rows);
  f.tile = (OT_LOCAL char *)exchange;
  f.row.group_bits = rows->group_bits;
  row_values all = {0}, *v = &all;
  OT_NO_UNROLL
  for (f.row.pass = 0; rows->passes >> f.row.pass; f.row.pass++) {
    if (!(rows->passes >> f.row.pass & 1))
      continue;
    EACH_PACKED(i, packed, rows) {
      v->running[i] = v->results[i];
      v->totals[i] = row_start(packed);
    }
    bool is_per_row = f.row.pass > rows->last_pass;
    uint32_t vectors = is_per_row ? !(ot_thread() & ((1U << rows->group_bits) - 1)) : rows->unroll;
    OT_NO_UNROLL
    for (uint32_t u = 0; u < vectors; u++) {
      f.places[0] =
          place_in_row(rows, f.plan, tile, rows->vector_width, rows->unroll, rows->has_prefix, u);
      if (f.places[0].left)
        interpret_vector(rows, &f, is_per_row ? 1 : rows->vector_width, v);
    }
    EACH_PACKED(i, packed, rows)
    if (packed_pass(packed) == f.row.pass)
      v->results[i] = combine_threads(&f, packed, v->totals[i]);
  }
}

#pragma omp end declare target
