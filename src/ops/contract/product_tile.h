/* The portable product: a team sums a square of TILE_SIDE, which the including file defines. Steps
   of the operands pass through a ring in shared memory, and each wave multiplies its own fragments
   of them. */
#pragma once

#include "ops/contract/operand_tile.h"
#include "ops/contract/write_sums.h"

enum {
  STAGES = PRODUCT_STAGES(TILE_SIDE),
  TILE_FRAGMENTS = TILE_SIDE / OT_TILE,
  /* A wave's share. */
  FRAGMENTS_ACROSS = OT_HAS_LANES ? 4 : TILE_FRAGMENTS,
  WAVES_ACROSS = TILE_FRAGMENTS / FRAGMENTS_ACROSS,
  MAX_FRAGMENTS_DOWN = OT_HAS_LANES ? TILE_FRAGMENTS / 2 : TILE_FRAGMENTS,
  /* A turn of the inner loop covers at least this depth. */
  MIN_TURN_DEPTH = 4
};

typedef struct {
  _Alignas(128) char steps[STAGES][2][PADDED_OPERAND_BYTES]; /* and at the end, the strips */
  operand_tables tables[2];
} tile_memory;

_Static_assert(sizeof(tile_memory) <= OT_SHARED_BYTES, "a team's memory is too large");

typedef struct {
  ot_fragment sums[MAX_FRAGMENTS_DOWN * FRAGMENTS_ACROSS];
  uint32_t row, column;   /* of the first, in the tile */
  uint32_t rows, columns; /* that exist */
} wave_share;

#pragma omp begin declare target

OT_INLINE uint32_t fragments_down(void) {
  return TILE_FRAGMENTS * WAVES_ACROSS / (TILE_TEAM / OT_WAVE);
}

/* A test between instructions stalls a large tile, which has few empty fragments anyway. */
OT_INLINE bool is_worth_multiplying(uint32_t fragment, uint32_t existing) {
  return (OT_HAS_LANES && TILE_SIDE == LARGE_TILE_SIDE) || fragment * OT_TILE < existing;
}

OT_INLINE void load_at(ot_form form, ot_side side, ot_shared_tile tile, uint32_t row,
                       uint32_t depth, ot_fragment *f) {
  tile.first = ot_tile_element(&tile, (ot_position){row, depth});
  ot_load_fragment(form, side, &tile, f);
}

OT_INLINE void multiply_at(ot_form form, const ot_shared_tile *tiles, uint32_t depth,
                           wave_share *w) {
  ot_fragment left[MAX_FRAGMENTS_DOWN];
  OT_EACH_BELOW (i, fragments_down(), MAX_FRAGMENTS_DOWN)
    load_at(form, OT_LEFT, tiles[LEFT], w->row + i * OT_TILE, depth, &left[i]);
  OT_EACH_BELOW (j, FRAGMENTS_ACROSS, FRAGMENTS_ACROSS)
    if (is_worth_multiplying(j, w->columns)) {
      ot_fragment right;
      load_at(form, OT_RIGHT, tiles[RIGHT], w->column + j * OT_TILE, depth, &right);
      OT_EACH_BELOW (i, fragments_down(), MAX_FRAGMENTS_DOWN)
        if (OT_HAS_LANES || is_worth_multiplying(i, w->rows))
          ot_multiply_fragments(form, &left[i], &right, &w->sums[i * FRAGMENTS_ACROSS + j]);
    }
}

OT_INLINE uint32_t turn_depth(ot_form form) {
  return ot_form_depth(form) > MIN_TURN_DEPTH ? ot_form_depth(form) : MIN_TURN_DEPTH;
}

OT_INLINE void multiply_turn(ot_form form, const ot_shared_tile *tiles, uint32_t depth,
                             wave_share *w) {
  OT_EACH_BELOW (i, turn_depth(form) / ot_form_depth(form), MIN_TURN_DEPTH)
    multiply_at(form, tiles, depth + i * ot_form_depth(form), w);
}

/* How many depths exist in the step that starts at `depth`, which may lie outside the split. */
OT_INLINE uint32_t depths_in_step(ot_form form, const tile_origin *o, int64_t depth) {
  return depth < 0 ? 0 : (uint32_t)max_i64(0, min_i64(step_depth(form), o->depth - depth));
}

OT_INLINE void begin_steps(ot_form form, const operand *x, const operand_step *steps,
                           chunks_in_flight *held) {
  if (!steps[LEFT].depths)
    return;
  begin_step(form, &x[LEFT], &steps[LEFT], &held[LEFT]);
  begin_step(form, &x[RIGHT], &steps[RIGHT], &held[RIGHT]);
}

/* Multiplies the `ready` depths of one step while it fetches another. */
OT_INLINE void multiply_and_fetch(ot_form form, const operand *x, const ot_shared_tile *tiles,
                                  uint32_t ready, const operand_step *next, wave_share *w) {
  chunks_in_flight held[2] = {0};
  uint32_t depth = 0;
  ready = w->rows && w->columns ? ready : 0;
#ifdef OT_NATIVE_ASYNC_COPY
  /* Half the waves fetch later, so that the matrix units always have work. */
  if (STAGES > 2 && ot_thread() >= TILE_TEAM / 2) {
    OT_NO_UNROLL
    for (; depth < min_u32(ready, step_depth(form) / 2); depth += turn_depth(form))
      multiply_turn(form, tiles, depth, w);
  }
#endif
  begin_steps(form, x, next, held);
  OT_NO_UNROLL
  for (; depth < ready; depth += turn_depth(form))
    multiply_turn(form, tiles, depth, w);
  if (next[LEFT].depths) {
    end_step(form, &x[LEFT], &next[LEFT], &held[LEFT]);
    end_step(form, &x[RIGHT], &next[RIGHT], &held[RIGHT]);
  }
}

OT_INLINE void await_oldest_step(void) {
#ifdef OT_NATIVE_ASYNC_COPY
  ot_native_close_batch();
  OT_NATIVE_AWAIT_BATCHES(STAGES - 2);
#endif
  ot_barrier();
}

OT_INLINE void sum_tile(ot_form form, const OT_CONSTANT tiled_plan *plan, const tile_origin *o,
                        OT_LOCAL tile_memory *memory, wave_share *w) {
  operand x[] = {describe_operand(form, plan, o, LEFT, memory->tables),
                 describe_operand(form, plan, o, RIGHT, memory->tables)};
  int64_t lead = (int64_t)(STAGES - 1) * step_depth(form);
  locate_rows(plan, o, memory->tables);
  locate_depths(form, plan, o, 0, memory->tables);
  uint32_t filling = 0;
  OT_NO_UNROLL
  for (int64_t depth = 0; depth < o->depth + lead; depth += step_depth(form)) {
    await_oldest_step();
    if (depth % DEPTH_BLOCK == 0 && depth + DEPTH_BLOCK < o->depth)
      locate_depths(form, plan, o, (uint64_t)depth + DEPTH_BLOCK, memory->tables);
    uint32_t oldest = filling == STAGES - 1 ? 0 : filling + 1;
    uint32_t ring_index = (uint32_t)depth % (2 * DEPTH_BLOCK),
             depths = depths_in_step(form, o, depth);
    operand_step next[] = {{memory->steps[filling][LEFT], ring_index, depths},
                           {memory->steps[filling][RIGHT], ring_index, depths}};
    ot_shared_tile tiles[] = {
        tile_layout(form, x[LEFT].runs_along_depth, memory->steps[oldest][LEFT]),
        tile_layout(form, x[RIGHT].runs_along_depth, memory->steps[oldest][RIGHT])};
    multiply_and_fetch(form, x, tiles, depths_in_step(form, o, depth - lead), next, w);
    filling = oldest;
  }
}

OT_INLINE void multiply_tile(ot_form form, const void *argument, uint32_t tile) {
  OT_SHARED tile_memory memory;
  const OT_CONSTANT tiled_plan *plan = IN_PLAN(tiled_plan, argument, 0);
  tile_origin o = find_tile(plan, tile);
  uint32_t wave = ot_thread() / OT_WAVE, held = fragments_down() * FRAGMENTS_ACROSS;
  wave_share w;
  w.row = wave / WAVES_ACROSS * fragments_down() * OT_TILE;
  w.column = wave % WAVES_ACROSS * FRAGMENTS_ACROSS * OT_TILE;
  w.rows = count_inside(plan, ROWS, o.first[LEFT] + w.row, TILE_SIDE);
  w.columns = count_inside(plan, COLUMNS, o.first[RIGHT] + w.column, TILE_SIDE);
  OT_EACH_BELOW (i, held, MAX_WAVE_FRAGMENTS)
    ot_clear_sums(form, &w.sums[i]);
  sum_tile(form, plan, &o, &memory, &w);
  ot_barrier();
  wave_sums sums = {w.sums, fragments_down(), FRAGMENTS_ACROSS, o.first[LEFT] + w.row,
                    o.first[RIGHT] + w.column};
  write_sums(form, plan, &o, &sums, held,
             (OT_LOCAL strip_row *)memory.steps + (uint32_t)(wave * OT_TILE));
}

#pragma omp end declare target
