/* Brings one step of an operand to shared memory: TILE_SIDE rows by STEP_BYTES of depth. An
   element's address is the sum of an entry for its row and one for its depth, so any axes and
   strides are packed on the way. What lies outside the operand becomes 0. */
#pragma once

#include "kernels/gemm/tile_origin.h"

#include <omptensor/offload/matrix.h>

enum {
  TILE_THREADS = 2 * TILE_SIDE,
  TILE_TEAM = OT_TEAM_SIZE(TILE_THREADS),
  OPERAND_CHUNKS = TILE_SIDE * STEP_BYTES / CHUNK_BYTES,
  CHUNKS_A_THREAD = OPERAND_CHUNKS / TILE_TEAM,
  PADDED_OPERAND_BYTES = TILE_SIDE * (STEP_BYTES + MAX_ROW_PADDING),
  /* The table of depths is a ring of two blocks. */
  DEPTH_BLOCK = 64,
  ELEMENTS_IN_FLIGHT = 8,
  /* A count of rows or depths with which every test for an edge folds away. */
  NO_EDGE = 1 << 30
};

typedef struct {
  uint64_t rows[TILE_SIDE], depths[2 * DEPTH_BLOCK];
} operand_tables;

typedef struct {
  const OT_LOCAL operand_tables *tables;
  uint32_t rows; /* that exist */
  bool runs_along_depth, is_chunked, is_twisted;
  ot_dtype dtype;
} operand;

typedef struct {
  OT_LOCAL char *tile;
  uint32_t ring_index, depths; /* of its first depth; how many exist */
} operand_step;

/* Chunks that are in registers on their way, where copies cannot go on their own. */
typedef struct {
  chunk chunks[CHUNKS_A_THREAD];
} chunks_in_flight;

#pragma omp begin declare target

OT_INLINE uint32_t step_depth(ot_form form) { return STEP_BYTES / ot_form_size(form); }

/* The tile keeps the operand's direction where the unit allows. The padding spreads the lanes of a
   fragment over all banks. */
OT_INLINE ot_shared_tile tile_layout(ot_form form, bool runs_along_depth,
                                     const OT_LOCAL char *first) {
  uint32_t size = ot_form_size(form);
  if (runs_along_depth && ot_form_unit(form) != OT_UNIT_PLAIN)
    return (ot_shared_tile){first, STEP_BYTES + (size == 8 ? MAX_ROW_PADDING : 16), size};
  return (ot_shared_tile){first, size, TILE_SIDE * size + (size == 2 ? 16 : 32)};
}

/* Where a thread's `turn`th unit from number `first` on lies, if a unit is `width` elements of a
   run. A team of lanes covers whole runs. */
OT_INLINE ot_position position_in_step(ot_form form, bool runs_along_depth, uint32_t first,
                                       uint32_t turn, uint32_t width) {
  uint32_t run = runs_along_depth ? step_depth(form) : TILE_SIDE,
           shift = (uint32_t)__builtin_ctz(run);
  uint32_t index = (first + (OT_HAS_LANES ? 0 : turn)) * width, along = index & (run - 1);
  uint32_t across = (index >> shift) + (OT_HAS_LANES ? turn * (TILE_TEAM * width >> shift) : 0);
  return runs_along_depth ? (ot_position){across, along} : (ot_position){along, across};
}

OT_INLINE uint64_t source_of(const operand *x, const operand_step *step, ot_position at) {
  return x->tables->rows[at.row] + x->tables->depths[step->ring_index + at.column];
}

OT_INLINE bool exists(const operand *x, const operand_step *step, ot_position at) {
  return at.row < x->rows && at.column < step->depths;
}

OT_INLINE OT_LOCAL char *place_of(ot_form form, bool runs_along_depth, const operand_step *step,
                                  ot_position at) {
  ot_shared_tile layout = tile_layout(form, runs_along_depth, step->tile);
  return (OT_LOCAL char *)ot_tile_element(&layout, at);
}

/* With `depths` or `rows` that end inside a chunk, a step goes by elements. */
OT_INLINE bool goes_in_chunks(ot_form form, const operand *x, uint32_t depths) {
  uint32_t run = x->runs_along_depth ? depths : x->rows;
  return x->is_chunked && run % (CHUNK_BYTES / ot_form_size(form)) == 0;
}

/* All addresses are read first: a read of shared memory would wait for the copy before it. */
OT_INLINE void begin_units(ot_form form, bool runs_along_depth, const operand *x,
                           const operand_step *step, uint32_t first, uint32_t bytes,
                           chunks_in_flight *held) {
  uint32_t width = bytes / ot_form_size(form);
  uint64_t sources[CHUNKS_A_THREAD];
  OT_UNROLL
  for (uint32_t i = 0; i < CHUNKS_A_THREAD; i++)
    sources[i] = source_of(x, step, position_in_step(form, runs_along_depth, first, i, width));
  OT_UNROLL
  for (uint32_t i = 0; i < CHUNKS_A_THREAD; i++) {
    ot_position at = position_in_step(form, runs_along_depth, first, i, width);
    if (COPIES_ARE_ASYNC)
      ot_native_copy_or_clear(place_of(form, runs_along_depth, step, at), sources[i], bytes,
                              exists(x, step, at));
    else
      held->chunks[i] = exists(x, step, at) ? AT(chunk, sources[i]) : 0;
  }
}

/* The right operand of a complex product is read as [[re, im], [-im, re]] over depth and column. */
OT_INLINE uint64_t load_element(ot_form form, const operand *x, const operand_step *step,
                                ot_position at) {
  uint32_t size = ot_is_half_form(form) ? 2
                  : form >= OT_FORM_U32 ? dtype_size(x->dtype)
                                        : ot_form_size(form);
  uint64_t address =
      source_of(x, step, at) + (uint32_t)(((at.row ^ at.column) & x->is_twisted) * size);
  return exists(x, step, at) ? as_element(load_bytes(address, size)).low : 0;
}

OT_INLINE void store_element(ot_form form, const operand *x, ot_position at, uint64_t bits,
                             OT_LOCAL char *to) {
  uint32_t size = ot_form_size(form);
  if (form >= OT_FORM_U32)
    bits = as_integer(x->dtype, from_bits(bits));
  else if (!ot_is_half_form(form))
    bits ^= (uint64_t)(at.column & ~at.row & x->is_twisted) << (8 * size - 1);
  else if (size == 4)
    bits = from_f32(as_f32(form == OT_FORM_F16 ? OT_F16 : OT_BF16, from_bits(bits))).low;
  if (size == 2)
    *(OT_LOCAL aliased_u16 *)to = (uint16_t)bits;
  else if (size == 4)
    *(OT_LOCAL aliased_u32 *)to = (uint32_t)bits;
  else
    *(OT_LOCAL aliased_u64 *)to = bits;
}

OT_INLINE void load_elements(ot_form form, const operand *x, const operand_step *step) {
  bool runs_along_depth = x->runs_along_depth;
  uint32_t count = TILE_SIDE * step_depth(form), first = ot_pin(ot_thread());
  uint32_t size = ot_form_size(form);
  if (COPIES_ARE_ASYNC && size >= 4 && dtype_size(x->dtype) == size && !x->is_twisted) {
    OT_NO_UNROLL
    for (; first < count; first += CHUNKS_A_THREAD * TILE_TEAM)
      begin_units(form, runs_along_depth, x, step, first, size, NULL);
    return;
  }
  uint32_t batch = min_u32(form >= OT_FORM_U32 ? 2 : ELEMENTS_IN_FLIGHT, count / TILE_TEAM);
  OT_NO_UNROLL
  for (; first < count; first += batch * TILE_TEAM) {
    uint64_t bits[ELEMENTS_IN_FLIGHT] = {0};
    OT_EACH_BELOW (i, batch, ELEMENTS_IN_FLIGHT)
      bits[i] = load_element(form, x, step, position_in_step(form, runs_along_depth, first, i, 1));
    OT_EACH_BELOW (i, batch, ELEMENTS_IN_FLIGHT) {
      ot_position at = position_in_step(form, runs_along_depth, first, i, 1);
      store_element(form, x, at, bits[i], place_of(form, runs_along_depth, step, at));
    }
  }
}

OT_INLINE void begin_chunks(ot_form form, const operand *x, const operand_step *step,
                            chunks_in_flight *held) {
  if (x->runs_along_depth && ot_form_unit(form) != OT_UNIT_PLAIN)
    begin_units(form, true, x, step, ot_thread(), CHUNK_BYTES, held);
  else
    begin_units(form, false, x, step, ot_thread(), CHUNK_BYTES, held);
}

OT_INLINE void end_step(ot_form form, const operand *x, const operand_step *step,
                        const chunks_in_flight *held) {
  if (COPIES_ARE_ASYNC || !goes_in_chunks(form, x, step->depths))
    return;
  OT_UNROLL
  for (uint32_t i = 0; i < CHUNKS_A_THREAD; i++) {
    ot_position at = position_in_step(form, x->runs_along_depth, ot_thread(), i,
                                      CHUNK_BYTES / ot_form_size(form));
    *(OT_LOCAL chunk *)place_of(form, x->runs_along_depth, step, at) = held->chunks[i];
  }
}

OT_INLINE operand describe_operand(ot_form form, const OT_CONSTANT tiled_plan *plan,
                                   const tile_origin *o, uint32_t side,
                                   const OT_LOCAL operand_tables *tables) {
  operand x = {.tables = tables + side,
               .rows = count_inside(plan, ROWS + side, o->first[side], TILE_SIDE),
               .runs_along_depth = plan->access[side].runs_along_depth,
               .is_twisted = side == RIGHT && !ot_is_half_form(form) && plan->pair_shift,
               .dtype = part_dtype(plan->p.reads)};
  x.is_chunked = plan->access[side].is_chunked && dtype_size(x.dtype) == ot_form_size(form) &&
                 !(x.runs_along_depth && ot_form_unit(form) == OT_UNIT_PLAIN);
  return x;
}

OT_INLINE void locate_rows(const OT_CONSTANT tiled_plan *plan, const tile_origin *o,
                           OT_LOCAL operand_tables *tables) {
  const OT_CONSTANT product *p = &plan->p;
  for (uint32_t i = ot_thread(); i < 2 * TILE_SIDE; i += TILE_TEAM) {
    uint32_t side = i / TILE_SIDE, row = i % TILE_SIDE;
    uint64_t index = (uint64_t)(side ? o->first[RIGHT] : o->first[LEFT]) + row;
    tables[side].rows[row] =
        p->addresses[side] + locate(&p->groups[BATCH], o->batch, side, 1).of[0] +
        locate(&p->groups[ROWS + side], index >> (side & plan->pair_shift), side, 1).of[0];
  }
}

/* Fills the block of the ring that starts `depth` into the split. */
OT_INLINE void locate_depths(ot_form form, const OT_CONSTANT tiled_plan *plan, const tile_origin *o,
                             uint32_t depth, OT_LOCAL operand_tables *tables) {
  for (uint32_t i = ot_thread(); i < 2 * DEPTH_BLOCK; i += TILE_TEAM) {
    uint32_t side = i / DEPTH_BLOCK, pairs = plan->pair_shift;
    uint32_t k = depth + i % DEPTH_BLOCK;
    tables[side].depths[k % (2 * DEPTH_BLOCK)] =
        locate(&plan->p.groups[DEPTH], ((uint64_t)o->first_depth + k) >> pairs, side, 1).of[0] +
        (uint32_t)(side == LEFT ? (k & pairs) * ot_form_size(form) : 0);
  }
}

#pragma omp end declare target
