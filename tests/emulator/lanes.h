/* The lane primitives in software: see offload/primitives.h. Threads are fibers, and one team runs
   at a time. */
#pragma once

#define OT_SIMT 1
#define OT_WAVE emulated.wave
#define OT_SHARED static __attribute__((section("emulated_shared")))

#define OT_HOST_MATRIX "matrix_units.h"

#ifdef OT_LONG_PLAN
#define OT_PLAN_IN_SHARED 1
#endif

extern struct emulated_lane {
  uint32_t thread, team, wave, unit, vendor;
} emulated;

/* Gets the argument of each lane of a wave. */
typedef void wave_action(void *const *arguments);

__attribute__((noreturn)) void emulated_fault(const char *what);
/* Runs `action` once, when the whole wave has called this. */
void emulated_collective(wave_action *action, void *argument);
void emulated_barrier(void);
void emulated_yield(void);
uint32_t emulated_shuffle(uint32_t value, uint32_t lane);
uint64_t emulated_ballot(bool holds);

/* Faults at the end of the team if it has written these bytes of shared memory. */
void emulated_guard(const char *begin, const char *end);
#define OT_SIZED_BY_VENDOR(array, size)                                                            \
  emulated_guard((const char *)(array) + size(emulated.vendor),                                    \
                 (const char *)(array) + sizeof(array))

#define OT_EMULATED_ASYNC_COPY (emulated.vendor == OT_VENDOR_NVIDIA)
#define OT_NATIVE_AWAIT_BATCHES(left) emulated_await_batches(left)
void ot_native_copy_or_clear(void *to, uint64_t from, uint32_t bytes, bool copies);
void ot_native_close_batch(void);
void emulated_await_batches(uint32_t left);

/* As on both vendors' cards, a subnormal operand or result counts as 0. */
OT_INLINE float ot_fast_reciprocal(float x) {
  float size = __builtin_fabsf(x);
  return size > 0x1p126F ? 0 / x : 1 / (size < 0x1p-126F ? 0 * x : x);
}

OT_INLINE void ot_native_begin_copy(void *to, uint64_t from) {
  ot_native_copy_or_clear(to, from, 16, true);
}

OT_INLINE void ot_native_await_copies(void) {
  ot_native_close_batch();
  emulated_await_batches(0);
}

OT_INLINE uint32_t ot_thread(void) { return emulated.thread; }
OT_INLINE uint32_t ot_team(void) { return emulated.team; }
OT_INLINE void ot_barrier(void) { emulated_barrier(); }
OT_INLINE void ot_wave_barrier(void) { emulated_shuffle(0, 0); }
OT_INLINE void ot_yield(void) { emulated_yield(); }
OT_INLINE uint32_t ot_shuffle(uint32_t value, uint32_t lane) {
  return emulated_shuffle(value, lane);
}
OT_INLINE uint64_t ot_ballot(bool holds) { return emulated_ballot(holds); }
OT_INLINE bool ot_wave_agrees(bool holds) { return !ot_ballot(!holds); }
