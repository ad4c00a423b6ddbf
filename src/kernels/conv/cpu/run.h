/* The same names as simt/run.h, for a CPU thread. It plays each row of a team's lanes in turn, as
   the elements of vectors, with one sum each. */
#pragma once

#include "kernels/conv/halo_tile.h"
#include "kernels/conv/run.h"
#include "kernels/cpu.h"

enum { MAX_RUN = CONVOLVE_RUN_BYTES / 4 * CONVOLVE_THREADS };

/* A CPU thread copies all the chunks of a row at once. */
OT_INLINE void load_dense_halo(ot_dtype t, const convolve_plan *plan, const halo_walk *w,
                               const halo_bounds *b, char *halo) {
  int64_t size = dtype_size(t);
  for (uint32_t unit = 0; unit < plan->units; unit += w->row.value) {
    halo_unit row = find_unit(w, b, unit);
    int64_t bytes = (int64_t)w->row.value * CHUNK_BYTES - row.place % CHUNK_BYTES;
    int64_t end = row.is_inside ? max_i64(0, min_i64(b->end[0] * size, bytes)) : 0;
    int64_t begin = max_i64(0, min_i64(b->begin[0] * size, end));
    if (end - begin < bytes)
      __builtin_memset(halo + row.place, 0, (size_t)bytes);
    if (begin < end)
      __builtin_memcpy(halo + row.place + begin, &AT(char, row.address + (uint64_t)begin),
                       (size_t)(end - begin));
  }
}

typedef struct {
  char *sums; /* packed */
  uint32_t place, length;
  uint32_t spacing; /* of the lanes' places */
} run;

typedef struct {
  VECTOR_ALIGNED char sums[CONVOLVE_THREADS * CONVOLVE_RUN_BYTES];
  run runs[CONVOLVE_THREADS];
} thread_runs;

OT_INLINE uint32_t joined_lane_bits(const convolve_plan *plan) { return plan->cpu.lane_bits; }

OT_INLINE uint32_t runs_a_thread(const convolve_plan *plan) {
  return CONVOLVE_THREADS >> joined_lane_bits(plan);
}

OT_INLINE void clear_run(ot_dtype t, const convolve_plan *plan, uint32_t thread, bool is_inside,
                         thread_runs *all) {
  run *r = &all->runs[thread];
  r->sums = all->sums + ((size_t)thread * CONVOLVE_RUN_BYTES << joined_lane_bits(plan));
  r->length = is_inside ? plan->axes[plan->cpu.across].tile : 0;
  r->spacing = plan->sides[plan->cpu.across].position_pitch;
  __builtin_memset(r->sums, 0, (size_t)r->length * sum_bytes(t));
}

OT_FORCE_INLINE INLINES_ITS_CALLS void play_lanes(ot_dtype t, uint32_t taps, const char *block,
                                                  const char *values, uint32_t pitch, size_t lanes,
                                                  size_t spacing, char *restrict sums) {
  EACH_IN_VECTORS (lane, lanes) {
    element sum = read_term(summed_as(t), sums + lane * sum_bytes(t));
    add_block(t, taps, block, values + lane * spacing, pitch, 1, &sum);
    write_sum(summed_as(t), sums + lane * sum_bytes(t), sum);
  }
}

OT_FORCE_INLINE void add_to_run(ot_dtype t, uint32_t taps, const char *block, const char *values,
                                uint32_t pitch, run *r) {
  if (r->spacing == dtype_size(t))
    play_lanes(t, taps, block, values, pitch, r->length, dtype_size(t), r->sums);
  else
    play_lanes(t, taps, block, values, pitch, r->length, r->spacing, r->sums);
}

OT_INLINE void bank_run(ot_dtype t, uint64_t address, bool is_first, bool is_last, run *r) {
  OT_NO_UNROLL
  for (size_t at = 0; at < (size_t)r->length * sum_bytes(t); at += sum_bytes(t)) {
    element sum = read_term(summed_as(t), r->sums + at);
    sum = bank_sum(t, address + at, is_first, is_last, sum);
    write_sum(summed_as(t), r->sums + at, sum);
  }
}

OT_INLINE void store_sums(ot_dtype t, const convolve_plan *plan, uint64_t address, size_t count,
                          const run *r) {
  uint64_t stride = (uint64_t)plan->run_stride;
  uint32_t size = result_size(t, plan);
  const char *sums = r->sums;
  if (stride == size && size == sum_bytes(t))
    write_run(address, sums, count * size, plan->cpu.is_streamed);
  else if (stride == size && is_half(t))
    EACH_IN_VECTORS (i, count)
      set_element_at(&AT(char, address), 2, i,
                     round_f32(t, as_f32(OT_F32, element_at(sums, 4, i))));
  else
    for (size_t i = 0; i < count; i++) {
      element sum = read_term(summed_as(t), sums + i * sum_bytes(t));
      store_bytes(address + i * stride, size, round_sum(t, sum));
    }
}
