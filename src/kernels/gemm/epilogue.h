/* A wave writes its sums. It rounds them into a strip of shared memory, 16 rows at a time, and from
   there stores whole rows, whatever the matrix unit's layout and the result's strides. */
#pragma once

#include "kernels/gemm/scaling.h"
#include "kernels/gemm/tile_origin.h"

#include <omptensor/offload/matrix.h>

enum { STRIP_ROW_BYTES = 128, MAX_STRIP_FRAGMENTS = 4, ROWS_IN_FLIGHT = 4 };
enum { MAX_WAVE_FRAGMENTS = OT_SIMT ? 16 : 64 };

/* The two addresses also keep neighbouring rows in different banks. */
typedef struct __attribute__((may_alias)) {
  chunk results[STRIP_ROW_BYTES / CHUNK_BYTES];
  uint64_t result, addend;
} strip_row;

/* Fragments in row-major order, and the row and column of the first. */
typedef struct {
  const ot_fragment *sums;
  uint32_t across;
  int64_t row, column;
} wave_sums;

#pragma omp begin declare target

OT_INLINE uint32_t fragments_in_strip(uint32_t size) {
  return min_u32(MAX_STRIP_FRAGMENTS, STRIP_ROW_BYTES / OT_TILE / size);
}

OT_INLINE void stage_fragment(ot_mma_type type, ot_dtype t, const ot_fragment *sums,
                              uint32_t column, OT_LOCAL strip_row *strip) {
  OT_EACH_SLOT (slot, ot_sum_slots()) {
    ot_position at = ot_sum_position(type, ot_thread() % OT_WAVE, slot);
    OT_LOCAL char *to =
        (OT_LOCAL char *)strip[at.row].results + (uint32_t)((column + at.column) * dtype_size(t));
    if (is_half(t) && ot_is_mma(type)) {
      if (slot % 2 == 0)
        *(OT_LOCAL aliased_u32 *)to = ot_round_x2(t, sums->singles[slot], sums->singles[slot | 1]);
    } else if (is_half(t)) {
      *(OT_LOCAL aliased_u16 *)to = (uint16_t)round_f32(t, sums->singles[slot]).low;
    } else if (dtype_size(t) == 8) {
      *(OT_LOCAL aliased_u64 *)to =
          t == OT_F64 ? OT_BITCAST(uint64_t, sums->doubles[slot]) : sums->longs[slot];
    } else if (dtype_size(t) == 4) {
      *(OT_LOCAL aliased_u32 *)to = ot_sum_size(type) == 8
                                        ? OT_BITCAST(uint32_t, (float)sums->doubles[slot])
                                        : sums->words[slot];
    } else if (dtype_size(t) == 2) {
      *(OT_LOCAL aliased_u16 *)to = (uint16_t)sums->words[slot];
    } else {
      *to = (char)sums->words[slot];
    }
  }
}

/* Registers cannot be indexed, so on a GPU each strip has code of its own. */
OT_INLINE void stage_strip_as(ot_mma_type type, ot_dtype t, const wave_sums *w, uint32_t held,
                              uint32_t first, OT_LOCAL strip_row *strip) {
  uint32_t width = fragments_in_strip(dtype_size(t));
  OT_EACH_BELOW (candidate, held / width, MAX_WAVE_FRAGMENTS)
    if (candidate * width == ot_pin(first))
      OT_EACH_BELOW (i, width, MAX_STRIP_FRAGMENTS)
        stage_fragment(type, t, w->sums + (candidate * width + i), i * OT_TILE, strip);
}

/* The two dtypes that a form's results may have. */
OT_INLINE ot_dtype first_result(ot_mma_type type) {
  switch (type) {
  case OT_MMA_F16: return OT_F16;
  case OT_MMA_BF16: return OT_BF16;
  case OT_MMA_F64: return OT_F64;
  default: return type >= OT_MMA_U32 ? OT_U64 : OT_F32;
  }
}

OT_INLINE ot_dtype second_result(ot_mma_type type) {
  if (type >= OT_MMA_U32)
    return OT_U64;
  return ot_is_half_mma(type) ? OT_F32 : type == OT_MMA_F64 ? OT_C128 : OT_C64;
}

OT_INLINE void stage_strip(ot_mma_type type, uint32_t size, const wave_sums *w, uint32_t held,
                           uint32_t first, OT_LOCAL strip_row *strip) {
  if (type == OT_MMA_U32 && size == 1)
    stage_strip_as(type, OT_U8, w, held, first, strip);
  else if (type == OT_MMA_U32 && size == 2)
    stage_strip_as(type, OT_U16, w, held, first, strip);
  else if (type == OT_MMA_U32 || (ot_is_half_mma(type) && size == 4))
    stage_strip_as(type, OT_F32, w, held, first, strip);
  else
    stage_strip_as(type, first_result(type), w, held, first, strip);
}

OT_INLINE chunk read_strip(const OT_LOCAL strip_row *row, uint32_t byte, uint32_t unit) {
  const OT_LOCAL char *at = (const OT_LOCAL char *)row->results + byte;
  switch (unit) {
  case 1: return (chunk){(uint8_t)*at, 0, 0, 0};
  case 2: return (chunk){OT_IN_SHARED(uint16_t, at), 0, 0, 0};
  case 4: return (chunk){OT_IN_SHARED(uint32_t, at), 0, 0, 0};
  case 8: return as_chunk(from_bits(OT_IN_SHARED(uint64_t, at)));
  default: return OT_IN_SHARED(chunk, at);
  }
}

/* A lane's part of a strip: `unit` bytes from `byte` on, in every `step`th row from `first`. */
typedef struct {
  const OT_LOCAL strip_row *strip;
  uint32_t first, step, end, byte;
  offsets column; /* in the result, and in the addend */
} strip_part;

OT_INLINE void store_part_as_is(const strip_part *part, uint32_t unit) {
  OT_NO_UNROLL
  for (uint32_t first = part->first; first < part->end; first += ROWS_IN_FLIGHT * part->step) {
    chunk values[ROWS_IN_FLIGHT];
    uint64_t places[ROWS_IN_FLIGHT];
    OT_UNROLL
    for (uint32_t i = 0; i < ROWS_IN_FLIGHT; i++) {
      const OT_LOCAL strip_row *row = part->strip + (first + i * part->step) % OT_TILE;
      values[i] = read_strip(row, part->byte, unit);
      places[i] = row->result + part->column.of[0];
    }
    OT_UNROLL
    for (uint32_t i = 0; i < ROWS_IN_FLIGHT; i++)
      if (first + i * part->step < part->end)
        store_bytes(places[i], unit, values[i]);
  }
}

OT_INLINE void store_part_scaled(ot_mma_type type, const OT_CONSTANT product *p,
                                 const strip_part *part, uint32_t unit) {
  OT_NO_UNROLL
  for (uint32_t first = part->first; first < part->end; first += ROWS_IN_FLIGHT * part->step) {
    chunk addends[ROWS_IN_FLIGHT] = {0};
    OT_UNROLL
    for (uint32_t i = 0, row = first; i < ROWS_IN_FLIGHT; i++, row += part->step)
      if (row < part->end && p->addresses[ADDEND])
        addends[i] = load_bytes(part->strip[row].addend + part->column.of[1], unit);
    OT_NO_UNROLL
    for (uint32_t i = 0, row = first; i < ROWS_IN_FLIGHT && row < part->end;
         i++, row += part->step) {
      chunk x = read_strip(part->strip + row, part->byte, unit);
      x = p->gives == second_result(type) ? scale_and_add(second_result(type), p, x, addends[0])
                                          : scale_and_add(first_result(type), p, x, addends[0]);
      store_bytes(part->strip[row].result + part->column.of[0], unit, x);
      OT_UNROLL
      for (uint32_t next = 1; next < ROWS_IN_FLIGHT; next++)
        addends[next - 1] = addends[next];
    }
  }
}

/* The strip holds `rows` rows and `columns` real columns, from `column` on. */
OT_INLINE void store_strip(ot_mma_type type, const OT_CONSTANT tiled_plan *plan,
                           const OT_LOCAL strip_row *strip, uint32_t rows, int64_t column,
                           uint32_t columns, uint32_t size) {
  const OT_CONSTANT product *p = &plan->p;
  uint32_t unit = plan->result_unit, lane = ot_pin(ot_thread()) % OT_WAVE;
  uint32_t shift =
      (uint32_t)__builtin_ctz(min_u32(STRIP_ROW_BYTES >> __builtin_ctz(unit), OT_WAVE));
  strip_part part = {strip, lane >> shift, OT_WAVE >> shift, rows, 0, {{0}}};
  OT_NO_UNROLL
  for (part.byte = (lane & ((1U << shift) - 1)) * unit; part.byte < columns * size;
       part.byte += unit << shift) {
    uint64_t index = (uint64_t)column + (part.byte >> __builtin_ctz(size));
    part.column = locate(&p->groups[COLUMNS], index >> plan->pair_shift, RESULT, 2);
    if (has_scaling(p))
      store_part_scaled(type, p, &part, unit);
    else if (unit == CHUNK_BYTES)
      store_part_as_is(&part, CHUNK_BYTES);
    else if (ot_is_half_mma(type) && unit == 2)
      store_part_as_is(&part, 2);
    else
      store_part_as_is(&part, unit);
  }
}

/* Returns the addend of the matrix, or 0. */
OT_INLINE uint64_t address_strip(const OT_CONSTANT tiled_plan *plan, const tile_origin *o,
                                 int64_t row, OT_LOCAL strip_row *strip) {
  const OT_CONSTANT product *p = &plan->p;
  offsets matrix = locate(&p->groups[BATCH], o->batch, RESULT, 2);
  for (uint32_t i = ot_thread() % OT_WAVE; i < OT_TILE; i += OT_WAVE) {
    offsets at = locate(&p->groups[ROWS], (uint64_t)row + i, RESULT, 2);
    strip[i].result =
        p->addresses[RESULT] + o->split * (uint64_t)plan->split.stride + matrix.of[0] + at.of[0];
    strip[i].addend = p->addresses[ADDEND] + matrix.of[1] + at.of[1];
  }
  return p->addresses[ADDEND] ? p->addresses[ADDEND] + matrix.of[1] : 0;
}

/* The common case, in straight-line code, which frees the registers of each strip for the next: one
   row of fragments, `most` wide, of the form's own dtype, stored in whole chunks.
   `bias` is the address of a row to add, or 0. */
OT_INLINE void write_plain_row(ot_mma_type type, const ot_fragment *sums, uint32_t most,
                               uint32_t rows, int64_t column, uint32_t columns, uint64_t bias,
                               OT_LOCAL strip_row *strip) {
  enum { LANES = STRIP_ROW_BYTES / CHUNK_BYTES };
  ot_dtype t = first_result(type);
  uint32_t size = dtype_size(t), width = fragments_in_strip(size), lane = ot_thread() % OT_WAVE;
  uint32_t step = OT_WAVE / LANES, byte = lane % LANES * CHUNK_BYTES, first = lane / LANES;
  uint64_t start = (uint64_t)column * size + byte;
  OT_EACH_BELOW (piece, most / width, MAX_WAVE_FRAGMENTS) {
    if (piece * width * OT_TILE >= columns)
      continue;
    bool is_inside = piece * STRIP_ROW_BYTES + byte < columns * size;
    chunk added = 0;
    if (bias && is_inside)
      added = AT(chunk, bias + start + (uint32_t)(piece * STRIP_ROW_BYTES));
    OT_EACH_BELOW (i, width, MAX_STRIP_FRAGMENTS)
      stage_fragment(type, t, sums + (piece * width + i), i * OT_TILE, strip);
    ot_wave_barrier();
    chunk values[ROWS_IN_FLIGHT];
    uint64_t places[ROWS_IN_FLIGHT];
    OT_EACH_BELOW (i, OT_TILE / step, ROWS_IN_FLIGHT) {
      values[i] = strip[first + i * step].results[lane % LANES];
      places[i] = strip[first + i * step].result + start;
    }
    if (bias)
      OT_EACH_BELOW (i, OT_TILE / step, ROWS_IN_FLIGHT)
        values[i] = combine_chunks(true, t, values[i], added);
    OT_EACH_BELOW (i, OT_TILE / step, ROWS_IN_FLIGHT)
      if (first + i * step < rows && is_inside)
        AT(chunk, places[i] + (uint32_t)(piece * STRIP_ROW_BYTES)) = values[i];
    ot_wave_barrier();
  }
}

/* The wave has `down` by at most `across` fragments; both are constants. */
OT_INLINE void run_epilogue(ot_mma_type type, const OT_CONSTANT tiled_plan *plan,
                            const tile_origin *o, const wave_sums *w, uint32_t down,
                            uint32_t across, OT_LOCAL strip_row *strip) {
  uint32_t rows = count_inside(plan, ROWS, w->row, down * OT_TILE);
  uint32_t columns = count_inside(plan, COLUMNS, w->column, w->across * OT_TILE);
  if (OT_SIMT && type < OT_MMA_U32 && plan->is_plain) {
    OT_EACH_BELOW (i, down, MAX_STRIP_FRAGMENTS)
      if (i * OT_TILE < rows) {
        uint64_t bias = address_strip(plan, o, w->row + (uint32_t)(i * OT_TILE), strip);
        write_plain_row(type, w->sums + (uint32_t)(i * across), across, rows - i * OT_TILE,
                        w->column, columns, bias, strip);
      }
    return;
  }
  uint32_t size = dtype_size(part_dtype(plan->p.gives)), width = fragments_in_strip(size);
  OT_NO_UNROLL
  for (uint32_t row = 0; row < rows; row += OT_TILE) {
    address_strip(plan, o, w->row + row, strip);
    OT_NO_UNROLL
    for (uint32_t column = 0; column < columns; column += width * OT_TILE) {
      stage_strip(type, size, w, down * across, (row * across + column) / OT_TILE, strip);
      ot_wave_barrier();
      store_strip(type, plan, strip, min_u32(rows - row, OT_TILE), w->column + column,
                  min_u32(columns - column, width * OT_TILE), size);
      ot_wave_barrier();
    }
  }
}

#pragma omp end declare target
