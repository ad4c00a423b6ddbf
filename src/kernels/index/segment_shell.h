/* The shell that reduces the segments of a formula's results: see segment_plan.h. */
#pragma once

#include "kernels/fused/fill_runs.h"
#include "kernels/index/segments.h"

typedef struct {
  int64_t begin, end;
} segment_bounds;

#pragma omp begin declare target

OT_INLINE segment_bounds read_bounds(segment_plan_pointer plan, int64_t segment) {
  return (segment_bounds){read_offset(plan, min_i64(segment, plan->segments)),
                          read_offset(plan, min_i64(segment + 1, plan->segments))};
}

OT_INLINE void raise_tile(segment_plan_pointer plan, const pyramid *p, OT_LOCAL char *tile) {
  uint32_t first = p->foot, next = p->upper;
  OT_NO_UNROLL
  for (uint32_t rows = p->rows / TILE_RADIX; rows;
       first = next, next += rows * p->columns, rows /= TILE_RADIX) {
    for (uint32_t item = ot_thread(); item < rows * p->columns; item += MAP_TEAM) {
      uint32_t row = item, column = divmod(&row, &plan->columns);
      write_local(tile, next + item, dtype_size(p->dtype), raise_rows(p, first, row, column));
    }
    ot_barrier();
  }
}

OT_INLINE void run_segments(segment_plan_pointer plan, uint32_t team, const tile_formula *c,
                            ot_combine how, ot_dtype dtype, bool in_blocks) {
  OT_SHARED chunk memory[SEGMENT_TILE_BYTES / CHUNK_BYTES * TILE_RADIX / (TILE_RADIX - 1)];
  const uint32_t size = dtype_size(dtype), width = plan->width.value, columns = plan->columns.value;
  const uint32_t left = in_blocks ? divmod(&team, &plan->blocks) << COLUMN_BLOCK_BITS : 0,
                 tile = team;
  const uint32_t own_columns = min_u32(width - left, columns);
  int64_t first = 0, last = plan->segments;
  if (plan->starts) {
    first = segments_before(plan, tile);
    last = segments_before(plan, tile + 1);
  }
  const int64_t step = (int64_t)tile * plan->tile_steps,
                top = clamp_i64(step - first, 0, plan->rows),
                bottom = clamp_i64(step + plan->tile_steps - last, top, plan->rows);
  /* These arrive while the tile is filled. */
  segment_bounds bounds = read_bounds(plan, first + divide(ot_thread(), &plan->columns));
  const uint32_t rows = (uint32_t)(bottom - top), start = (uint32_t)top * width + left,
                 skew = in_blocks || !rows ? 0 : start % (OT_SIMT ? c->vector_width : 1);
  fill_runs(c, (OT_LOCAL char *)memory,
            in_blocks ? (index_runs){start, own_columns, rows, width, COLUMN_BLOCK_BITS}
                      : one_run(start - skew, skew + rows * width));
  ot_barrier();
  const pyramid p = {how,
                     dtype,
                     TILE_RADIX,
                     rows,
                     columns,
                     skew,
                     SEGMENT_TILE_BYTES / size,
                     (OT_LOCAL char *)memory,
                     0};
  raise_tile(plan, &p, (OT_LOCAL char *)memory);
  /* Only bad offsets give a tile more ends than steps, and then some of those are bad. */
  const uint32_t ends = (uint32_t)min_i64(last - first, INT32_MAX / MAX_WHOLE_ROW - 1);
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < (ends + 1) * columns; item += MAP_TEAM) {
    uint32_t own = item, column = divmod(&own, &plan->columns);
    if (item >= MAP_TEAM)
      bounds = read_bounds(plan, first + own);
    if (own < ends &&
        (bounds.begin < 0 || bounds.end < bounds.begin || bounds.end > plan->all_rows))
      ot_publish(plan->bad_segment, (uint64_t)(first + own + 1));
    if (column >= own_columns || (own == ends && plan->tiles == 1))
      continue;
    int64_t begin = clamp_i64(row_at(plan, bounds.begin), top, bottom),
            end = clamp_i64(row_at(plan, bounds.end), begin, bottom);
    write_global(own < ends ? plan->result : plan->carries,
                 (own < ends ? first + own : tile) * width + left + column, size,
                 combine_range(&p, column, (uint32_t)(begin - top), (uint32_t)(end - top)));
  }
}

#pragma omp end declare target
