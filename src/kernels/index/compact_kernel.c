#include "kernels/index/compact_kernel.h"
#include "kernels/fused/access.h"
#include "kernels/team_prefix.h"

#pragma omp begin declare target

enum {
  COMPACT_TEAM = OT_TEAM_SIZE(COMPACT_THREADS),
  THREAD_BOOLS = COMPACT_TILE / COMPACT_THREADS,
  TAKEN_IN_FLIGHT = 4
};

/* A bit for each byte that is not 0. */
OT_INLINE uint32_t bits_of_chunk(chunk bytes) {
  uint32_t bits = 0;
  OT_ALWAYS_UNROLL
  for (uint32_t i = 0; i < 4; i++) {
    uint32_t tops = (((bytes[i] & 0x7f7f7f7f) + 0x7f7f7f7f) | bytes[i]) & 0x80808080;
    bits |= tops * 0x204081 >> 28 << 4 * i;
  }
  return bits;
}

OT_INLINE uint32_t load_bools(uint64_t address, int64_t left) {
  if (left >= THREAD_BOOLS && address % CHUNK_BYTES == 0)
    return bits_of_chunk(AT(chunk, address)) | bits_of_chunk(AT(chunk, address + CHUNK_BYTES))
                                                   << 16;
  uint32_t bits = 0;
  _Pragma("unroll 8") for (uint32_t i = 0; i < min_i64(left, THREAD_BOOLS); i++) bits |=
      (uint32_t)(AT(uint8_t, address + i) != 0) << i;
  return bits;
}

/* `size` is a constant, so that the loads need not wait for each other. */
OT_INLINE void take_elements(uint32_t size, uint64_t from, int64_t stride, uint64_t to,
                             const OT_LOCAL uint16_t *places, uint32_t count) {
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < count; first += TAKEN_IN_FLIGHT * COMPACT_TEAM) {
    chunk values[TAKEN_IN_FLIGHT];
    OT_UNROLL
    for (uint32_t i = 0; i < TAKEN_IN_FLIGHT; i++)
      values[i] = load_bytes(
          from + (uint64_t)(places[min_u32(first + i * COMPACT_TEAM, count - 1)] * stride), size);
    OT_UNROLL
    for (uint32_t i = 0, slot = first; i < TAKEN_IN_FLIGHT; i++, slot += COMPACT_TEAM)
      if (slot < count)
        store_bytes(to + (uint64_t)slot * size, size, values[i]);
  }
}

OT_INLINE void compact(const void *argument, uint32_t tile) {
  OT_SHARED uint16_t places[COMPACT_TILE];
  OT_SHARED uint64_t room[MAX_TEAM_WAVES];
  const OT_CONSTANT compact_plan *plan = IN_PLAN(compact_plan, argument, 0);
  const uint64_t first = (uint64_t)tile * COMPACT_TILE, result = plan->result, ends = plan->ends;
  const int64_t before = ends && tile ? (int64_t)load_element(ends, tile - 1, 8).low : 0;
  uint64_t count = 0;
  for (uint32_t turn = 0; turn < COMPACT_THREADS / COMPACT_TEAM; turn++) {
    uint32_t own = (turn + ot_thread()) * THREAD_BOOLS;
    uint32_t bits = load_bools(plan->mask + first + own, plan->length - (int64_t)(first + own));
    uint32_t slot =
        (uint32_t)team_prefix((uint32_t)__builtin_popcount(bits), &count, COMPACT_TEAM, room);
    for (; ends && bits; bits &= bits - 1)
      places[slot++] = (uint16_t)(own + (uint32_t)__builtin_ctz(bits));
  }
  if (!ends) {
    if (!ot_thread())
      ELEMENT_OF(uint32_t, result, tile) = (uint32_t)count;
    return;
  }
  ot_barrier();
  const uint32_t size = plan->size, rank = plan->rank;
  /* Wrapped memory may have changed since it was counted. */
  const uint32_t stored = (uint32_t)max_i64(min_i64((int64_t)count, plan->found - before), 0);
  if (plan->source) {
    FOR_SIZE(size, take_elements, plan->source + first * (uint64_t)plan->source_stride,
             plan->source_stride, result + (uint64_t)before * size, places, stored);
    return;
  }
  for (uint32_t slot = ot_thread(); slot < stored; slot += COMPACT_TEAM) {
    uint64_t position = first + places[slot];
    OT_NO_UNROLL
    for (uint32_t axis = rank; axis--;) {
      uint64_t index = axis ? divmod_wide(&position, &plan->dims[axis]) : position;
      if (size == 4)
        ELEMENT_OF(uint32_t, result, (before + slot) * rank + axis) = (uint32_t)index;
      else
        ELEMENT_OF(uint64_t, result, (before + slot) * rank + axis) = index;
    }
  }
}

#pragma omp end declare target

static void compact_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  compact(plan, first_tile + ot_team());
}

const kernel compact_kernel = {"compact", compact_region, COMPACT_THREADS};
