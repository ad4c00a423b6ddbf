#include "kernels/copy/strided_kernel.h"
#include "kernel_shapes.h"
#include "kernels/copy/unaligned.h"

enum { TEAM = OT_TEAM_SIZE(STRIDED_THREADS), BATCH = STRIDED_TILE_ITEMS / STRIDED_THREADS };

#pragma omp begin declare target

typedef const OT_CONSTANT strided_piece *piece_pointer;
typedef const OT_CONSTANT strided_axis *axis_pointer;

/* Where each item of a thread's batch lies: its run's addresses, and its step along the run. */
typedef struct {
  uint64_t from[BATCH], to[BATCH];
  uint32_t step[BATCH];
} places;

OT_INLINE places find_places(piece_pointer piece, axis_pointer axes, uint32_t first_item) {
  places p;
  uint32_t rest[BATCH];
  OT_UNROLL
  for (uint32_t i = 0; i < BATCH; i++) {
    rest[i] = first_item + i * TEAM;
    p.step[i] = divmod(&rest[i], &axes->size);
    p.from[i] = piece->from;
    p.to[i] = piece->to;
  }
  OT_NO_UNROLL
  for (axis_pointer axis = axes + 1; axis < axes + piece->rank; axis++) {
    OT_UNROLL
    for (uint32_t i = 0; i < BATCH; i++) {
      uint64_t index = divmod(&rest[i], &axis->size);
      p.from[i] += index * (uint64_t)axis->from_stride;
      p.to[i] += index * (uint64_t)axis->to_stride;
    }
  }
  return p;
}

OT_INLINE void copy_units(const places *p, uint32_t count, uint32_t unit) {
  chunk values[BATCH] = {0};
  OT_UNROLL
  for (uint32_t i = 0; i < BATCH; i++)
    if (i * TEAM < count)
      values[i] = load_bytes(p->from[i] + (uint64_t)p->step[i] * unit, unit);
  OT_UNROLL
  for (uint32_t i = 0; i < BATCH; i++)
    if (i * TEAM < count)
      store_bytes(p->to[i] + (uint64_t)p->step[i] * unit, unit, values[i]);
}

OT_INLINE void copy_unaligned(const places *p, uint32_t count, piece_pointer piece) {
  covering_words covers[BATCH] = {0};
  int32_t starts[BATCH], run = piece->run;
  uint64_t begin = piece->source_begin, end = piece->source_end;
  OT_UNROLL
  for (uint32_t i = 0; i < BATCH; i++) {
    starts[i] = (int32_t)(p->step[i] * CHUNK_BYTES) - (int32_t)(p->to[i] % CHUNK_BYTES);
    if (i * TEAM < count && starts[i] < run)
      covers[i] = load_cover(p->from[i] + (uint64_t)starts[i], begin, end);
  }
  OT_UNROLL
  for (uint32_t i = 0; i < BATCH; i++)
    if (i * TEAM < count && starts[i] < run)
      store_clipped(p->to[i] + (uint64_t)starts[i], covered_chunk(covers[i]), -starts[i],
                    run - starts[i]);
}

OT_INLINE piece_pointer piece_of_tile(piece_pointer pieces, uint32_t count, uint32_t tile) {
  while (count > 1) {
    uint32_t half = count / 2;
    piece_pointer middle = pieces + half;
    pieces = middle->first_tile <= tile ? middle : pieces;
    count -= half;
  }
  return pieces;
}

OT_INLINE void copy_tile(const void *argument, uint32_t tile) {
  const OT_CONSTANT strided_plan *plan = IN_PLAN(strided_plan, (uintptr_t)argument, 0);
  piece_pointer pieces = IN_PLAN(strided_piece, plan, sizeof *plan);
  piece_pointer piece = piece_of_tile(pieces, plan->piece_count, tile);
  axis_pointer axes = IN_PLAN(strided_axis, pieces + plan->piece_count, 0) + piece->first_axis;
  uint32_t first = (tile - piece->first_tile) * STRIDED_TILE_ITEMS + ot_thread();
  for (uint32_t start = 0; start < STRIDED_TILE_ITEMS; start += BATCH * TEAM) {
    if (first + start >= piece->items)
      return;
    uint32_t count = piece->items - first - start;
    places p = find_places(piece, axes, first + start);
    switch (piece->unit) {
    case 0: copy_unaligned(&p, count, piece); break;
    case 1: copy_units(&p, count, 1); break;
    case 2: copy_units(&p, count, 2); break;
    case 4: copy_units(&p, count, 4); break;
    case 8: copy_units(&p, count, 8); break;
    default: copy_units(&p, count, CHUNK_BYTES);
    }
  }
}

#pragma omp end declare target

static void strided_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  copy_tile(plan, first_tile + ot_team());
}

const kernel strided_kernel = {"strided", strided_region, STRIDED_THREADS};
