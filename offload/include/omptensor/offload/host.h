/* The primitives on the CPU. Include primitives.h. */
#ifndef OMPTENSOR_OFFLOAD_HOST_H
#define OMPTENSOR_OFFLOAD_HOST_H

#define OT_VENDOR OT_VENDOR_NONE
#define OT_RARELY_CALLED OT_INLINE
#define OT_GLOBAL
#define OT_CONSTANT
#define OT_LOCAL

OT_INLINE float ot_opaque(float x) { return x; }
OT_INLINE uint32_t ot_pin(uint32_t x) { return x; }

OT_INLINE uint32_t ot_multiply_high(uint32_t a, uint32_t b) {
  return (uint32_t)((uint64_t)a * b >> 32);
}

#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
#include <omptensor/offload/host_math.h>
#else
OT_INLINE float ot_fast_exp2(float x) { return __builtin_exp2f(x); }
OT_INLINE float ot_fast_log2(float x) { return __builtin_log2f(x); }
#endif

OT_INLINE void ot_publish(uint64_t address, uint64_t word) {
  __atomic_store_n((uint64_t *)(uintptr_t)address, word, __ATOMIC_RELAXED);
}

OT_INLINE uint64_t ot_observe(uint64_t address) {
  return __atomic_load_n((uint64_t *)(uintptr_t)address, __ATOMIC_RELAXED);
}

OT_INLINE uint32_t ot_increment(uint64_t address) {
  return __atomic_fetch_add((uint32_t *)(uintptr_t)address, 1, __ATOMIC_RELAXED);
}

/* Without F16C, _Float16 conversions are library calls. */
#ifdef __F16C__
#define OT_NATIVE_F16 1
#endif

/* A header named here supplies lanes in software. */
#ifdef OT_HOST_LANES
#include OT_HOST_LANES
#else

#include <sched.h>

#define OT_SIMT 0
#define OT_WAVE 1U
/* Automatic, since teams run side by side. The analyser cannot follow what fills it. */
#ifdef __clang_analyzer__
#define OT_SHARED static
#else
#define OT_SHARED
#endif

/* Set by the library's launcher, for its own kernels. */
extern _Thread_local uint32_t omptensor_team;

OT_INLINE float ot_fast_reciprocal(float x) { return 1 / x; }
OT_INLINE uint32_t ot_thread(void) { return 0; }
OT_INLINE uint32_t ot_team(void) { return omptensor_team; }
OT_INLINE void ot_barrier(void) {}
OT_INLINE void ot_wave_barrier(void) {}
OT_INLINE uint64_t ot_ballot(bool holds) { return holds; }
OT_INLINE bool ot_wave_agrees(bool holds) { return holds; }
OT_INLINE void ot_yield(void) { sched_yield(); }
OT_INLINE uint32_t ot_shuffle(uint32_t value, uint32_t lane) {
  (void)lane;
  return value;
}

#endif
#endif
