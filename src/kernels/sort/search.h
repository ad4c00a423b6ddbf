/* Binary searches, which take their first steps among samples in shared memory. */
#pragma once

#include "kernels/sort/keys.h"

#define EACH_SEARCH(i)                                                                             \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(i) = 0; (i) < SEARCHES_IN_FLIGHT; (i)++)

#pragma omp begin declare target

/* A search's first steps would all meet in one bank. */
OT_INLINE uint32_t place_of_sample(uint32_t i) { return i + i / 32; }

/* The largest power of two in `n`, or 0. */
OT_INLINE uint64_t first_stride(uint64_t n) {
  return n ? (uint64_t)1 << (63 - __builtin_clzll(n)) : 0;
}

OT_INLINE void search_sized(uint32_t size, const OT_CONSTANT search_plan *plan, uint32_t tile,
                            OT_LOCAL KEY *samples) {
  const ordering order = read_order(&plan->order);
  const uint64_t sorted = plan->sorted, values = plan->values, places = plan->places;
  const int64_t step = plan->sample_step, length = plan->length;
  const uint32_t sample_count = (uint32_t)(length / step);
  const bool is_right = plan->is_right;
  _Pragma("unroll 4") for (uint32_t i = ot_thread(); i < sample_count; i += SORT_TEAM)
      samples[place_of_sample(i)] = key_of(order, (KEY)load_word(sorted, (i + 1) * step - 1, size));
  ot_barrier();
  int64_t first = (int64_t)tile * plan->tile_values,
          end = min_i64(first + plan->tile_values, plan->count);
  for (first += ot_thread(); first < end; first += (int64_t)SEARCHES_IN_FLIGHT * SORT_TEAM) {
    KEY keys[SEARCHES_IN_FLIGHT];
    uint32_t passed[SEARCHES_IN_FLIGHT] = {0};
    int64_t found[SEARCHES_IN_FLIGHT];
    EACH_SEARCH (i)
      keys[i] = key_of(
          order, (KEY)load_word(values, min_i64(first + (int64_t)i * SORT_TEAM, end - 1), size));
    for (uint32_t stride = (uint32_t)first_stride(sample_count); stride; stride /= 2)
      EACH_SEARCH (i) {
        uint32_t tried = min_u32(passed[i] + stride, sample_count);
        KEY key = samples[place_of_sample(tried - 1)];
        passed[i] = (key < keys[i]) | (is_right & (key == keys[i])) ? tried : passed[i];
      }
    EACH_SEARCH (i)
      found[i] = passed[i] * step;
    for (int64_t stride = (int64_t)first_stride((uint64_t)step - 1); stride; stride /= 2)
      EACH_SEARCH (i) {
        int64_t tried = min_i64(found[i] + stride, length);
        KEY key = key_of(order, (KEY)load_word(sorted, tried - 1, size));
        found[i] = (key < keys[i]) | (is_right & (key == keys[i])) ? tried : found[i];
      }
    EACH_SEARCH (i)
      if (first + (int64_t)i * SORT_TEAM < end)
        store_word(places, first + (int64_t)i * SORT_TEAM, 8, (uint64_t)found[i]);
  }
}

OT_INLINE void search(const void *argument, uint32_t tile) {
  OT_SHARED KEY samples[SEARCH_SAMPLES + SEARCH_SAMPLES / 32];
  const OT_CONSTANT search_plan *plan = IN_PLAN(search_plan, argument, 0);
  FOR_KEY_SIZE(plan->order.size, search_sized, plan, tile, samples);
}

#pragma omp end declare target
