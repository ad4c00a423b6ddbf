/* The small launches before and after the shell of a segmented reduction. A thread has one item. */
#include "kernels/index/segments.h"

#pragma omp begin declare target

OT_INLINE void find_tile(segment_plan_pointer plan, uint32_t tile) {
  int64_t low = 0;
  for (int64_t high = plan->segments; low < high;) {
    int64_t tried = (low + high) / 2;
    if (row_at(plan, read_offset(plan, tried + 1)) + tried < (int64_t)tile * plan->tile_steps)
      low = tried + 1;
    else
      high = tried;
  }
  ELEMENT_OF(int64_t, plan->starts, tile) = low;
}

/* A raised row is read only if one segment has the carries of all its tiles. */
OT_INLINE bool is_in_one_segment(segment_plan_pointer plan, uint32_t row) {
  return segments_before(plan, row * plan->raised_tiles + 1) ==
         segments_before(plan, (row + 1) * plan->raised_tiles);
}

/* To the first segment that ends in the tile. */
OT_INLINE void add_carries(segment_plan_pointer plan, const pyramid *p, uint32_t tile,
                           uint32_t column) {
  int64_t segment = segments_before(plan, tile);
  if (segment == segments_before(plan, tile + 1))
    return;
  int64_t began_in = (row_at(plan, read_offset(plan, segment)) + segment) / plan->tile_steps;
  int64_t at = segment * p->columns + column;
  uint32_t size = dtype_size(p->dtype);
  if (began_in < tile)
    write_global(plan->result, at, size,
                 combine(p->how, p->dtype, combine_range(p, column, (uint32_t)began_in, tile),
                         load_element(plan->result, at, size)));
}

OT_INLINE void run_stage(const void *argument, uint32_t team) {
  segment_plan_pointer plan = IN_PLAN(segment_plan, argument, 0);
  const uint32_t width = plan->width.value, tiles = plan->tiles;
  const pyramid p = {plan->combine, plan->dtype, CARRY_RADIX,  tiles, width, 0,
                     tiles * width, NULL,        plan->carries};
  for (uint32_t turn = 0; turn < SEGMENT_THREADS / OT_TEAM_SIZE(SEGMENT_THREADS); turn++) {
    uint32_t item = team * SEGMENT_THREADS + turn + ot_thread(), row = item,
             column = divmod(&row, &plan->width);
    if (plan->stage == FIND_TILES && item <= tiles)
      find_tile(plan, item);
    else if (plan->stage == RAISE_CARRIES && row < plan->level_rows / CARRY_RADIX &&
             is_in_one_segment(plan, row))
      write_global(plan->carries, plan->level_first + plan->level_rows * width + item,
                   dtype_size(p.dtype), raise_rows(&p, plan->level_first, row, column));
    else if (plan->stage == ADD_CARRIES && row < tiles)
      add_carries(plan, &p, row, column);
  }
}

#pragma omp end declare target

static void segment_stages_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_stage(plan, first_tile + ot_team());
}

const kernel segment_stages_kernel = {"segment_stages", segment_stages_region, SEGMENT_THREADS};
