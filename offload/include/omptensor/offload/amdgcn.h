/* The primitives on AMD GPUs. Include primitives.h. */
#ifndef OMPTENSOR_OFFLOAD_AMDGCN_H
#define OMPTENSOR_OFFLOAD_AMDGCN_H

#define OT_VENDOR OT_VENDOR_AMD
#define OT_END_INTERLEAVING __builtin_amdgcn_sched_barrier(0)
#define OT_SIMT 1
/* From Clang 20 no macro gives it, and the library is built with each card's default. */
#if __clang_major__ < 20
#define OT_AMDGCN_WAVE __AMDGCN_WAVEFRONT_SIZE__
#elif defined(__GFX9__)
#define OT_AMDGCN_WAVE 64
#else
#define OT_AMDGCN_WAVE 32
#endif
#define OT_WAVE ((uint32_t)OT_AMDGCN_WAVE)
#define OT_GLOBAL __attribute__((address_space(1)))
#define OT_CONSTANT __attribute__((address_space(4)))
#define OT_LOCAL __attribute__((address_space(3)))
#define OT_RARELY_CALLED OT_INLINE
#define OT_SHARED static __attribute__((loader_uninitialized)) OT_LOCAL

#pragma omp begin declare target

OT_INLINE uint32_t ot_thread(void) { return __builtin_amdgcn_workitem_id_x(); }
OT_INLINE uint32_t ot_team(void) { return __builtin_amdgcn_workgroup_id_x(); }

/* s_barrier alone does not wait for stores to shared memory. */
OT_INLINE void ot_barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

OT_INLINE void ot_wave_barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

OT_INLINE uint32_t ot_shuffle(uint32_t value, uint32_t lane) {
  return (uint32_t)__builtin_amdgcn_ds_bpermute((int)(lane * 4), (int)value);
}

OT_INLINE uint64_t ot_ballot(bool holds) {
#if OT_AMDGCN_WAVE == 32
  return __builtin_amdgcn_ballot_w32(holds);
#else
  return __builtin_amdgcn_ballot_w64(holds);
#endif
}

OT_INLINE bool ot_wave_agrees(bool holds) {
  return ot_ballot(holds) == UINT64_MAX >> (64 - OT_WAVE);
}

OT_INLINE void ot_publish(uint64_t address, uint64_t word) {
  __scoped_atomic_store_n((OT_GLOBAL uint64_t *)address, word, __ATOMIC_RELAXED,
                          __MEMORY_SCOPE_DEVICE);
}

OT_INLINE uint64_t ot_observe(uint64_t address) {
  return __scoped_atomic_load_n((OT_GLOBAL uint64_t *)address, __ATOMIC_RELAXED,
                                __MEMORY_SCOPE_DEVICE);
}

OT_INLINE uint32_t ot_increment(uint64_t address) {
  return __scoped_atomic_fetch_add((OT_GLOBAL uint32_t *)address, 1, __ATOMIC_RELAXED,
                                   __MEMORY_SCOPE_DEVICE);
}

OT_INLINE void ot_yield(void) {}

/* Seen through float casts, an f16 division becomes a product with a reciprocal, and a product
   becomes an fma with +0, which loses -0. */
OT_INLINE float ot_opaque(float x) {
  __asm__("" : "+v"(x));
  return x;
}

OT_INLINE uint32_t ot_pin(uint32_t x) {
  __asm__ volatile("" : "+v"(x));
  return x;
}

OT_INLINE uint32_t ot_multiply_high(uint32_t a, uint32_t b) {
  return (uint32_t)((uint64_t)a * b >> 32);
}

OT_INLINE float ot_fast_log2(float x) { return __builtin_amdgcn_logf(x); }
OT_INLINE float ot_fast_exp2(float x) { return __builtin_amdgcn_exp2f(x); }
OT_INLINE float ot_fast_reciprocal(float x) { return __builtin_amdgcn_rcpf(x); }

/* To 23 bits. */
#define OT_NATIVE_RECIPROCAL_ESTIMATE 1
OT_INLINE double ot_native_reciprocal_estimate(double x) { return __builtin_amdgcn_rcp(x); }

#define OT_NATIVE_F16 1
#define OT_NATIVE_F16X2 1

#pragma omp end declare target

#endif
