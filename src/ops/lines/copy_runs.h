/* How a lone thread copies a tile: run after run. */
#pragma once

#include "ops/common/lone.h"
#include "ops/lines/mirror.h"

OT_INLINE void copy_runs(line_plan_pointer plan, const tile *t, uint32_t tensor) {
  runs r = find_runs(plan, t, tensor);
  uint64_t address = t->at.address[tensor];
  uint64_t all_bytes =
      (uint64_t)plan->line_blocks.value * plan->position_blocks * r.chunks * CHUNK_BYTES;
  uint32_t offset = tile_start(plan, t, tensor), indices[OT_MAX_RANK] = {0};
  for (;;) {
    if (tensor == INPUT)
      __builtin_memcpy(t->memory + offset, &AT(char, address), r.run);
    else
      write_run(address, t->memory + offset, r.run, all_bytes >= MIN_STREAMED_BYTES);
    for (uint32_t i = r.axis_count;;) {
      if (!i--)
        return;
      const run_axis *axis = &plan->tables[i].runs[tensor];
      uint32_t last = axis->extent - t->at.missing * axis->is_cut - 1;
      int64_t steps = indices[i] < last ? 1 : -(int64_t)last;
      indices[i] += (uint32_t)steps;
      offset += (uint32_t)steps * axis->pitch;
      address += (uint64_t)(steps * (axis->pitch + axis->jump));
      if (indices[i])
        break;
    }
  }
}

OT_INLINE void load_tile(line_plan_pointer plan, const tile *t) { copy_runs(plan, t, INPUT); }
OT_INLINE void store_tile(line_plan_pointer plan, const tile *t) { copy_runs(plan, t, OUTPUT); }
