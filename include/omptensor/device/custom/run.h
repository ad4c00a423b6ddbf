/* A run is up to 16 bytes of neighbouring elements, held in words so that it moves in one access.
   Sizes and lengths here are constants. Include custom.h. */
#ifndef OMPTENSOR_DEVICE_CUSTOM_RUN_H
#define OMPTENSOR_DEVICE_CUSTOM_RUN_H

#include <omptensor/device/custom/op.h>
#include <omptensor/offload/primitives.h>

typedef uint32_t ot_run __attribute__((ext_vector_type(4), may_alias));
typedef uint32_t ot_run_of_8 __attribute__((ext_vector_type(2), may_alias));
typedef uint32_t ot_run_of_4 __attribute__((may_alias));
typedef uint16_t ot_run_of_2 __attribute__((may_alias));

/* Between a value, and a run that starts with it. */
#define OT_FROM_RUN(type, run)                                                                     \
  __extension__({                                                                                  \
    type ot_value;                                                                                 \
    __builtin_memcpy(&ot_value, &(run), sizeof ot_value);                                          \
    ot_value;                                                                                      \
  })
#define OT_TO_RUN(type, value)                                                                     \
  __extension__({                                                                                  \
    type ot_result = (value);                                                                      \
    ot_run ot_bits = 0;                                                                            \
    __builtin_memcpy(&ot_bits, &ot_result, sizeof ot_result);                                      \
    ot_bits;                                                                                       \
  })

/* Keeps an argument of a call through a pointer off the heap, without -fopenmp-cuda-mode too. */
#define OT_NO_ESCAPE __attribute__((noescape))

#define OT_EACH_IN_RUN(k, length)                                                                  \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t k = 0; k < OT_CUSTOM_RUN_BYTES; k++)                                               \
    if (k < (length))

typedef struct {
  uint64_t along_line; /* in runs */
  uint64_t offsets[OT_CUSTOM_TENSORS];
} ot_run_place;

#pragma omp begin declare target

OT_FORCE_INLINE ot_run ot_run_read(uint64_t address, uint32_t bytes) {
  ot_run run = 0;
  if (bytes == 1)
    run.x = *(const OT_GLOBAL uint8_t *)address;
  else if (bytes == 2)
    run.x = *(const OT_GLOBAL ot_run_of_2 *)address;
  else if (bytes == 4)
    run.x = *(const OT_GLOBAL ot_run_of_4 *)address;
  else if (bytes == 8)
    run.xy = *(const OT_GLOBAL ot_run_of_8 *)address;
  else
    run = *(const OT_GLOBAL ot_run *)address;
  return run;
}

OT_FORCE_INLINE void ot_run_write(uint64_t address, uint32_t bytes, ot_run run) {
  if (bytes == 1)
    *(OT_GLOBAL uint8_t *)address = (uint8_t)ot_pin(run.x);
  else if (bytes == 2)
    *(OT_GLOBAL ot_run_of_2 *)address = (uint16_t)ot_pin(run.x);
  else if (bytes == 4)
    *(OT_GLOBAL ot_run_of_4 *)address = run.x;
  else if (bytes == 8)
    *(OT_GLOBAL ot_run_of_8 *)address = run.xy;
  else
    *(OT_GLOBAL ot_run *)address = run;
}

/* A run that starts with element k. */
OT_FORCE_INLINE ot_run ot_run_element(ot_run run, uint32_t k, uint32_t size) {
  if (size >= 8)
    return k ? run.zwzw : run;
  return (ot_run)(run[k * size / 4 % 4] >> k * size % 4 * 8);
}

/* Element k of `run` must be zero, as must `element` past its size. */
OT_FORCE_INLINE ot_run ot_run_with(ot_run run, uint32_t k, uint32_t size, ot_run element) {
  if (size >= 8)
    return k ? __builtin_shufflevector(run, element, 0, 1, 4, 5) : element;
  run[k * size / 4 % 4] |= element.x << k * size % 4 * 8;
  return run;
}

/* Returns the position on an axis, and leaves in `index` that on the axes outside it. */
OT_FORCE_INLINE uint64_t ot_run_peel(uint64_t *index, const OT_CONSTANT ot_custom_axis *axis) {
  uint64_t n = *index;
  *index = ((uint64_t)((__uint128_t)n * axis->multiplier >> 64) + n) >> axis->shift;
  return n - *index * axis->size;
}

OT_FORCE_INLINE void ot_run_advance(ot_run_place *place, const OT_CONSTANT ot_custom_axis *axis,
                                    uint64_t position) {
  OT_ALWAYS_UNROLL
  for (int t = 0; t < OT_CUSTOM_TENSORS; t++)
    place->offsets[t] += position * (uint64_t)axis->strides[t];
}

OT_FORCE_INLINE ot_run_place ot_run_locate(const OT_CONSTANT ot_custom_axes *group,
                                           uint64_t index) {
  const OT_CONSTANT ot_custom_axis *axis = group->axes;
  uint32_t left = (uint32_t)group->rank - 1;
  ot_run_place place = {left ? ot_run_peel(&index, axis) : index, {0}};
  ot_run_advance(&place, axis, place.along_line);
  OT_NO_UNROLL
  while (left--) {
    axis++;
    ot_run_advance(&place, axis, left ? ot_run_peel(&index, axis) : index);
  }
  return place;
}

/* How many elements of a run exist. */
OT_FORCE_INLINE uint32_t ot_run_count(const OT_CONSTANT ot_custom_plan *plan, uint64_t along_line,
                                      uint32_t length) {
  uint64_t left = plan->line_length - along_line * length;
  return left < length ? (uint32_t)left : length;
}

/* A short run repeats its last element, so that the user's function sees only real values. */
OT_FORCE_INLINE ot_run ot_run_load(const OT_CONSTANT ot_custom_plan *plan, uint32_t tensor,
                                   uint64_t offset, uint32_t size, uint32_t length,
                                   uint32_t count) {
  uint64_t address = plan->addresses[tensor] + offset, step = (uint64_t)plan->steps[tensor];
  if (length == 1 || (plan->whole_runs >> tensor & 1 && count == length))
    return ot_run_read(address, size * length);
  ot_run run = 0;
  OT_EACH_IN_RUN (k, length) {
    run = ot_run_with(run, k, size, ot_run_read(address, size));
    address += k + 1 < count ? step : 0;
  }
  return run;
}

OT_FORCE_INLINE void ot_run_store(const OT_CONSTANT ot_custom_plan *plan, uint64_t address,
                                  uint32_t size, uint32_t length, uint32_t count, ot_run run) {
  if (plan->whole_runs & 1 && count == length) {
    ot_run_write(address, size * length, run);
    return;
  }
  uint64_t step = (uint64_t)plan->steps[0];
  OT_EACH_IN_RUN (k, length)
    if (k < count)
      ot_run_write(address + k * step, size, ot_run_element(run, k, size));
}

#pragma omp end declare target

#endif
