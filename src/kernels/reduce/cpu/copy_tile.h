/* How a CPU thread copies a tile: run after run. */
#pragma once

#include "kernels/cpu.h"
#include "kernels/reduce/shared_tile.h"

typedef struct {
  uint64_t address;
  uint32_t offset, bytes;
  uint32_t indices[OT_MAX_RANK];
} run_cursor;

OT_INLINE run_cursor first_run(reduce_plan_pointer plan, const tile *t, uint32_t tensor) {
  return (run_cursor){
      t->at.address[tensor], tile_start(plan, t, tensor), find_runs(plan, t, tensor).run, {0}};
}

/* False after the last. */
OT_INLINE bool next_run(reduce_plan_pointer plan, const tile *t, uint32_t tensor, run_cursor *run) {
  for (uint32_t i = plan->shared[tensor].axis_count; i--;) {
    const run_axis *axis = &plan->tables[i].runs[tensor];
    uint32_t last = axis->extent - t->at.missing * axis->is_cut - 1;
    int64_t steps = run->indices[i] < last ? 1 : -(int64_t)last;
    run->indices[i] += (uint32_t)steps;
    run->offset += (uint32_t)steps * axis->pitch;
    run->address += (uint64_t)(steps * (axis->pitch + axis->jump));
    if (run->indices[i])
      return true;
  }
  return false;
}

OT_INLINE void copy_runs(reduce_plan_pointer plan, const tile *t, uint32_t tensor) {
  uint64_t all_bytes = (uint64_t)plan->kept_blocks.value * plan->reduced_blocks *
                       plan->shared[tensor].chunks * CHUNK_BYTES;
  run_cursor run = first_run(plan, t, tensor);
  do
    if (tensor == INPUT)
      __builtin_memcpy(t->memory + run.offset, &AT(char, run.address), run.bytes);
    else
      write_run(run.address, t->memory + run.offset, run.bytes, all_bytes >= MIN_STREAMED_BYTES);
  while (next_run(plan, t, tensor, &run));
}

/* A tile that is one run, and is only read, needs no copy. */
OT_INLINE void load_tile(reduce_plan_pointer plan, tile *t, bool is_only_read) {
  if (is_only_read && !plan->shared[INPUT].axis_count)
    t->memory = &AT(char, t->at.address[INPUT] - tile_start(plan, t, INPUT));
  else
    copy_runs(plan, t, INPUT);
}

OT_INLINE void store_tile(reduce_plan_pointer plan, const tile *t, uint32_t batch) {
  (void)batch;
  copy_runs(plan, t, OUTPUT);
}
