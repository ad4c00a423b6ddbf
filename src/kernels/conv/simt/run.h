/* How lanes load a halo tile, and clear, add to and store their runs, whose sums are in registers.
 */
#pragma once

#include "kernels/conv/halo_tile.h"
#include "kernels/conv/run.h"

#pragma omp begin declare target

enum { MAX_RUN = MAX_LANE_SUMS };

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

/* Whether every chunk of the halo tile lies wholly inside the input. */
OT_INLINE bool is_interior(ot_dtype t, const OT_CONSTANT convolve_plan *plan,
                           const halo_bounds *b) {
  uint32_t in_chunk = CHUNK_BYTES / dtype_size(t);
  bool inside = true;
  OT_UNROLL
  for (int i = 0; i < HALO_AXES; i++)
    inside &= (b->begin[i] < (i ? 1 : 2 - (int32_t)in_chunk)) &
              (b->end[i] >= (int32_t)(plan->sides[i].units.value * (i ? 1 : in_chunk)));
  return inside;
}

OT_INLINE void load_halo_chunks(ot_dtype t, bool is_all_inside, const halo_walk *w,
                                const halo_bounds *b, OT_LOCAL char *halo) {
#ifdef OT_NATIVE_ASYNC_COPY
  enum { BATCH = 1 };
#else
  enum { BATCH = UNITS_IN_FLIGHT };
#endif
  uint32_t size = dtype_size(t);
  OT_NO_UNROLL
  for (uint32_t first = ot_thread(); first < w->units; first += BATCH * CONVOLVE_TEAM) {
    chunk held[BATCH] = {0};
    OT_LOCAL chunk *places[BATCH] = {0};
    bool is_whole[BATCH] = {0};
    OT_UNROLL
    for (uint32_t i = 0, unit = first; i < BATCH; i++, unit += CONVOLVE_TEAM) {
      if (unit >= w->units)
        continue;
      halo_unit u = find_unit(w, b, unit);
      int32_t byte = (int32_t)(u.index * CHUNK_BYTES - u.place % CHUNK_BYTES);
      int32_t index = byte >> __builtin_ctz(size);
      uint64_t address = u.address + (uint64_t)(int64_t)byte;
      places[i] = (OT_LOCAL chunk *)(halo + (u.place + (uint32_t)byte));
      is_whole[i] = is_all_inside || (u.is_inside && index >= b->begin[0] &&
                                      index + (int32_t)(CHUNK_BYTES / size) <= b->end[0]);
      if (is_whole[i])
        held[i] = begin_copy(places[i], address);
      else
        *places[i] = u.is_inside && index < b->end[0]
                         ? load_edge(size, address, index, b->begin[0], b->end[0])
                         : 0;
    }
    OT_UNROLL
    for (uint32_t i = 0; i < BATCH; i++)
      if (is_whole[i])
        end_copy(places[i], held[i]);
  }
}

OT_INLINE void load_dense_halo(ot_dtype t, const OT_CONSTANT convolve_plan *plan,
                               const halo_walk *w, const halo_bounds *b, OT_LOCAL char *halo) {
  if (is_interior(t, plan, b))
    load_halo_chunks(t, true, w, b, halo);
  else
    load_halo_chunks(t, false, w, b, halo);
}

/* Those of its results that lie outside the tile are summed from stray values. */
typedef struct {
  element sums[MAX_RUN];
  uint32_t place;
} run;

/* All that a thread has. */
typedef struct {
  run runs[1];
} thread_runs;

OT_INLINE uint32_t runs_a_thread(const OT_CONSTANT convolve_plan *plan) {
  (void)plan;
  return 1;
}

/* A thread plays 2 to this power of lanes in each run. */
OT_INLINE uint32_t joined_lane_bits(const OT_CONSTANT convolve_plan *plan) {
  (void)plan;
  return 0;
}

OT_INLINE void clear_run(ot_dtype t, const OT_CONSTANT convolve_plan *plan, uint32_t thread,
                         bool is_inside, thread_runs *all) {
  (void)plan, (void)thread, (void)is_inside;
  run *r = all->runs;
  OT_EACH_BELOW (i, run_length(t), MAX_RUN)
    r->sums[i] = from_bits(0);
}

OT_INLINE void add_to_run(ot_dtype t, uint32_t taps, const OT_LOCAL char *block,
                          const OT_LOCAL char *values, uint32_t pitch, run *r) {
  add_block(t, taps, block, values, pitch, run_length(t), r->sums);
}

OT_INLINE void bank_run(ot_dtype t, uint64_t address, bool is_first, bool is_last, run *r) {
  OT_EACH_BELOW (i, run_length(t), MAX_RUN)
    r->sums[i] = bank_sum(t, address + i * sum_bytes(t), is_first, is_last, r->sums[i]);
}

OT_INLINE void store_first_sums(ot_dtype t, uint64_t address, uint64_t stride, uint32_t size,
                                uint32_t count, const run *r) {
  OT_EACH_BELOW (i, run_length(t), MAX_RUN)
    if (i < count)
      store_bytes(address + i * stride, size, round_sum(t, r->sums[i]));
}

OT_INLINE void store_sums(ot_dtype t, const OT_CONSTANT convolve_plan *plan, uint64_t address,
                          uint32_t count, const run *r) {
  uint64_t stride = (uint64_t)plan->run_stride;
  uint32_t size = result_size(t, plan);
  if (count >= run_length(t))
    store_first_sums(t, address, stride, size, MAX_RUN, r);
  else
    store_first_sums(t, address, stride, size, count, r);
}

#pragma omp end declare target
