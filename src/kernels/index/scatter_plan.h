/* A scatter's formula gives a slot and a value for each item. A slot is a row-major position in the
   destination, as an i32 or an i64, or is negative for none. */
#pragma once

#include "base/index_group.h"

/* Two teams fit AMD's 64 KiB. */
#define SCATTER_TABLE_BITS(vendor) ((vendor) == OT_VENDOR_AMD ? 10 : 11)
enum { SCATTER_TILE_BYTES = 16 << 10 };

typedef struct {
  uint64_t destination;
  uint32_t team_tiles;
  uint32_t copy_bits; /* the table has so many entries for a slot, among which the lanes spread */
  ot_combine combine;
  ot_dtype dtype;
  uint32_t slot_size;
  index_group slots;
} __attribute__((aligned(16))) scatter_plan;

#pragma omp begin declare target

/* A tile has its slots, and then its values. */
OT_INLINE uint32_t scatter_tile_items(uint32_t slot_size, uint32_t value_size) {
  uint32_t bytes = slot_size + value_size;
  return SCATTER_TILE_BYTES / (bytes <= 8 ? 8 : bytes <= 16 ? 16 : 32);
}

#pragma omp end declare target
