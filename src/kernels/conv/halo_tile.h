/* Brings one pass of a convolution to shared memory: its halo tile of the input, and its weights.
   `t` is a constant from loaded_as. */
#pragma once

#include "kernels/conv/plan.h"

/* One axis's part in a pass. A thread works out each, to spare the others. */
typedef struct {
  /* The offsets of the halo tile's corner, of the first tap and of the tile. */
  uint64_t input, kernel, result;
  int32_t begin, end;       /* the input's bounds, counted from the corner */
  uint32_t taps, positions; /* that exist */
} axis_part;

typedef struct {
  uint64_t input; /* the halo tile's corner, which may lie in the padding */
  int32_t begin[HALO_AXES], end[HALO_AXES];
} halo_bounds;

/* What finds the units of a halo tile, in registers. */
typedef struct {
  divisor row, plane;
  uint64_t steps[HALO_AXES];
  uint32_t pitches[HALO_AXES], units, corner;
} halo_walk;

enum { UNITS_IN_FLIGHT = 4, CONVOLVE_TEAM = OT_TEAM_SIZE(CONVOLVE_THREADS) };

#pragma omp begin declare target

/* The steps that cover `distance`, limited to beyond any halo tile. */
OT_INLINE int32_t steps_to(int64_t distance, const OT_CONSTANT wide_divisor *step) {
  if (step->value > 1 && distance > 0) {
    uint64_t steps = (uint64_t)distance + step->value - 1;
    divmod_wide(&steps, step);
    distance = (int64_t)steps;
  }
  return (int32_t)max_i64(-CHUNK_BYTES, min_i64(distance, 1 << 20));
}

OT_INLINE void find_part(const OT_CONSTANT convolve_axis *a, uint32_t tile, uint32_t pass,
                         OT_LOCAL axis_part *part) {
  tile = divide(tile, &a->tiles_below);
  pass = divide(pass, &a->passes_below);
  uint64_t position = (uint64_t)divmod(&tile, &a->tiles) * a->tile;
  uint64_t tap = (uint64_t)divmod(&pass, &a->passes) * a->pass_taps;
  int64_t corner =
      (int64_t)(position * (uint64_t)a->stride + tap * (uint64_t)a->dilation) - a->before;
  axis_part found = {(uint64_t)corner * (uint64_t)a->input_stride,
                     tap * (uint64_t)a->kernel_stride,
                     position * (uint64_t)a->result_stride,
                     steps_to(-corner, &a->step),
                     steps_to(a->length - corner, &a->step),
                     (uint32_t)min_i64(a->taps - (int64_t)tap, a->pass_taps),
                     (uint32_t)min_i64(a->positions - (int64_t)position, a->tile)};
  *part = found;
}

OT_INLINE halo_bounds find_bounds(const OT_CONSTANT convolve_plan *plan,
                                  const OT_LOCAL axis_part *parts) {
  halo_bounds b = {.input = plan->input};
  OT_UNROLL
  for (int i = 0; i < HALO_AXES; i++) {
    b.input += parts[i].input;
    b.begin[i] = parts[i].begin;
    b.end[i] = parts[i].end;
  }
  OT_NO_UNROLL
  for (uint32_t i = HALO_AXES; i < plan->rank; i++) {
    b.input += parts[i].input;
    if (parts[i].begin > 0 || parts[i].end <= 0)
      b.end[1] = 0;
  }
  return b;
}

OT_INLINE halo_walk start_walk(const OT_CONSTANT convolve_plan *plan, const halo_bounds *b) {
  const OT_CONSTANT halo_side *s = plan->sides;
  return (halo_walk){
      {s[0].units.value, s[0].units.multiplier, s[0].units.shift},
      {s[1].units.value, s[1].units.multiplier, s[1].units.shift},
      {(uint64_t)s[0].step_bytes, (uint64_t)s[1].step_bytes, (uint64_t)s[2].step_bytes},
      {s[0].pitch, s[1].pitch, s[2].pitch},
      plan->units,
      plan->is_chunked ? (uint32_t)b->input % CHUNK_BYTES : 0};
}

typedef struct {
  uint64_t address; /* of its row */
  uint32_t place;   /* the same */
  uint32_t index;   /* in the row */
  bool is_inside;   /* the row is no padding */
} halo_unit;

OT_INLINE halo_unit find_unit(const halo_walk *w, const halo_bounds *b, uint32_t unit) {
  uint32_t row = DIVIDE(unit, &w->row), z = DIVIDE(row, &w->plane), y = row - z * w->plane.value;
  return (halo_unit){b->input + y * w->steps[1] + z * w->steps[2],
                     w->corner + y * w->pitches[1] + z * w->pitches[2], unit - row * w->row.value,
                     (int32_t)y >= b->begin[1] && (int32_t)y < b->end[1] &&
                         (int32_t)z >= b->begin[2] && (int32_t)z < b->end[2]};
}

OT_INLINE void store_in_halo(OT_LOCAL char *at, uint32_t size, chunk x) {
  switch (size) {
  case 2: *(OT_LOCAL aliased_u16 *)at = (uint16_t)x.x; break;
  case 4: *(OT_LOCAL aliased_u32 *)at = x.x; break;
  case 8: *(OT_LOCAL half_chunk *)at = x.xy; break;
  default: *(OT_LOCAL chunk *)at = x;
  }
}

OT_INLINE chunk load_widened(ot_dtype t, ot_dtype actual, uint64_t address) {
  if (t != OT_U32)
    return load_bytes(address, dtype_size(t));
  return as_chunk(
      from_bits(as_integer(actual, as_element(load_bytes(address, dtype_size(actual))))));
}

OT_INLINE void load_halo_elements(ot_dtype t, ot_dtype actual, const halo_walk *w,
                                  const halo_bounds *b, OT_LOCAL char *halo) {
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < w->units; first += UNITS_IN_FLIGHT * CONVOLVE_TEAM) {
    chunk held[UNITS_IN_FLIGHT] = {0};
    uint32_t places[UNITS_IN_FLIGHT];
    OT_UNROLL
    for (uint32_t i = 0, unit = first; i < UNITS_IN_FLIGHT; i++, unit += CONVOLVE_TEAM) {
      halo_unit u = find_unit(w, b, unit);
      places[i] = u.place + u.index * dtype_size(t);
      if (unit < w->units && u.is_inside && (int32_t)u.index >= b->begin[0] &&
          (int32_t)u.index < b->end[0])
        held[i] = load_widened(t, actual, u.address + u.index * w->steps[0]);
    }
    OT_UNROLL
    for (uint32_t i = 0; i < UNITS_IN_FLIGHT; i++)
      if (first + i * CONVOLVE_TEAM < w->units)
        store_in_halo(halo + places[i], dtype_size(t), held[i]);
  }
}

/* A block's last slot is its first tap's place in the halo tile, times 8, plus its count of taps.
 */
OT_INLINE void load_blocks(ot_dtype t, const OT_CONSTANT convolve_plan *plan,
                           const OT_LOCAL axis_part *parts, uint32_t corner,
                           OT_LOCAL char *blocks) {
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < plan->blocks * BLOCK_SLOTS; item += CONVOLVE_TEAM) {
    uint32_t block = item / BLOCK_SLOTS, slot = item % BLOCK_SLOTS, count = 1;
    uint32_t place = corner;
    uint64_t address = plan->kernel;
    OT_NO_UNROLL
    for (uint32_t i = 0; i < plan->rank; i++)
      address += parts[i].kernel;
    OT_UNROLL
    for (int i = 0; i < HALO_AXES; i++) {
      const OT_CONSTANT halo_side *side = &plan->sides[i];
      uint32_t tap = divmod(&block, &side->blocks) * side->block_taps;
      count *= tap < parts[i].taps ? min_u32(parts[i].taps - tap, side->block_taps) : 0;
      place += tap * side->tap_pitch;
      address += (tap + (side->block_taps > 1 ? slot : 0)) * (uint64_t)plan->axes[i].kernel_stride;
    }
    chunk x = place * BLOCK_SLOTS + count;
    if (slot < count) {
      x = load_widened(t, plan->dtype, address);
      x = is_half(t) ? as_chunk(from_f32(as_f32(t, as_element(x)))) : x;
    }
    store_in_halo(blocks + (uint32_t)(item * sum_bytes(t)), sum_bytes(t), x);
  }
}

#pragma omp end declare target
