#include "kernels/copy/interleave_kernel.h"
#include "kernels/copy/unaligned.h"

CAP_REGISTERS(48);

enum {
  TEAM = OT_TEAM_SIZE(INTERLEAVE_THREADS),
  BATCH = INTERLEAVE_TILE_CHUNKS / INTERLEAVE_THREADS
};

/* An unaligned chunk may start before the tile or end after it. */
enum { MARGIN = 128, TILE_WORDS = (INTERLEAVE_TILE_CAPACITY + 2 * MARGIN) / 128 * 33 };

#pragma omp begin declare target

typedef const OT_CONSTANT interleave_plan *plan_pointer;
typedef OT_LOCAL char *tile_pointer;

/* A word of padding after every 32 spreads a column over the banks. */
OT_INLINE tile_pointer in_tile(tile_pointer tile, uint32_t offset) {
  return tile + (offset + (offset >> 7 << 2));
}

// NOLINTBEGIN(clang-analyzer-core.uninitialized.UndefReturn): the edges of a tile are masked later
OT_INLINE uint32_t read_unit(tile_pointer at, uint32_t unit) {
  if (unit == 1)
    return *(OT_LOCAL uint8_t *)at;
  return unit == 2 ? *(OT_LOCAL aliased_u16 *)at : *(OT_LOCAL aliased_u32 *)at;
}

// NOLINTEND(clang-analyzer-core.uninitialized.UndefReturn)

OT_INLINE void write_unit(tile_pointer at, uint32_t unit, uint32_t value) {
  if (unit == 1)
    *(OT_LOCAL uint8_t *)at = (uint8_t)value;
  else if (unit == 2)
    *(OT_LOCAL aliased_u16 *)at = (uint16_t)value;
  else
    *(OT_LOCAL aliased_u32 *)at = value;
}

OT_INLINE chunk read_aligned_chunk(tile_pointer tile, uint32_t offset) {
  tile_pointer at = in_tile(tile, offset);
  return (chunk){read_unit(at, 4), read_unit(at + 4, 4), read_unit(at + 8, 4),
                 read_unit(at + 12, 4)};
}

OT_INLINE chunk read_unaligned_chunk(tile_pointer tile, uint32_t offset) {
  uint32_t words[5];
  OT_UNROLL
  for (uint32_t i = 0; i < 5; i++)
    words[i] = read_unit(in_tile(tile, (offset & ~3U) + 4 * i), 4);
  return shift_bytes((chunk){words[0], words[1], words[2], words[3]}, words[4], offset & 3);
}

/* The part of the move that one tile makes. */
typedef struct {
  uint64_t whole;  /* its first byte there */
  uint64_t pieces; /* the first regular piece */
  uint64_t first_row;
  uint32_t rows, columns, first_entry;
  uint32_t whole_rows, row_bytes; /* as the whole's side sees it */
} tile_place;

OT_INLINE tile_place find_tile(plan_pointer plan, uint32_t index, interleave_direction direction,
                               uint32_t unit) {
  tile_place t = {0};
  uint32_t group = divmod(&index, &plan->groups);
  t.first_row = (uint64_t)divmod(&index, &plan->row_tiles) * plan->tile_rows;
  t.rows = (uint32_t)min_i64(plan->tile_rows, (int64_t)(plan->rows - t.first_row));
  t.whole = plan->whole + t.first_row * (uint64_t)plan->whole_pitch;
  if (plan->groups_at) {
    interleave_group g = IN_PLAN(interleave_group, plan, plan->groups_at)[group];
    t.whole += g.whole_offset;
    t.columns = g.columns;
    t.first_entry = g.first_entry;
  } else {
    uint64_t first = (uint64_t)group * plan->group_pieces;
    t.whole += first * plan->regular.width * unit;
    t.pieces = plan->regular.address + first * (uint64_t)plan->piece_stride;
    t.columns = (uint32_t)min_i64(plan->group_pieces, (int64_t)(plan->piece_count - first)) *
                plan->regular.width;
    OT_NO_UNROLL
    for (uint32_t i = 0; i < plan->batch_rank; i++) {
      const OT_CONSTANT strided_axis *axis = IN_PLAN(strided_axis, plan, sizeof *plan) + i;
      uint64_t at = divmod(&index, &axis->size);
      t.pieces += at * (uint64_t)(direction == TO_WHOLE ? axis->from_stride : axis->to_stride);
      t.whole += at * (uint64_t)(direction == TO_WHOLE ? axis->to_stride : axis->from_stride);
    }
  }
  t.whole_rows = plan->flat ? 1 : t.rows;
  t.row_bytes = t.columns * unit * (plan->flat ? t.rows : 1);
  return t;
}

OT_INLINE uint32_t over_width(uint32_t n, interleave_piece piece) {
  return ot_multiply_high(2 * n, piece.reciprocal);
}

/* A work item on the pieces' side: a chunk of the run that one piece has in the tile. */
typedef struct {
  interleave_piece piece;
  uint64_t run;
  uint32_t run_bytes, offset;
} piece_item;

OT_INLINE piece_item find_item(plan_pointer plan, const tile_place *t, uint32_t item,
                               uint32_t unit) {
  piece_item it;
  uint32_t column = divide(item, &plan->column_chunks);
  if (plan->groups_at) {
    uint32_t index = IN_PLAN(uint32_t, plan, plan->column_pieces_at)[t->first_entry + column];
    it.piece = IN_PLAN(interleave_piece, plan, plan->pieces_at)[index];
  } else {
    it.piece = plan->regular;
    uint32_t index = over_width(column, it.piece);
    it.piece.address = t->pieces + index * (uint64_t)plan->piece_stride;
    it.piece.first_column = (uint16_t)(index * it.piece.width);
  }
  uint32_t width_bytes = it.piece.width * unit;
  it.run = it.piece.address + t->first_row * width_bytes;
  it.run_bytes = t->rows * width_bytes;
  it.offset = (item - it.piece.first_column * plan->column_chunks.value) * CHUNK_BYTES;
  return it;
}

/* Follows a piece's units through the tile, row by row. */
typedef struct {
  uint32_t offset, left_in_row, width, row_jump;
} cursor;

OT_INLINE cursor start_cursor(interleave_piece piece, uint32_t byte, uint32_t pitch,
                              uint32_t unit) {
  uint32_t row = over_width(byte / unit, piece), column = byte / unit - row * piece.width;
  return (cursor){MARGIN + row * pitch + (piece.first_column + column) * unit, piece.width - column,
                  piece.width, pitch - (piece.width - 1U) * unit};
}

/* Every pack and transposition has `single` pieces, one unit wide, and skips the bookkeeping. */
OT_INLINE tile_pointer advance(cursor *c, tile_pointer tile, uint32_t unit, bool single) {
  uint32_t offset = c->offset;
  bool row_ends = single || c->left_in_row == 1;
  c->offset += row_ends ? c->row_jump : unit;
  c->left_in_row = row_ends ? c->width : c->left_in_row - 1;
  return in_tile(tile, offset);
}

OT_INLINE void scatter_chunk(chunk value, cursor c, tile_pointer tile, uint32_t unit, bool single) {
  OT_ALWAYS_UNROLL
  for (uint32_t k = 0; k < CHUNK_BYTES / unit; k++)
    write_unit(advance(&c, tile, unit, single), unit, (uint32_t)get_element(value, unit, k).low);
}

OT_INLINE chunk gather_chunk(cursor c, tile_pointer tile, uint32_t unit, bool single) {
  chunk value = 0;
  OT_ALWAYS_UNROLL
  for (uint32_t k = 0; k < CHUNK_BYTES / unit; k++)
    value =
        put_element(value, unit, k, from_bits(read_unit(advance(&c, tile, unit, single), unit)));
  return value;
}

OT_INLINE void load_pieces(plan_pointer plan, const tile_place *t, tile_pointer tile, uint32_t unit,
                           bool aligned) {
  uint32_t items = t->columns * plan->column_chunks.value, pitch = plan->tile_pitch;
  for (uint32_t done = 0; done < INTERLEAVE_TILE_CHUNKS && done < items; done += BATCH * TEAM) {
    uint32_t first = done + ot_thread();
    covering_words covers[BATCH] = {0};
    cursor cursors[BATCH];
    bool loaded[BATCH];
    OT_UNROLL
    for (uint32_t i = 0; i < BATCH; i++) {
      piece_item it = find_item(plan, t, min_u32(first + i * TEAM, items - 1), unit);
      cursors[i] = start_cursor(it.piece, it.offset, pitch, unit);
      loaded[i] = first + i * TEAM < items && it.offset < it.run_bytes;
      if (loaded[i] && aligned)
        covers[i] = (covering_words){.words = AT(chunk, it.run + it.offset)};
      else if (loaded[i] && plan->groups_at)
        covers[i] = load_cover(it.run + it.offset, it.piece.address,
                               it.piece.address + plan->rows * it.piece.width * unit);
      else if (loaded[i])
        covers[i] = load_cover(it.run + it.offset, plan->source_begin, plan->source_end);
    }
    OT_UNROLL
    for (uint32_t i = 0; i < BATCH; i++) {
      if (!loaded[i])
        continue;
      chunk value = aligned ? covers[i].words : covered_chunk(covers[i]);
      if (unit < 4 && plan->all_single)
        scatter_chunk(value, cursors[i], tile, unit, true);
      else
        scatter_chunk(value, cursors[i], tile, unit, false);
    }
  }
}

OT_INLINE void store_pieces(plan_pointer plan, const tile_place *t, tile_pointer tile,
                            uint32_t unit) {
  uint32_t items = t->columns * plan->column_chunks.value, pitch = plan->tile_pitch;
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < items; item += TEAM) {
    piece_item it = find_item(plan, t, item, unit);
    int32_t start = (int32_t)it.offset - (int32_t)(it.run % CHUNK_BYTES);
    uint32_t begin = start < 0 ? 0 : (uint32_t)start;
    uint32_t end = min_u32((uint32_t)(start + CHUNK_BYTES), it.run_bytes);
    cursor c = start_cursor(it.piece, begin, pitch, unit);
    if (begin + CHUNK_BYTES == end) {
      AT(chunk, it.run + begin) = unit < 4 && plan->all_single ? gather_chunk(c, tile, unit, true)
                                                               : gather_chunk(c, tile, unit, false);
      continue;
    }
    OT_NO_UNROLL
    for (uint32_t at = begin; at < end; at += unit)
      store_bytes(it.run + at, unit, read_unit(advance(&c, tile, unit, false), unit));
  }
}

OT_INLINE void load_whole(plan_pointer plan, const tile_place *t, tile_pointer tile, bool aligned) {
  uint32_t items = t->whole_rows * plan->row_chunks.value;
  for (uint32_t done = 0; done < INTERLEAVE_TILE_CHUNKS && done < items; done += BATCH * TEAM) {
    uint32_t first = done + ot_thread();
    covering_words covers[BATCH] = {0};
    uint32_t offsets[BATCH];
    bool loaded[BATCH];
    OT_UNROLL
    for (uint32_t i = 0; i < BATCH; i++) {
      uint32_t row = first + i * TEAM, start = divmod(&row, &plan->row_chunks) * CHUNK_BYTES;
      uint64_t address = t->whole + row * (uint64_t)plan->whole_pitch + start;
      offsets[i] = MARGIN + row * plan->tile_pitch + start;
      loaded[i] = row < t->whole_rows && start < t->row_bytes;
      if (loaded[i] && aligned)
        covers[i] = (covering_words){.words = AT(chunk, address)};
      else if (loaded[i])
        covers[i] = load_cover(address, plan->source_begin, plan->source_end);
    }
    OT_UNROLL
    for (uint32_t i = 0; i < BATCH; i++) {
      if (!loaded[i])
        continue;
      chunk value = aligned ? covers[i].words : covered_chunk(covers[i]);
      tile_pointer at = in_tile(tile, offsets[i]);
      OT_UNROLL
      for (size_t k = 0; k < 4; k++)
        write_unit(at + 4 * k, 4, value[k]);
    }
  }
}

OT_INLINE void store_whole(plan_pointer plan, const tile_place *t, tile_pointer tile) {
  uint32_t items = t->whole_rows * plan->row_chunks.value, pitch = plan->tile_pitch;
  uint64_t whole_pitch = (uint64_t)plan->whole_pitch;
  bool aligned = plan->whole_aligned;
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < items; item += TEAM) {
    uint32_t row = item, step = divmod(&row, &plan->row_chunks);
    uint64_t run = t->whole + row * whole_pitch;
    int32_t start = (int32_t)(step * CHUNK_BYTES) - (int32_t)(run % CHUNK_BYTES);
    if (start >= (int32_t)t->row_bytes)
      continue;
    uint32_t offset = MARGIN + row * pitch + (uint32_t)start;
    store_clipped(run + (uint64_t)start,
                  aligned ? read_aligned_chunk(tile, offset) : read_unaligned_chunk(tile, offset),
                  -start, (int32_t)t->row_bytes - start);
  }
}

OT_INLINE void interleave(const void *argument, uint32_t index, interleave_direction direction,
                          uint32_t unit) {
  OT_SHARED uint32_t words[TILE_WORDS];
  tile_pointer tile = (tile_pointer)words;
  plan_pointer plan = IN_PLAN(interleave_plan, (uintptr_t)argument, 0);

  tile_place t = find_tile(plan, index, direction, unit);
  /* A run of whole chunks is read in whole chunks. */
  if (direction == TO_WHOLE && plan->pieces_aligned && t.rows * unit % CHUNK_BYTES == 0)
    load_pieces(plan, &t, tile, unit, true);
  else if (direction == TO_WHOLE)
    load_pieces(plan, &t, tile, unit, false);
  else if (plan->whole_aligned && t.row_bytes % CHUNK_BYTES == 0)
    load_whole(plan, &t, tile, true);
  else
    load_whole(plan, &t, tile, false);
  ot_barrier();
  if (direction == TO_WHOLE)
    store_whole(plan, &t, tile);
  else
    store_pieces(plan, &t, tile, unit);
}

#pragma omp end declare target

static void interleave_to_whole_1_region(const void *plan, uint32_t first_tile, int teams,
                                         int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interleave(plan, first_tile + ot_team(), TO_WHOLE, 1);
}

static void interleave_to_whole_2_region(const void *plan, uint32_t first_tile, int teams,
                                         int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interleave(plan, first_tile + ot_team(), TO_WHOLE, 2);
}

static void interleave_to_whole_4_region(const void *plan, uint32_t first_tile, int teams,
                                         int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interleave(plan, first_tile + ot_team(), TO_WHOLE, 4);
}

static void interleave_to_pieces_1_region(const void *plan, uint32_t first_tile, int teams,
                                          int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interleave(plan, first_tile + ot_team(), TO_PIECES, 1);
}

static void interleave_to_pieces_2_region(const void *plan, uint32_t first_tile, int teams,
                                          int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interleave(plan, first_tile + ot_team(), TO_PIECES, 2);
}

static void interleave_to_pieces_4_region(const void *plan, uint32_t first_tile, int teams,
                                          int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  interleave(plan, first_tile + ot_team(), TO_PIECES, 4);
}

const kernel interleave_kernels[2][3] = {
    [TO_WHOLE] = {{"interleave_to_whole_1", interleave_to_whole_1_region, INTERLEAVE_THREADS},
                  {"interleave_to_whole_2", interleave_to_whole_2_region, INTERLEAVE_THREADS},
                  {"interleave_to_whole_4", interleave_to_whole_4_region, INTERLEAVE_THREADS}},
    [TO_PIECES] = {{"interleave_to_pieces_1", interleave_to_pieces_1_region, INTERLEAVE_THREADS},
                   {"interleave_to_pieces_2", interleave_to_pieces_2_region, INTERLEAVE_THREADS},
                   {"interleave_to_pieces_4", interleave_to_pieces_4_region, INTERLEAVE_THREADS}},
};
