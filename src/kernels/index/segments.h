/* What the launches of a segmented reduction share. */
#pragma once

#include "kernels/index/combine.h"
#include "kernels/index/segment_plan.h"

typedef const OT_CONSTANT segment_plan *segment_plan_pointer;

/* Rows, then the totals of each `radix` of them, and so on. Any range is a few rows of each level.
   The rows are in the tile if the radix is TILE_RADIX, and else at the address. */
typedef struct {
  ot_combine how;
  ot_dtype dtype;
  uint32_t radix, rows, columns;
  uint32_t foot, upper; /* the first elements of the first two levels */
  const OT_LOCAL char *tile;
  uint64_t address;
} pyramid;

#pragma omp begin declare target

OT_INLINE int64_t read_offset(segment_plan_pointer plan, int64_t i) {
  return plan->offset_size == 4 ? ELEMENT_OF(int32_t, plan->offsets, i)
                                : ELEMENT_OF(int64_t, plan->offsets, i);
}

OT_INLINE int64_t clamp_i64(int64_t x, int64_t low, int64_t high) {
  return min_i64(max_i64(x, low), high);
}

/* Whatever the offset is, this is within the formula's rows. */
OT_INLINE int64_t row_at(segment_plan_pointer plan, int64_t offset) {
  return clamp_i64(offset, plan->first_row, plan->first_row + plan->rows) - plan->first_row;
}

OT_INLINE int64_t segments_before(segment_plan_pointer plan, uint32_t tile) {
  return ELEMENT_OF(int64_t, plan->starts, tile);
}

/* `first` is the element of the level's row 0 in the wanted column. */
OT_INLINE element combine_rows(const pyramid *p, element total, uint32_t first, uint32_t begin,
                               uint32_t end) {
  uint32_t size = dtype_size(p->dtype);
#ifdef OT_SPECIALISED
  _Pragma("unroll 3")
#else
  OT_NO_UNROLL
#endif
      for (uint32_t row = begin; row < end; row++) {
    uint32_t at = first + row * p->columns;
    total = combine(p->how, p->dtype, total,
                    p->radix == TILE_RADIX ? read_local(p->tile, at, size)
                                           : load_element(p->address, at, size));
  }
  return total;
}

OT_INLINE element combine_range(const pyramid *p, uint32_t column, uint32_t begin, uint32_t end) {
  element total = identity_of(p->how, p->dtype);
  uint32_t first = p->foot, next = p->upper;
  for (uint32_t rows = p->rows;; first = next, next += (rows /= p->radix) * p->columns) {
    uint32_t low = (begin + p->radix - 1) / p->radix, high = end / p->radix;
    total = combine_rows(p, total, first + column, begin, low < high ? low * p->radix : end);
    if (low >= high)
      return total;
    total = combine_rows(p, total, first + column, high * p->radix, end);
    begin = low;
    end = high;
  }
}

/* One element of the level above the one that starts at `first`. */
OT_INLINE element raise_rows(const pyramid *p, uint32_t first, uint32_t row, uint32_t column) {
  return combine_rows(p, identity_of(p->how, p->dtype),
                      first + row * p->radix * p->columns + column, 0, p->radix);
}

#pragma omp end declare target
