#include "kernels/index/segment_reduce.h"
#include "kernel_shapes.h"
#include "kernels/fused/form.h"
#include "kernels/fused/kernels.h"
#include "kernels/index/segment_plan.h"

#include <string.h>

static bool is_in_blocks(const segment_plan *plan) { return plan->width.value > MAX_WHOLE_ROW; }

static bool launch_tiles(stream *s, formula *f, const segment_plan *plan, failure *error) {
  place_in_tile_at(&f->e, 0, 0);
  lay_out(&f->e, &f->space);
  memcpy(f->plan, plan, sizeof *plan);
  encode_formula(f, sizeof *plan);
  f->max_thread_elements = (int)(SEGMENT_TILE_BYTES / MAP_THREADS / dtype_size(plan->dtype));
  if (is_in_blocks(plan))
    f->max_vector_width = (int)min_i64(plan->width.value & -plan->width.value, f->max_vector_width);
  set_shell(f, SEGMENT_SHELL, 0,
            (uint32_t[]){(uint32_t)plan->combine, (uint32_t)plan->dtype, is_in_blocks(plan)}, 3);
  return launch_shell(s, f, &interpreted_segments_kernel, 0,
                      (int64_t)plan->tiles * plan->blocks.value, NULL, error);
}

static bool launch_stage(stream *s, segment_plan *plan, segment_stage stage, int64_t items,
                         failure *error) {
  plan->stage = stage;
  return stream_launch(s, &segment_stages_kernel, ceil_div(items, SEGMENT_THREADS), plan,
                       sizeof *plan, NULL, error);
}

static bool launch_with_carries(stream *s, formula *f, segment_plan *plan, failure *error) {
  uint32_t width = plan->width.value;
  if (!launch_stage(s, plan, FIND_TILES, plan->tiles + 1, error) ||
      !launch_tiles(s, f, plan, error))
    return false;
  plan->raised_tiles = 1;
  for (plan->level_rows = plan->tiles; plan->level_rows >= CARRY_RADIX;
       plan->level_rows /= CARRY_RADIX) {
    plan->raised_tiles *= CARRY_RADIX;
    if (!launch_stage(s, plan, RAISE_CARRIES, (int64_t)(plan->level_rows / CARRY_RADIX) * width,
                      error))
      return false;
    plan->level_first += plan->level_rows * width;
  }
  return launch_stage(s, plan, ADD_CARRIES, (int64_t)plan->tiles * width, error);
}

bool launch_segment_reduce(stream *s, formula *f, const segment_work *w, failure *error) {
  ot_dtype dtype = f->e.outputs[0].destination.dtype;
  int64_t rows = f->e.shape.dims[0], width = element_count(&f->e.shape) / rows,
          segments = element_count(&w->offsets.layout) - 1, size = dtype_size(dtype),
          columns = width > MAX_WHOLE_ROW ? 1 << COLUMN_BLOCK_BITS : width,
          steps =
              (SEGMENT_TILE_BYTES / size - (width > MAX_WHOLE_ROW ? 0 : SEGMENT_SKEW)) / columns,
          tiles = ceil_div(rows + segments, steps);
  if (tiles * width > MAX_FORMULA_ELEMENTS)
    return fail(error, OT_BAD_ARGUMENT, "%lld segments of %lld columns are too many for one call",
                (long long)segments, (long long)width);
  segment_plan plan = {.offsets = (uintptr_t)first_element(&w->offsets),
                       .result = (uintptr_t)w->result,
                       .bad_segment = w->bad_segment,
                       .segments = segments,
                       .rows = rows,
                       .first_row = w->first_row,
                       .all_rows = w->all_rows,
                       .width = make_divisor((uint64_t)width),
                       .columns = make_divisor((uint64_t)columns),
                       .blocks = make_divisor((uint64_t)ceil_div(width, columns)),
                       .tiles = (uint32_t)tiles,
                       .tile_steps = (uint32_t)steps,
                       .offset_size = dtype_size(w->offsets.dtype),
                       .combine = w->combine,
                       .dtype = dtype};
  if (tiles == 1)
    return launch_tiles(s, f, &plan, error);
  int64_t start_bytes = ceil_div(tiles + 1, 2) * 16,
          carries = (tiles + tiles / (CARRY_RADIX - 1)) * width;
  block *tables = pool_acquire(s, (size_t)(start_bytes + carries * size), error);
  if (!tables)
    return false;
  plan.starts = (uintptr_t)tables->data;
  plan.carries = plan.starts + (uint64_t)start_bytes;
  bool done = launch_with_carries(s, f, &plan, error);
  pool_release(s, tables);
  return done;
}
