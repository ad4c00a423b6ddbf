/* A thread's run of results: how it is cleared, added to and stored. A lane has its sums in
   registers. A CPU thread plays a row of lanes with one sum each, as the elements of vectors. */
#pragma once

#include "kernels/conv/arithmetic.h"
#include "kernels/conv/plan.h"
#include "kernels/cpu.h"

enum {
  MAX_LANE_SUMS = OT_SIMT ? CONVOLVE_RUN_BYTES / 4 : 1,
  MAX_RUN = CONVOLVE_RUN_BYTES / 4 * (OT_SIMT ? 1 : CONVOLVE_THREADS)
};

#pragma omp begin declare target

OT_INLINE uint32_t lane_sums(ot_dtype t) { return OT_SIMT ? run_length(t) : 1; }

/* One lane's work. `taps` is a constant. Value i meets tap j in sum i - j. */
OT_INLINE void add_block(ot_dtype t, uint32_t taps, const OT_LOCAL char *block,
                         const OT_LOCAL char *values, uint32_t pitch, number *sums) {
  number weights[BLOCK_SLOTS - 1];
  OT_EACH_UNROLLED (tap, taps, BLOCK_SLOTS - 1)
    read_number(summed_as(t), block + (uint32_t)(tap * sum_bytes(t)), &weights[tap]);
  OT_EACH_UNROLLED (i, lane_sums(t) + taps - 1, MAX_LANE_SUMS + BLOCK_SLOTS - 2) {
    number value;
    read_number(t, values + (uint32_t)(i * pitch), &value);
    OT_EACH_UNROLLED (tap, taps, BLOCK_SLOTS - 1)
      if (i - tap < lane_sums(t))
        add_product(t, &value, &weights[tap], &sums[i - tap]);
  }
}

OT_INLINE uint32_t result_size(ot_dtype t, const OT_CONSTANT convolve_plan *plan) {
  return dtype_size(t == OT_U32 ? plan->dtype : t);
}

#if OT_SIMT

/* Those of its results that lie outside the tile are summed from stray values. */
typedef struct {
  number sums[MAX_RUN];
  uint32_t place;
} run;

OT_INLINE void clear_run(ot_dtype t, run *r) {
  OT_EACH_BELOW (i, run_length(t), MAX_RUN)
    clear_number(t, &r->sums[i]);
}

OT_INLINE void add_to_run(ot_dtype t, uint32_t taps, const OT_LOCAL char *block,
                          const OT_LOCAL char *values, uint32_t pitch, run *r) {
  add_block(t, taps, block, values, pitch, r->sums);
}

OT_INLINE void bank_run(ot_dtype t, uint64_t address, bool is_first, bool is_last, run *r) {
  OT_EACH_BELOW (i, run_length(t), MAX_RUN)
    bank_sum(t, address + i * sum_bytes(t), is_first, is_last, &r->sums[i]);
}

OT_INLINE void store_first_sums(ot_dtype t, uint64_t address, uint64_t stride, uint32_t size,
                                uint32_t count, const run *r) {
  OT_EACH_BELOW (i, run_length(t), MAX_RUN)
    if (i < count)
      store_bytes(address + i * stride, size, round_sum(t, &r->sums[i]));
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

#else

typedef struct {
  char *sums; /* packed */
  uint32_t place, length;
  uint32_t spacing; /* of the lanes' places */
} run;

OT_INLINE void clear_run(ot_dtype t, run *r) {
  __builtin_memset(r->sums, 0, (size_t)r->length * sum_bytes(t));
}

OT_FORCE_INLINE INLINES_ITS_CALLS void play_lanes(ot_dtype t, uint32_t taps, const char *block,
                                                  const char *values, uint32_t pitch, size_t lanes,
                                                  size_t spacing, char *restrict sums) {
  EACH_IN_VECTORS (lane, lanes) {
    number sum;
    read_number(summed_as(t), sums + lane * sum_bytes(t), &sum);
    add_block(t, taps, block, values + lane * spacing, pitch, &sum);
    write_number(summed_as(t), sums + lane * sum_bytes(t), &sum);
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
    number sum;
    read_number(summed_as(t), r->sums + at, &sum);
    bank_sum(t, address + at, is_first, is_last, &sum);
    write_number(summed_as(t), r->sums + at, &sum);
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
      number sum;
      read_number(summed_as(t), sums + i * sum_bytes(t), &sum);
      store_bytes(address + i * stride, size, round_sum(t, &sum));
    }
}

#endif

#pragma omp end declare target
