/* Brings one pass of a convolution to shared memory: its box of the input, and its weights. `t` is
   a constant from boxed_as. */
#pragma once

#include "ops/window/convolve_plan.h"

typedef struct {
  uint64_t input, kernel; /* the box's corner, which may lie in the padding, and the first tap */
  int32_t begin[BOX_AXES], end[BOX_AXES]; /* the input's bounds, counted from the corner */
  uint32_t taps[BOX_AXES];                /* that remain */
} pass;

enum { UNITS_IN_FLIGHT = 4, CONVOLVE_TEAM = OT_TEAM_SIZE(CONVOLVE_THREADS) };

#pragma omp begin declare target

/* The steps that cover `distance`, limited to a little beyond any box. */
OT_INLINE int32_t steps_to(int64_t distance, const OT_CONSTANT wide_divisor *step) {
  if (step->value > 1 && distance > 0) {
    uint64_t steps = (uint64_t)distance + step->value - 1;
    peel_wide(&steps, step);
    distance = (int64_t)steps;
  }
  return (int32_t)max_i64(-CHUNK_BYTES, min_i64(distance, 2 * CONVOLVE_BOX_BYTES));
}

/* Moves the pass along one axis, and returns the index of its corner there. */
OT_INLINE int64_t enter_axis(const OT_CONSTANT convolve_axis *a, uint32_t *tile, uint32_t *number,
                             pass *p, uint32_t *taps) {
  uint64_t position = (uint64_t)peel(tile, &a->tiles) * a->tile;
  int64_t corner = (int64_t)(position * (uint64_t)a->stride) - a->before;
  *taps = a->pass_taps;
  if (a->passes.value > 1) {
    int64_t tap = (int64_t)((uint64_t)peel(number, &a->passes) * a->pass_taps);
    corner += tap * a->dilation;
    p->kernel += (uint64_t)(tap * a->kernel_stride);
    *taps = (uint32_t)min_i64(a->taps - tap, a->pass_taps);
  }
  p->input += (uint64_t)corner * (uint64_t)a->input_stride;
  return corner;
}

OT_INLINE pass find_pass(const OT_CONSTANT convolve_plan *plan, uint32_t tile, uint32_t number) {
  pass p = {.input = plan->input, .kernel = plan->kernel};
  OT_UNROLL
  for (int i = 0; i < BOX_AXES; i++) {
    int64_t corner = enter_axis(&plan->axes[i], &tile, &number, &p, &p.taps[i]);
    p.begin[i] = steps_to(-corner, &plan->sides[i].step);
    p.end[i] = steps_to(plan->axes[i].length - corner, &plan->sides[i].step);
  }
  OT_NO_UNROLL
  for (uint32_t i = BOX_AXES, taps; i < plan->rank; i++)
    if ((uint64_t)enter_axis(&plan->axes[i], &tile, &number, &p, &taps) >=
        (uint64_t)plan->axes[i].length)
      p.end[1] = 0;
  return p;
}

/* Where the corner lies in the box's memory. */
OT_INLINE uint32_t corner_place(const OT_CONSTANT convolve_plan *plan, const pass *p) {
  return plan->is_chunked ? (uint32_t)p->input % CHUNK_BYTES : 0;
}

typedef struct {
  uint64_t address; /* of its row */
  uint32_t place;   /* the same */
  uint32_t index;   /* in the row */
  bool is_inside;   /* the row is no padding */
} box_unit;

OT_INLINE box_unit find_unit(const OT_CONSTANT convolve_plan *plan, const pass *p, uint32_t unit) {
  const OT_CONSTANT box_side *sides = plan->sides;
  uint32_t x = peel(&unit, &sides[0].units), y = peel(&unit, &sides[1].units), z = unit;
  return (box_unit){p->input + y * (uint64_t)sides[1].step_bytes +
                        z * (uint64_t)sides[2].step_bytes,
                    corner_place(plan, p) + y * sides[1].pitch + z * sides[2].pitch, x,
                    (int32_t)y >= p->begin[1] && (int32_t)y < p->end[1] &&
                        (int32_t)z >= p->begin[2] && (int32_t)z < p->end[2]};
}

OT_INLINE void store_in_box(OT_LOCAL char *at, uint32_t size, chunk x) {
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

/* A chunk that is not wholly inside the input. */
OT_INLINE chunk load_edge(uint32_t size, uint64_t address, int32_t first, int32_t begin,
                          int32_t end) {
  chunk all = 0;
  OT_UNROLL
  for (uint32_t i = 0; i < CHUNK_BYTES / 2; i++)
    if (i < CHUNK_BYTES / size && first + (int32_t)i >= begin && first + (int32_t)i < end)
      all = put_element(all, size, i, as_element(load_bytes(address + (uint32_t)(i * size), size)));
  return all;
}

OT_INLINE void load_box_chunks(ot_dtype t, const OT_CONSTANT convolve_plan *plan, const pass *p,
                               OT_LOCAL char *box) {
#ifdef OT_NATIVE_ASYNC_COPY
  enum { BATCH = 1 };
#else
  enum { BATCH = UNITS_IN_FLIGHT };
#endif
  uint32_t size = dtype_size(t);
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < plan->units; first += BATCH * CONVOLVE_TEAM) {
    chunk held[BATCH] = {0};
    OT_LOCAL chunk *places[BATCH] = {0};
    bool is_whole[BATCH] = {0};
    OT_UNROLL
    for (uint32_t i = 0, unit = first; i < BATCH; i++, unit += CONVOLVE_TEAM) {
      if (unit >= plan->units)
        continue;
      box_unit u = find_unit(plan, p, unit);
      int32_t byte = (int32_t)(u.index * CHUNK_BYTES - u.place % CHUNK_BYTES);
      int32_t index = byte >> __builtin_ctz(size);
      uint64_t address = u.address + (uint64_t)(int64_t)byte;
      places[i] = (OT_LOCAL chunk *)(box + (u.place + (uint32_t)byte));
      is_whole[i] =
          u.is_inside && index >= p->begin[0] && index + (int32_t)(CHUNK_BYTES / size) <= p->end[0];
      if (is_whole[i])
        held[i] = begin_copy(places[i], address, false);
      else
        *places[i] = u.is_inside && index < p->end[0]
                         ? load_edge(size, address, index, p->begin[0], p->end[0])
                         : 0;
    }
    OT_UNROLL
    for (uint32_t i = 0; i < BATCH; i++)
      if (is_whole[i])
        end_copy(places[i], held[i]);
  }
}

OT_INLINE void load_box_elements(ot_dtype t, const OT_CONSTANT convolve_plan *plan, const pass *p,
                                 OT_LOCAL char *box) {
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < plan->units;
       first += UNITS_IN_FLIGHT * CONVOLVE_TEAM) {
    chunk held[UNITS_IN_FLIGHT] = {0};
    uint32_t places[UNITS_IN_FLIGHT];
    OT_UNROLL
    for (uint32_t i = 0, unit = first; i < UNITS_IN_FLIGHT; i++, unit += CONVOLVE_TEAM) {
      box_unit u = find_unit(plan, p, unit);
      places[i] = u.place + u.index * dtype_size(t);
      if (unit < plan->units && u.is_inside && (int32_t)u.index >= p->begin[0] &&
          (int32_t)u.index < p->end[0])
        held[i] =
            load_widened(t, plan->dtype, u.address + u.index * (uint64_t)plan->sides[0].step_bytes);
    }
    OT_UNROLL
    for (uint32_t i = 0; i < UNITS_IN_FLIGHT; i++)
      if (first + i * CONVOLVE_TEAM < plan->units)
        store_in_box(box + places[i], dtype_size(t), held[i]);
  }
}

/* A block's last slot is its first tap's place in the box, times 8, plus its count of taps. */
OT_INLINE void load_blocks(ot_dtype t, const OT_CONSTANT convolve_plan *plan, const pass *p,
                           OT_LOCAL char *blocks) {
  OT_NO_UNROLL
  for (uint32_t item = ot_thread(); item < plan->blocks * BLOCK_SLOTS; item += CONVOLVE_TEAM) {
    uint32_t block = item / BLOCK_SLOTS, slot = item % BLOCK_SLOTS, count = 1;
    uint32_t place = corner_place(plan, p);
    uint64_t address = p->kernel;
    OT_UNROLL
    for (int i = 0; i < BOX_AXES; i++) {
      const OT_CONSTANT box_side *side = &plan->sides[i];
      uint32_t tap = peel(&block, &side->blocks) * side->block_taps;
      count *= tap < p->taps[i] ? min_u32(p->taps[i] - tap, side->block_taps) : 0;
      place += tap * side->tap_pitch;
      address += (tap + (side->block_taps > 1 ? slot : 0)) * (uint64_t)plan->axes[i].kernel_stride;
    }
    chunk x = place * BLOCK_SLOTS + count;
    if (slot < count) {
      x = load_widened(t, plan->dtype, address);
      x = is_half(t) ? as_chunk(from_f32(as_f32(t, as_element(x)))) : x;
    }
    store_in_box(blocks + (uint32_t)(item * sum_bytes(t)), sum_bytes(t), x);
  }
}

#pragma omp end declare target
