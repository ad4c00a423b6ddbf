/* Brings one step of an operand to shared memory: `tile_side` rows by STEP_BYTES of k. An
   element's address is the sum of an entry for its row and one for its k, so any axes and
   strides are packed on the way. What lies outside the operand becomes 0. */
#pragma once

#include "kernels/gemm/tile_origin.h"

#include <omptensor/offload/matrix.h>

#define TILE_THREADS(tile_side) (2 * (tile_side))
#define PADDED_OPERAND_BYTES(tile_side) ((tile_side) * (STEP_BYTES + MAX_ROW_PADDING))

enum {
  /* Of a step. It is the same for lanes whatever the side. */
  MAX_CHUNKS_A_THREAD =
      LARGE_TILE_SIDE * STEP_BYTES / CHUNK_BYTES / OT_TEAM_SIZE(TILE_THREADS(LARGE_TILE_SIDE)),
  /* The table of k is a ring of two blocks. */
  K_BLOCK = 64,
  ELEMENTS_IN_FLIGHT = 8,
  /* A count of rows or of k with which every test for an edge folds away. */
  NO_EDGE = 1 << 30
};

/* An operand's table has an entry for each row of the tile, and then the ring for k. */
#define TABLE_ENTRIES(tile_side) ((tile_side) + 2 * K_BLOCK)

typedef struct {
  const OT_LOCAL uint64_t *table;
  uint32_t rows; /* that exist */
  bool is_k_major, is_chunked;
  ot_dtype dtype;
} tile_source;

typedef struct {
  OT_LOCAL char *tile;
  uint32_t ring_index, ks; /* of its first k; how many exist */
} operand_step;

/* Chunks that are in registers on their way, where copies cannot go on their own. */
typedef struct {
  chunk chunks[MAX_CHUNKS_A_THREAD];
} chunks_in_flight;

#pragma omp begin declare target

OT_INLINE uint32_t tile_team(uint32_t tile_side) {
  (void)tile_side;
  return OT_TEAM_SIZE(TILE_THREADS(tile_side));
}

OT_INLINE uint32_t chunks_a_thread(uint32_t tile_side) {
  return tile_side * STEP_BYTES / CHUNK_BYTES / tile_team(tile_side);
}

OT_INLINE OT_LOCAL uint64_t *table_of(uint32_t tile_side, OT_LOCAL uint64_t *tables,
                                      uint32_t side) {
  return tables + (size_t)side * TABLE_ENTRIES(tile_side);
}

OT_INLINE uint32_t step_k(ot_mma_type type) { return STEP_BYTES / ot_mma_size(type); }

/* The tile keeps the operand's direction where the unit allows. The padding spreads the lanes of a
   fragment over all banks. */
OT_INLINE ot_shared_tile tile_layout(ot_mma_type type, uint32_t tile_side, bool is_k_major,
                                     const OT_LOCAL char *first) {
  uint32_t size = ot_mma_size(type);
  if (is_k_major && ot_mma_unit(type) != OT_UNIT_PLAIN)
    return (ot_shared_tile){first, STEP_BYTES + (size == 8 ? MAX_ROW_PADDING : 16), size};
  return (ot_shared_tile){first, size, tile_side * size + (size == 2 ? 16 : 32)};
}

/* Where a thread's `turn`th unit from number `first` on lies, if a unit is `width` elements of a
   run. A team of lanes covers whole runs. */
OT_INLINE ot_position position_in_step(ot_mma_type type, uint32_t tile_side, bool is_k_major,
                                       uint32_t first, uint32_t turn, uint32_t width) {
  uint32_t run = is_k_major ? step_k(type) : tile_side, shift = (uint32_t)__builtin_ctz(run);
  uint32_t index = (first + (OT_SIMT ? 0 : turn)) * width, along = index & (run - 1);
  uint32_t across =
      (index >> shift) + (OT_SIMT ? turn * (tile_team(tile_side) * width >> shift) : 0);
  return is_k_major ? (ot_position){across, along} : (ot_position){along, across};
}

OT_INLINE uint64_t source_of(uint32_t tile_side, const tile_source *x, const operand_step *step,
                             ot_position at) {
  return x->table[at.row] + (x->table + tile_side)[step->ring_index + at.column];
}

OT_INLINE bool exists(const tile_source *x, const operand_step *step, ot_position at) {
  return at.row < x->rows && at.column < step->ks;
}

OT_INLINE OT_LOCAL char *place_of(ot_mma_type type, uint32_t tile_side, bool is_k_major,
                                  const operand_step *step, ot_position at) {
  ot_shared_tile layout = tile_layout(type, tile_side, is_k_major, step->tile);
  return (OT_LOCAL char *)ot_tile_element(&layout, at);
}

/* With `ks` or `rows` that end inside a chunk, a step goes by elements. */
OT_INLINE bool goes_in_chunks(ot_mma_type type, const tile_source *x, uint32_t ks) {
  uint32_t run = x->is_k_major ? ks : x->rows;
  return x->is_chunked && run % (CHUNK_BYTES / ot_mma_size(type)) == 0;
}

/* All addresses are read first: a read of shared memory would wait for the copy before it. */
OT_INLINE void begin_units(ot_mma_type type, uint32_t tile_side, bool is_k_major,
                           const tile_source *x, const operand_step *step, uint32_t first,
                           uint32_t bytes, chunks_in_flight *held) {
  uint32_t width = bytes / ot_mma_size(type);
  uint64_t sources[MAX_CHUNKS_A_THREAD];
  OT_EACH_BELOW (i, chunks_a_thread(tile_side), MAX_CHUNKS_A_THREAD)
    sources[i] = source_of(tile_side, x, step,
                           position_in_step(type, tile_side, is_k_major, first, i, width));
  OT_EACH_BELOW (i, chunks_a_thread(tile_side), MAX_CHUNKS_A_THREAD) {
    ot_position at = position_in_step(type, tile_side, is_k_major, first, i, width);
    if (COPIES_ARE_ASYNC)
      ot_native_copy_or_clear(place_of(type, tile_side, is_k_major, step, at), sources[i], bytes,
                              exists(x, step, at));
    else
      held->chunks[i] = exists(x, step, at) ? AT(chunk, sources[i]) : 0;
  }
}

OT_INLINE uint64_t load_element(ot_mma_type type, uint32_t tile_side, const tile_source *x,
                                const operand_step *step, ot_position at) {
  uint32_t size = ot_is_half_mma(type) ? 2
                  : type >= OT_MMA_U32 ? dtype_size(x->dtype)
                                       : ot_mma_size(type);
  uint64_t address = source_of(tile_side, x, step, at);
  return exists(x, step, at) ? as_element(load_bytes(address, size)).low : 0;
}

OT_INLINE void store_element(ot_mma_type type, const tile_source *x, uint64_t bits,
                             OT_LOCAL char *to) {
  uint32_t size = ot_mma_size(type);
  if (type >= OT_MMA_U32)
    bits = as_integer(x->dtype, from_bits(bits));
  else if (ot_is_half_mma(type) && size == 4)
    bits = from_f32(as_f32(type == OT_MMA_F16 ? OT_F16 : OT_BF16, from_bits(bits))).low;
  if (size == 2)
    *(OT_LOCAL aliased_u16 *)to = (uint16_t)bits;
  else if (size == 4)
    *(OT_LOCAL aliased_u32 *)to = (uint32_t)bits;
  else
    *(OT_LOCAL aliased_u64 *)to = bits;
}

OT_INLINE void load_elements(ot_mma_type type, uint32_t tile_side, const tile_source *x,
                             const operand_step *step) {
  bool is_k_major = x->is_k_major;
  uint32_t count = tile_side * step_k(type), first = ot_pin(ot_thread());
  uint32_t size = ot_mma_size(type);
  if (size >= 4 && COPIES_ARE_ASYNC && dtype_size(x->dtype) == size) {
    OT_NO_UNROLL
    for (; first < count; first += chunks_a_thread(tile_side) * tile_team(tile_side))
      begin_units(type, tile_side, is_k_major, x, step, first, size, NULL);
    return;
  }
  uint32_t batch =
      min_u32(type >= OT_MMA_U32 ? 2 : ELEMENTS_IN_FLIGHT, count / tile_team(tile_side));
  OT_NO_UNROLL
  for (; first < count; first += batch * tile_team(tile_side)) {
    uint64_t bits[ELEMENTS_IN_FLIGHT] = {0};
    OT_EACH_BELOW (i, batch, ELEMENTS_IN_FLIGHT)
      bits[i] = load_element(type, tile_side, x, step,
                             position_in_step(type, tile_side, is_k_major, first, i, 1));
    OT_EACH_BELOW (i, batch, ELEMENTS_IN_FLIGHT) {
      ot_position at = position_in_step(type, tile_side, is_k_major, first, i, 1);
      store_element(type, x, bits[i], place_of(type, tile_side, is_k_major, step, at));
    }
  }
}

OT_INLINE void begin_chunks(ot_mma_type type, uint32_t tile_side, const tile_source *x,
                            const operand_step *step, chunks_in_flight *held) {
  if (x->is_k_major && ot_mma_unit(type) != OT_UNIT_PLAIN)
    begin_units(type, tile_side, true, x, step, ot_thread(), CHUNK_BYTES, held);
  else
    begin_units(type, tile_side, false, x, step, ot_thread(), CHUNK_BYTES, held);
}

OT_INLINE void end_step(ot_mma_type type, uint32_t tile_side, const tile_source *x,
                        const operand_step *step, const chunks_in_flight *held) {
  if (COPIES_ARE_ASYNC || !goes_in_chunks(type, x, step->ks))
    return;
  OT_EACH_BELOW (i, chunks_a_thread(tile_side), MAX_CHUNKS_A_THREAD) {
    ot_position at = position_in_step(type, tile_side, x->is_k_major, ot_thread(), i,
                                      CHUNK_BYTES / ot_mma_size(type));
    *(OT_LOCAL chunk *)place_of(type, tile_side, x->is_k_major, step, at) = held->chunks[i];
  }
}

OT_INLINE bool is_complex_product(ot_mma_type type, const OT_CONSTANT tiled_plan *plan) {
  return !ot_is_half_mma(type) && type < OT_MMA_U32 && plan->pair_shift;
}

/* Whether an operand's tile has the parts of a complex number along k, and not along its own group.
 */
OT_INLINE bool has_parts_along_k(ot_mma_type type, const OT_CONSTANT tiled_plan *plan,
                                 uint32_t side) {
  return side == LEFT || (plan->access[RIGHT].is_k_major && ot_mma_unit(type) != OT_UNIT_PLAIN);
}

OT_INLINE tile_source describe_source(ot_mma_type type, uint32_t tile_side,
                                      const OT_CONSTANT tiled_plan *plan, const tile_origin *o,
                                      uint32_t side, OT_LOCAL uint64_t *tables) {
  tile_source x = {.table = table_of(tile_side, tables, side),
                   .rows = count_inside(plan, ROWS + side, o->first[side], tile_side),
                   .is_k_major = plan->access[side].is_k_major,
                   .dtype = part_dtype(plan->p.reads)};
  x.is_chunked = plan->access[side].is_chunked && dtype_size(x.dtype) == ot_mma_size(type) &&
                 !(x.is_k_major && ot_mma_unit(type) == OT_UNIT_PLAIN);
  return x;
}

OT_INLINE void fill_row_table(ot_mma_type type, uint32_t tile_side,
                              const OT_CONSTANT tiled_plan *plan, const tile_origin *o,
                              OT_LOCAL uint64_t *tables) {
  const OT_CONSTANT product *p = &plan->p;
  for (uint32_t i = ot_thread(); i < 2 * tile_side; i += tile_team(tile_side)) {
    uint32_t side = i / tile_side, row = i % tile_side;
    uint64_t index = (uint64_t)(side ? o->first[RIGHT] : o->first[LEFT]) + row;
    table_of(tile_side, tables, side)[row] =
        p->addresses[side] + locate(&p->groups[BATCH], o->batch, side, 1).of[0] +
        locate(&p->groups[ROWS + side], index >> (side & plan->pair_shift), side, 1).of[0] +
        (uint32_t)(has_parts_along_k(type, plan, side)
                       ? 0
                       : (row & plan->pair_shift) * ot_mma_size(type));
  }
}

/* Fills the block of the ring that starts `k` into the split. Along one axis it follows from the
   two before it, which spares the loop a wait for the plan. */
OT_INLINE void fill_k_table(ot_mma_type type, uint32_t tile_side,
                            const OT_CONSTANT tiled_plan *plan, const tile_origin *o, uint32_t k,
                            OT_LOCAL uint64_t *tables) {
  for (uint32_t i = ot_thread(); i < 2 * K_BLOCK; i += tile_team(tile_side)) {
    uint32_t side = i / K_BLOCK, own = k + i % K_BLOCK, entry = own % (2 * K_BLOCK);
    OT_LOCAL uint64_t *ring = table_of(tile_side, tables, side) + tile_side;
    if (k > K_BLOCK && o->k_is_one_axis) {
      ring[entry] = 2 * ring[entry ^ K_BLOCK] - ring[entry];
      continue;
    }
    uint32_t pairs = plan->pair_shift;
    ring[entry] =
        locate(&plan->p.groups[K_AXES], ((uint64_t)o->first_k + own) >> pairs, side, 1).of[0] +
        (uint32_t)(has_parts_along_k(type, plan, side) ? (own & pairs) * ot_mma_size(type) : 0);
  }
}

#pragma omp end declare target
