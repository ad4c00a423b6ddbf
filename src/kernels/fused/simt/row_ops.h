/* How a group of lanes combines a row. A thread folds each of its vectors, then those in turn, and
   the group then combines its threads. `packed` is as pack_row_op gives it. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/fused/frame.h"
#include "kernels/fused/row_plan.h"
#include "kernels/reduce/group.h"

#pragma omp begin declare target

OT_INLINE reducer_kind row_reducer(uint32_t packed) {
  return packed_row_op(packed) == OP_ROW_MAX ? MAXIMUM : SUM;
}

OT_INLINE uint64_t row_start(uint32_t packed) {
  return reducer_start(row_reducer(packed), packed_row_dtype(packed)).words[0];
}

OT_INLINE uint64_t row_combine(uint32_t packed, uint64_t a, uint64_t b) {
  ot_dtype t = packed_row_dtype(packed);
  return row_reducer(packed) == MAXIMUM ? larger(t, a, b) : plus(t, a, b);
}

/* The row's total, or for a prefix that of the earlier threads. All of the team must call it. */
OT_INLINE uint64_t combine_threads(const frame *f, uint32_t packed, uint64_t own) {
  group g = find_group(MAP_THREADS, 0, f->row.group_bits);
  accumulator before, total = scan_group(row_reducer(packed), packed_row_dtype(packed), &g,
                                         (OT_LOCAL uint64_t *)f->tile, (accumulator){{own}},
                                         FOR_EVERY_MEMBER, &before);
  return packed_row_op(packed) == OP_ROW_PREFIX ? before.words[0] : total.words[0];
}

OT_INLINE vector_place place_in_row(const OT_CONSTANT row_plan *rows, formula_plan_pointer plan,
                                    uint32_t tile, uint32_t vector_width, uint32_t unroll,
                                    bool has_prefix, uint32_t u) {
  uint32_t bits = rows->group_bits, member = ot_thread() & ((1U << bits) - 1);
  uint32_t row = tile * rows->rows_a_tile + (ot_thread() >> bits),
           column = (has_prefix ? member * unroll + u : (u << bits) + member) * vector_width;
  return place_at(plan, row * rows->length + column, row < rows->count && column < rows->length, 0);
}

#pragma omp end declare target
