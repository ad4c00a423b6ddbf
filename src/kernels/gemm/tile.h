/* The portable product: a team sums a square of `tile_side`, a constant. Steps of the operands pass
   through a ring in shared memory, and each wave multiplies its own fragments of them. */
#pragma once

#include "kernels/gemm/epilogue.h"
#include "kernels/gemm/operand_tile.h"
#include "kernels/long_plan.h"

enum {
  /* Of a wave's share. */
  MAX_FRAGMENTS_ACROSS = OT_SIMT ? 4 : LARGE_TILE_SIDE / OT_TILE,
  MAX_FRAGMENTS_DOWN = MAX_WAVE_FRAGMENTS / MAX_FRAGMENTS_ACROSS
};

/* In a kernel's top function. */
#define DECLARE_TILE_MEMORY(memory, tile_side)                                                     \
  OT_SHARED struct {                                                                               \
    _Alignas(128) char steps[PRODUCT_STAGES(tile_side)][2][PADDED_OPERAND_BYTES(tile_side)];       \
    uint64_t tables[2][TABLE_ENTRIES(tile_side)];                                                  \
  } arrays;                                                                                        \
  _Static_assert(sizeof arrays <= OT_SHARED_BYTES, "a team's memory is too large");                \
  _Static_assert(PRODUCT_STAGES(tile_side) == 2 || TILE_THREADS(tile_side) >= 4 * K_BLOCK,         \
                 "waves behind must fill no table");                                               \
  tile_memory memory = {(OT_LOCAL char *)arrays.steps, (OT_LOCAL uint64_t *)arrays.tables}

typedef struct {
  OT_LOCAL char *steps; /* and at the end, the strips */
  OT_LOCAL uint64_t *tables;
} tile_memory;

typedef struct {
  ot_fragment sums[MAX_WAVE_FRAGMENTS];
  uint32_t row, column;   /* of the first, in the tile */
  uint32_t rows, columns; /* that exist */
  uint32_t is_twisted;
  bool awaits; /* the next step, inside its products */
} wave_share;

#pragma omp begin declare target

OT_INLINE uint32_t fragments_across(uint32_t tile_side) {
  return min_u32(MAX_FRAGMENTS_ACROSS, tile_side / OT_TILE);
}

OT_INLINE uint32_t waves_across(uint32_t tile_side) {
  return tile_side / OT_TILE / fragments_across(tile_side);
}

OT_INLINE uint32_t fragments_down(uint32_t tile_side) {
  return tile_side / OT_TILE * waves_across(tile_side) / (tile_team(tile_side) / OT_WAVE);
}

OT_INLINE OT_LOCAL char *step_at(uint32_t tile_side, const tile_memory *memory, uint32_t stage,
                                 uint32_t side) {
  return memory->steps + (2 * (size_t)stage + side) * PADDED_OPERAND_BYTES((size_t)tile_side);
}

OT_INLINE void load_at(ot_mma_type type, ot_side side, ot_shared_tile tile, uint32_t row,
                       uint32_t k, ot_fragment *f) {
  tile.first = ot_tile_element(&tile, (ot_position){row, k});
  ot_load_fragment(type, side, &tile, f);
}

/* As load_at, for the right operand. That of a complex product is twisted: its tile has each run
   twice, and is read as [[re, im], [-im, re]] over k and column. */
OT_INLINE void load_right_at(ot_mma_type type, ot_shared_tile tile, uint32_t row, uint32_t k,
                             uint32_t is_twisted, ot_fragment *f) {
  uint32_t size = ot_mma_size(type);
  if (ot_is_half_mma(type) || type >= OT_MMA_U32) {
    load_at(type, OT_RIGHT_FACTOR, tile, row, k, f);
    return;
  }
  ot_position lane = ot_operand_position(type, OT_RIGHT_FACTOR, ot_thread() % OT_WAVE, 0);
  tile.first = ot_tile_element(&tile, (ot_position){row + lane.row, k + lane.column});
  OT_EACH_SLOT (slot, ot_operand_slots(type, OT_RIGHT_FACTOR)) {
    ot_position at = ot_operand_position(type, OT_RIGHT_FACTOR, 0, slot);
    uint32_t odd_row = (lane.row ^ at.row) & is_twisted,
             odd_k = ((ot_mma_k(type) == 1 ? k : lane.column) ^ at.column) & is_twisted;
    uint32_t along = tile.k_pitch == size ? odd_k : odd_row,
             across = tile.k_pitch == size ? odd_row : odd_k;
    const OT_LOCAL char *from =
        ot_tile_element(&tile, at) + (across ? along ? -(int32_t)size : (int32_t)size : 0);
    uint32_t sign = (odd_k & ~odd_row) << 31;
    if (size == 8)
      f->longs[slot] = OT_IN_SHARED(uint64_t, from) ^ (uint64_t)sign << 32;
    else if (ot_sum_size(type) == 8)
      f->doubles[slot] = OT_BITCAST(float, OT_IN_SHARED(uint32_t, from) ^ sign);
    else
      f->words[slot] = OT_IN_SHARED(uint32_t, from) ^ sign;
  }
}

/* In a long ring it is the step after the one that this turn multiplies. */
OT_INLINE void await_step(uint32_t tile_side) {
  if (COPIES_ARE_ASYNC) {
    ot_native_close_batch();
    if (PRODUCT_STAGES(tile_side) == 2)
      OT_NATIVE_AWAIT_BATCHES(0);
    else
      OT_NATIVE_AWAIT_BATCHES(1);
  }
  ot_barrier();
}

/* Lanes multiply `across` columns of fragments, a constant; a test between them would stall the
   matrix unit. A CPU thread skips each empty fragment. A wave that `awaits` does so with its first
   fragments loaded. */
OT_INLINE void multiply_at(ot_mma_type type, uint32_t tile_side, const ot_shared_tile *tiles,
                           uint32_t k, uint32_t across, uint32_t is_twisted, bool awaits,
                           wave_share *w) {
  uint32_t down = OT_SIMT ? fragments_down(tile_side) : (w->rows + OT_TILE - 1) / OT_TILE;
  ot_fragment left[MAX_FRAGMENTS_DOWN];
  OT_EACH_BELOW (i, down, MAX_FRAGMENTS_DOWN)
    load_at(type, OT_LEFT_FACTOR, tiles[LEFT], w->row + i * OT_TILE, k, &left[i]);
  OT_EACH_BELOW (j, OT_SIMT ? across : (w->columns + OT_TILE - 1) / OT_TILE, MAX_FRAGMENTS_ACROSS) {
    ot_fragment right;
    load_right_at(type, tiles[RIGHT], w->column + j * OT_TILE, k, is_twisted, &right);
    if (awaits && !j)
      await_step(tile_side);
    OT_EACH_BELOW (i, down, MAX_FRAGMENTS_DOWN)
      ot_multiply_fragments(type, &left[i], &right, &w->sums[i * fragments_across(tile_side) + j]);
  }
}

/* How far the inner loop is unrolled, for elements of this size. */
OT_INLINE uint32_t products_a_turn(uint32_t size) {
  return !OT_SIMT ? 1 : size == 8 ? WIDE_PRODUCTS_A_TURN : MAX_PRODUCTS_A_TURN;
}

/* `step` holds both operands, of which `ks` exist; the rest is zeros. */
OT_INLINE void multiply_step_as(ot_mma_type type, uint32_t tile_side, bool left_along_k,
                                bool right_along_k, const OT_LOCAL char *step, uint32_t ks,
                                uint32_t across, uint32_t is_twisted, wave_share *w) {
  ot_shared_tile tiles[] = {
      tile_layout(type, tile_side, left_along_k, step),
      tile_layout(type, tile_side, right_along_k, step + PADDED_OPERAND_BYTES((size_t)tile_side))};
  uint32_t each = ot_mma_k(type),
           turn = min_u32(products_a_turn(ot_mma_size(type)), step_k(type) / each);
  OT_NO_UNROLL
  for (uint32_t k = 0; k < min_u32(ks, step_k(type)); k += turn * each)
    OT_EACH_BELOW (i, turn, MAX_PRODUCTS_A_TURN)
      multiply_at(type, tile_side, tiles, k + i * each, across, is_twisted, w->awaits && !k && !i,
                  w);
}

/* With constant directions, the offsets of all fragments are constants. */
OT_INLINE void multiply_step(ot_mma_type type, uint32_t tile_side, const tile_source *x,
                             const OT_LOCAL char *step, uint32_t ks, wave_share *w) {
  bool left = x[LEFT].is_k_major, right = x[RIGHT].is_k_major;
  bool is_plain = ot_mma_unit(type) == OT_UNIT_PLAIN;
  uint32_t across = fragments_across(tile_side);
  if (OT_SIMT && waves_across(tile_side) == 1 && w->columns <= OT_TILE)
    multiply_step_as(type, tile_side, left, right, step, ks, 1, w->is_twisted, w);
  else if (is_plain)
    multiply_step_as(type, tile_side, false, false, step, ks, across, w->is_twisted, w);
  else if (w->is_twisted && !right)
    multiply_step_as(type, tile_side, left, false, step, ks, across, 1, w);
  else if (w->is_twisted)
    multiply_step_as(type, tile_side, left, true, step, ks, across, 1, w);
  else if (!left && !right)
    multiply_step_as(type, tile_side, false, false, step, ks, across, 0, w);
  else if (!left)
    multiply_step_as(type, tile_side, false, true, step, ks, across, 0, w);
  else if (!right)
    multiply_step_as(type, tile_side, true, false, step, ks, across, 0, w);
  else
    multiply_step_as(type, tile_side, true, true, step, ks, across, 0, w);
}

OT_INLINE uint32_t next_stage(uint32_t tile_side, uint32_t stage) {
  return stage == PRODUCT_STAGES(tile_side) - 1 ? 0 : stage + 1;
}

/* Each turn fetches one step and multiplies an older one. If the ring is long enough, half the
   waves run a step behind and fetch before the barrier, so that the matrix units always have work.
 */
OT_INLINE void take_turns(ot_mma_type type, uint32_t tile_side, bool is_inner,
                          const OT_CONSTANT tiled_plan *plan, const tile_origin *o,
                          const tile_source *x, const tile_memory *memory, wave_share *w) {
  bool is_behind = PRODUCT_STAGES(tile_side) > 2 && ot_thread() >= tile_team(tile_side) / 2;
  bool has_work = is_inner || (w->rows && w->columns);
  uint32_t step = step_k(type), lead = (PRODUCT_STAGES(tile_side) - 1) * step;
  uint32_t filling = is_behind ? PRODUCT_STAGES(tile_side) - 1 : 0, oldest = 1;
  OT_NO_UNROLL
  for (uint32_t k = 0; k < o->k + lead; k += step) {
    if (!is_behind) {
      await_step(tile_side);
      if (k % K_BLOCK == 0 && k + K_BLOCK < o->k)
        fill_k_table(type, tile_side, plan, o, k + K_BLOCK, memory->tables);
    }
    uint32_t fetched = k - is_behind * step, ring_index = fetched % (2 * K_BLOCK);
    uint32_t coming = min_u32(step, o->k - min_u32(fetched, o->k));
    operand_step next[] = {{step_at(tile_side, memory, filling, LEFT), ring_index, coming},
                           {step_at(tile_side, memory, filling, RIGHT), ring_index, coming}};
    chunks_in_flight held[2] = {0};
    if (is_inner && coming == step)
      OT_EACH_BELOW (side, 2, 2)
        begin_chunks(type, tile_side, &x[side],
                     &(operand_step){next[side].tile, ring_index, NO_EDGE}, &held[side]);
    else
      OT_EACH_BELOW (side, coming ? 2U : 0, 2)
        if (is_inner || goes_in_chunks(type, &x[side], coming))
          begin_chunks(type, tile_side, &x[side], &next[side], &held[side]);
        else
          load_elements(type, tile_side, &x[side], &next[side]);
    w->awaits = is_behind && is_inner && k >= lead;
    if (is_behind && !w->awaits)
      await_step(tile_side);
    if (k >= lead && has_work)
      multiply_step(type, tile_side, x, step_at(tile_side, memory, oldest, LEFT),
                    is_inner ? step : o->k + lead - k, w);
    OT_EACH_BELOW (side, coming ? 2U : 0, 2)
      end_step(type, tile_side, &x[side], &next[side], &held[side]);
    filling = next_stage(tile_side, filling);
    oldest = next_stage(tile_side, oldest);
  }
}

/* An inner tile has all its rows and columns, and every step of it goes in chunks. */
OT_INLINE bool suits_inner_tile(ot_mma_type type, uint32_t tile_side, const tile_source *x,
                                const tile_origin *o) {
  return x->rows == tile_side && goes_in_chunks(type, x, o->k);
}

OT_INLINE void take_inner_turns(ot_mma_type type, uint32_t tile_side, bool left_along_k,
                                bool right_along_k, bool is_twisted,
                                const OT_CONSTANT tiled_plan *plan, const tile_origin *o,
                                const tile_memory *memory, wave_share *w) {
  tile_source x[] = {
      {table_of(tile_side, memory->tables, LEFT), NO_EDGE, left_along_k, .is_chunked = true},
      {table_of(tile_side, memory->tables, RIGHT), NO_EDGE, right_along_k, .is_chunked = true}};
  w->is_twisted = is_twisted;
  take_turns(type, tile_side, true, plan, o, x, memory, w);
}

/* A team with a long ring has a multiprocessor to itself, whose units idle while it branches. So
   its inner tiles have a loop for each pair of directions. Halves have an override there. */
OT_INLINE void sum_tile(ot_mma_type type, uint32_t tile_side, const OT_CONSTANT tiled_plan *plan,
                        const tile_origin *o, const tile_memory *memory, wave_share *w) {
  tile_source x[] = {describe_source(type, tile_side, plan, o, LEFT, memory->tables),
                     describe_source(type, tile_side, plan, o, RIGHT, memory->tables)};
  fill_row_table(type, tile_side, plan, o, memory->tables);
  fill_k_table(type, tile_side, plan, o, 0, memory->tables);
  if (HAS_ROOMY_TEAMS && PRODUCT_STAGES(tile_side) == 2 && !w->is_twisted) {
    w->is_twisted = 0; /* as a constant, which leaves the real loop its registers */
    take_turns(type, tile_side, false, plan, o, x, memory, w);
  } else if (PRODUCT_STAGES(tile_side) == 2 || ot_is_half_mma(type) ||
             !suits_inner_tile(type, tile_side, &x[LEFT], o) ||
             !suits_inner_tile(type, tile_side, &x[RIGHT], o))
    take_turns(type, tile_side, false, plan, o, x, memory, w);
  else if (w->is_twisted && x[RIGHT].is_k_major) /* only a left one along k goes in chunks */
    take_inner_turns(type, tile_side, true, true, true, plan, o, memory, w);
  else if (w->is_twisted)
    take_inner_turns(type, tile_side, true, false, true, plan, o, memory, w);
  else if (x[LEFT].is_k_major && x[RIGHT].is_k_major)
    take_inner_turns(type, tile_side, true, true, false, plan, o, memory, w);
  else if (x[LEFT].is_k_major)
    take_inner_turns(type, tile_side, true, false, false, plan, o, memory, w);
  else if (x[RIGHT].is_k_major)
    take_inner_turns(type, tile_side, false, true, false, plan, o, memory, w);
  else
    take_inner_turns(type, tile_side, false, false, false, plan, o, memory, w);
}

OT_INLINE void multiply_tile(ot_mma_type type, uint32_t tile_side, const void *argument,
                             uint32_t tile, const tile_memory *memory) {
  const OT_CONSTANT tiled_plan *plan = FETCH_PLAN(tiled_plan, argument, tile_team(tile_side));
  tile_origin o = find_tile(plan, tile);
  uint32_t wave = ot_thread() / OT_WAVE,
           held = fragments_down(tile_side) * fragments_across(tile_side);
  wave_share w;
  w.is_twisted = is_complex_product(type, plan);
  w.row = wave / waves_across(tile_side) * fragments_down(tile_side) * OT_TILE;
  w.column = wave % waves_across(tile_side) * fragments_across(tile_side) * OT_TILE;
  w.rows = count_inside(plan, ROWS, o.first[LEFT] + w.row, tile_side);
  w.columns = count_inside(plan, COLUMNS, o.first[RIGHT] + w.column, tile_side);
  OT_EACH_BELOW (i, held, MAX_WAVE_FRAGMENTS)
    ot_clear_sums(type, &w.sums[i]);
  sum_tile(type, tile_side, plan, &o, memory, &w);
  ot_barrier();
  wave_sums sums = {w.sums, fragments_across(tile_side), o.first[LEFT] + w.row,
                    o.first[RIGHT] + w.column};
  run_epilogue(type, plan, &o, &sums, fragments_down(tile_side), fragments_across(tile_side),
               (OT_LOCAL strip_row *)memory->steps + (uint32_t)(wave * OT_TILE));
}

#pragma omp end declare target
