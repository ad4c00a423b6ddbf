/* How the machine's threads find, load and store their chunks. */
#pragma once

#include "ops/common/chunk.h"
#include "ops/map/machine.h"
#include "tuning.h"

enum { TEAM = OT_TEAM_SIZE(MAP_THREADS) };

#define EACH_CHUNK(c) OT_UNROLL for (size_t(c) = 0; (c) < CHUNKS; (c)++)

#pragma omp begin declare target

typedef const OT_CONSTANT map_plan *plan_pointer;

/* The index of the first element of a tile's chunk; at least the count if it has none. In a patch,
   a wave covers 4 chunks of each of 8 rows, which fills sectors along both axes. */
OT_INLINE uint32_t first_of_chunk(plan_pointer plan, uint32_t tile, uint32_t position) {
  uint32_t lanes = plan->lanes;
  if (!plan->patch_rows)
    return (tile * MAP_TILE_CHUNKS + position) * lanes;
  uint32_t column = peel(&tile, &plan->patches_across) * MAP_PATCH_COLUMNS + (position & 3) +
                    (position >> 3 & 12);
  uint32_t row = tile * MAP_PATCH_ROWS + (position >> 2 & 7) + (position >> 7) * 8;
  uint32_t width = IN_PLAN(divisor, plan, plan->dims_at)->value;
  /* A row owns the chunks that start in it. */
  uint32_t first = ((row * width + lanes - 1) & -lanes) + column * lanes;
  return row < plan->patch_rows && first < (row + 1) * width ? first : plan->count;
}

/* An element's address, and how many elements from it on are `stride` apart. */
typedef struct {
  uint64_t address, stride;
  uint32_t run;
} place;

OT_INLINE place locate(plan_pointer plan, const map_step *step, uint32_t index) {
  if (!step->strides_at)
    return (place){step->data[0] + (uint64_t)index * step->size, step->size, plan->count - index};
  const OT_CONSTANT divisor *dim = IN_PLAN(divisor, plan, plan->dims_at), *end = dim + plan->rank;
  const OT_CONSTANT uint64_t *stride = IN_PLAN(uint64_t, plan, step->strides_at);
  uint32_t column = peel(&index, dim);
  place p = {step->data[0] + column * *stride, *stride, dim->value - column};
  OT_NO_UNROLL
  while (++dim < end)
    p.address += peel(&index, dim) * *++stride;
  return p;
}

OT_INLINE chunk load_spaced(place p, uint32_t lanes, uint32_t size) {
  chunk loaded[CHUNK_BYTES], result = 0;
  _Pragma("unroll") for (uint32_t i = 0; i < CHUNK_BYTES / size; i++, p.address += p.stride)
      loaded[i] = i < lanes ? load_bytes(p.address, size) : 0;
  _Pragma("unroll") for (uint32_t i = 0; i < CHUNK_BYTES / size; i++) result =
      put_element(result, size, i, as_element(loaded[i]));
  return result;
}

OT_INLINE bool is_one_access(place p, uint32_t lanes, uint32_t size) {
  return lanes == 1 || (p.stride == size && !(p.address & (lanes * size - 1)));
}

OT_INLINE chunk load_chunk(plan_pointer plan, const map_step *step, uint32_t first) {
  uint32_t lanes = plan->lanes, size = step->size;
  chunk result = 0;
  if (first >= plan->count)
    return result;
  place p = locate(plan, step, first);
  if (p.run >= lanes && is_one_access(p, lanes, size))
    return load_bytes(p.address, lanes * size);
  if (p.run >= lanes)
    return size == 4   ? load_spaced(p, lanes, 4)
           : size == 2 ? load_spaced(p, lanes, 2)
           : size == 1 ? load_spaced(p, lanes, 1)
                       : load_spaced(p, lanes, 8);
  OT_NO_UNROLL
  for (uint32_t i = 0; i * size < CHUNK_BYTES; i++, p.address += p.stride, p.run--) {
    bool exists = i < lanes && first + i < plan->count;
    if (exists && !p.run)
      p = locate(plan, step, first + i);
    result = shift_element(result, exists ? load_bytes(p.address, size) : 0, size);
  }
  return result;
}

OT_INLINE void store_chunk(plan_pointer plan, const map_step *step, uint32_t first, chunk value) {
  uint32_t lanes = plan->lanes, size = step->size, end = min_u32(first + lanes, plan->count);
  place p = {0};
  OT_NO_UNROLL
  for (uint32_t index = first; index < end; index++, p.address += p.stride, p.run--) {
    if (!p.run)
      p = locate(plan, step, index);
    bool whole = index == first && p.run >= lanes && is_one_access(p, lanes, size);
    store_bytes(p.address, whole ? lanes * size : size, value);
    if (whole)
      return;
    value = shift_element(value, value, size);
  }
}

#pragma omp end declare target
