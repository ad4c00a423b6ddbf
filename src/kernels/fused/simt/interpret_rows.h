/* The row shell around the interpreter, for lanes. It adds in the order that compiled lanes do. */
#pragma once

#include "kernels/fused/interpreter.h"
#include "kernels/fused/simt/row_ops.h"

#define EACH_PACKED(i, packed, rows)                                                               \
  OT_NO_UNROLL                                                                                     \
  for (uint32_t(i) = 0, (packed); (i) < MAX_ROW_OPS && ((packed) = row_op_at((rows)->row_ops, i)); \
       (i)++)

#pragma omp begin declare target

/* Folds one vector into the thread's totals. A prefix runs on in `running`. */
OT_INLINE void interpret_vector(const OT_CONSTANT row_plan *rows, const frame *f, uint32_t lanes,
                                uint64_t *running, uint64_t *totals) {
  uint32_t pass = f->row.pass;
  uint64_t values[MAX_ROW_OPS], folded[MAX_ROW_OPS];
  OT_NO_UNROLL
  for (uint32_t lane = 0; lane < lanes; lane++) {
    EACH_PACKED(i, packed, rows)
    values[i] = running[i];
    interpret(f->plan, f->places[0].first + lane, f->tile, 0, rows->ends[pass], pass, values);
    EACH_PACKED(i, packed, rows) {
      folded[i] = lane ? row_combine(packed, folded[i], values[i]) : values[i];
      if (packed_row_op(packed) == OP_ROW_PREFIX)
        running[i] = row_combine(packed, running[i], values[i]);
      if (lane + 1 == lanes)
        totals[i] = row_combine(packed, totals[i], folded[i]);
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
  uint64_t results[MAX_ROW_OPS] = {0}, running[MAX_ROW_OPS], totals[MAX_ROW_OPS];
  OT_NO_UNROLL
  for (f.row.pass = 0; rows->passes >> f.row.pass; f.row.pass++) {
    if (!(rows->passes >> f.row.pass & 1))
      continue;
    EACH_PACKED(i, packed, rows) {
      running[i] = results[i];
      totals[i] = row_start(packed);
    }
    bool is_per_row = f.row.pass > rows->last_pass;
    uint32_t vectors = is_per_row ? !(ot_thread() & ((1U << rows->group_bits) - 1)) : rows->unroll;
    OT_NO_UNROLL
    for (uint32_t u = 0; u < vectors; u++) {
      f.places[0] =
          place_in_row(rows, f.plan, tile, rows->vector_width, rows->unroll, rows->has_prefix, u);
      if (f.places[0].left)
        interpret_vector(rows, &f, is_per_row ? 1 : rows->vector_width, running, totals);
    }
    EACH_PACKED(i, packed, rows)
    if (packed_pass(packed) == f.row.pass)
      results[i] = combine_threads(&f, packed, totals[i]);
  }
}

#pragma omp end declare target
