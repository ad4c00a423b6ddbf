/* The row shell, and the row ops as a formula calls them. `i` is an op's number, and `packed` is as
   pack_row_op gives it. */
#include "kernels/fused/bitcode.h"

#if OT_SIMT
#include "kernels/fused/simt/row_ops.h"
#else
#include "kernels/fused/cpu/row_shell.h"
#endif

#pragma omp begin declare target

void formula_body(const frame *f);
uint64_t formula_reducers(void);

#if OT_SIMT

ir_value op_row_combine(uint32_t packed, ir_value a, ir_value b) {
  return to_ir(from_bits(row_combine(packed, a.x, b.x)));
}

/* A vector's total, if the row has that vector. */
ir_value op_row_mask(const frame *f, uint32_t packed, uint32_t u, ir_value x) {
  return to_ir(from_bits(f->places[u].left ? x.x : row_start(packed)));
}

ir_value op_row_threads(const frame *f, uint32_t packed, ir_value x) {
  return to_ir(from_bits(combine_threads(f, packed, x.x)));
}

void row_shell(const void *plan, uint32_t tile, uint32_t vector_width, uint32_t unroll,
               uint32_t has_prefix, uint32_t passes, uint32_t last_pass) {
  (void)passes, (void)last_pass;
  OT_SHARED uint64_t exchange[MAP_THREADS];
  const OT_CONSTANT row_plan *rows = IN_PLAN(row_plan, plan, 0);
  frame f;
  f.plan = IN_PLAN(formula_plan, plan, sizeof *rows);
  f.tile = (OT_LOCAL char *)exchange;
  f.row.group_bits = rows->group_bits;
  EACH_VECTOR (u, unroll)
    f.places[u] = place_in_row(rows, f.plan, tile, vector_width, unroll, has_prefix, u);
  formula_body(&f);
}

#else

/* Gives `x`, which the later passes need not compute again. */
ir_value op_row_operand(const frame *f, uint32_t packed, uint32_t i, ir_value x) {
  collect_operand(f, i, packed, from_ir(x));
  return f->row.pass > packed_pass(packed)
             ? to_ir(read_part(f, i, dtype_size(packed_row_dtype(packed))))
             : x;
}

ir_value op_row_result(const frame *f, uint32_t packed, uint32_t i) {
  return to_ir(row_result(f, i, packed));
}

void row_shell(const void *plan, uint32_t tile, uint32_t loop_width, uint32_t unroll,
               uint32_t has_prefix, uint32_t passes, uint32_t last_pass) {
  (void)unroll, (void)has_prefix;
  run_rows(plan, tile, loop_width, formula_reducers(), passes, last_pass, formula_body);
}

#endif

#pragma omp end declare target
