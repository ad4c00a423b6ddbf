/* The region of a custom op. Include custom.h. */
#ifndef OMPTENSOR_DEVICE_CUSTOM_LAUNCH_H
#define OMPTENSOR_DEVICE_CUSTOM_LAUNCH_H

#include <assert.h>
#include <omptensor/device/custom/op.h>
#include <omptensor/offload/primitives.h>

enum { OT_CUSTOM_THREADS = 256, OT_CUSTOM_SERIAL_ITEMS = 256 };

/* Defines an ot_custom_launch that runs `item`, a call that uses ot_plan and ot_item. A region of
   a file built without offloading would run on the host, on the device's addresses, so the first
   launch checks where an empty one runs. */
/* clang-format off */
#define OT_DEFINE_LAUNCH(name, item)                                                               \
  static int name##_launch(const ot_custom_plan *ot_plan, int64_t ot_first, int32_t ot_count,      \
                           int ot_device) {                                                        \
    if (ot_device < 0) {                                                                           \
      _Pragma("omp parallel for if (ot_count > OT_CUSTOM_SERIAL_ITEMS)")                           \
      for (int32_t ot_i = 0; ot_i < ot_count; ot_i++) {                                            \
        uint64_t ot_item = (uint64_t)(ot_first + ot_i);                                            \
        item;                                                                                      \
      }                                                                                            \
      return 1;                                                                                    \
    }                                                                                              \
    if (!ot_regions_reach(ot_device))                                                              \
      return 0;                                                                                    \
    _Pragma("omp target teams distribute parallel for device(ot_device) is_device_ptr(ot_plan)     \
             num_teams((ot_count - 1) / OT_CUSTOM_THREADS + 1) thread_limit(OT_CUSTOM_THREADS)")   \
    for (int32_t ot_i = 0; ot_i < ot_count; ot_i++) {                                              \
      uint64_t ot_item = (uint64_t)(ot_first + ot_i);                                              \
      item;                                                                                        \
    }                                                                                              \
    return 1;                                                                                      \
  }
/* clang-format on */

#pragma omp begin declare target
OT_INLINE int ot_is_simt(void) { return OT_SIMT; }
#pragma omp end declare target

OT_INLINE bool ot_regions_reach(int device) {
  static uint64_t reached;
  uint64_t bit = device < 64 ? (uint64_t)1 << device : 0;
  if (__atomic_load_n(&reached, __ATOMIC_RELAXED) & bit)
    return true;
  int arrived = 0;
#pragma omp target teams distribute parallel for device(device) map(tofrom : arrived)
  for (int i = 0; i < 1; i++)
    arrived = ot_is_simt();
  __atomic_fetch_or(&reached, arrived ? bit : 0, __ATOMIC_RELAXED);
  return arrived;
}

#endif
