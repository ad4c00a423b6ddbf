/* The row shell around the interpreter, for a CPU thread. */
#pragma once

#include "kernels/fused/cpu/row_shell.h"
#include "kernels/fused/interpreter.h"

OT_INLINE void interpret_in_row(const frame *f) {
  const row_plan *rows = (const row_plan *)f->plan - 1;
  uint64_t values[MAX_ROW_OPS];
  uint32_t count = 0;
  for (; count < MAX_ROW_OPS && row_op_at(rows->row_ops, count); count++)
    values[count] = row_result(f, count, row_op_at(rows->row_ops, count)).low;
  interpret(f->plan, f->places[0].first + (uint32_t)f->places[0].step, NULL, 0,
            rows->ends[f->row.pass], f->row.pass, values);
  for (uint32_t i = 0; i < count; i++)
    collect_operand(f, i, row_op_at(rows->row_ops, i), from_bits(values[i]));
}

OT_INLINE void interpret_rows(const void *plan, uint32_t tile) {
  const row_plan *rows = plan;
  run_rows(rows, tile, 1, rows->row_ops, rows->passes, rows->last_pass, interpret_in_row);
}
