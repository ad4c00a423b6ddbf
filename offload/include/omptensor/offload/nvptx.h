/* The primitives on NVIDIA GPUs. Include primitives.h. */
#ifndef OMPTENSOR_OFFLOAD_NVPTX_H
#define OMPTENSOR_OFFLOAD_NVPTX_H

#define OT_VENDOR OT_VENDOR_NVIDIA
#define OT_SIMT 1
#define OT_WAVE 32U
#define OT_GLOBAL __attribute__((address_space(1)))
#define OT_LOCAL __attribute__((address_space(3)))
#ifdef OT_SPECIALISED
/* The plan is a kernel parameter, which only the compiler can address. */
#define OT_CONSTANT
#elif defined(OT_LONG_PLAN)
/* A load of a plan queues behind the loads of data, which a long chain of them cannot afford. */
#define OT_PLAN_IN_SHARED 1
#define OT_CONSTANT OT_LOCAL
#else
#define OT_CONSTANT OT_GLOBAL
#endif
/* Inlined, ptxas would run it under a predicate for every element. */
#define OT_RARELY_CALLED static __attribute__((noinline, cold, unused))
#define OT_SHARED static __attribute__((loader_uninitialized)) OT_LOCAL

#pragma omp begin declare target

OT_INLINE uint32_t ot_thread(void) { return (uint32_t)__nvvm_read_ptx_sreg_tid_x(); }
OT_INLINE uint32_t ot_team(void) { return (uint32_t)__nvvm_read_ptx_sreg_ctaid_x(); }
OT_INLINE void ot_barrier(void) { __syncthreads(); }
OT_INLINE void ot_wave_barrier(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }

OT_INLINE uint32_t ot_shuffle(uint32_t value, uint32_t lane) {
  return (uint32_t)__nvvm_shfl_sync_idx_i32(~0U, (int)value, (int)lane, 31);
}

OT_INLINE bool ot_wave_agrees(bool holds) {
  uint32_t present;
  __asm__ volatile("activemask.b32 %0;" : "=r"(present));
  return __nvvm_vote_ballot_sync(present, holds) == ~0U;
}

OT_INLINE uint64_t ot_ballot(bool holds) { return __nvvm_vote_ballot_sync(~0U, holds); }

/* ptxas sets the predicates of this form with one instruction. */
OT_INLINE uint32_t ot_match_bit(uint32_t value, uint32_t bit) {
  __asm__ volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                   "vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                   : "=r"(value)
                   : "r"(value & 1U << bit));
  return value;
}

/* The lanes whose lowest byte is this lane's. The match instruction is slow on many values. */
#define OT_NATIVE_MATCH_BYTE 1
OT_INLINE uint32_t ot_native_match_byte(uint32_t value) {
  uint32_t lanes = ~0U;
  OT_ALWAYS_UNROLL
  for (uint32_t bit = 0; bit < 8; bit += 2)
    __asm__("lop3.b32 %0, %0, %1, %2, 0x80;"
            : "+r"(lanes)
            : "r"(ot_match_bit(value, bit)), "r"(ot_match_bit(value, bit + 1)));
  return lanes;
}

/* In relocatable code the assembler keeps an atomic's reply, which costs the cache a third more. */
#define OT_ATOMIC_ADD_IN_MEMORY(pointer, value) ot_native_add(pointer, value)
#define OT_DEFINE_NATIVE_ADD(type, suffix, constraint)                                             \
  OT_INLINE __attribute__((overloadable)) void ot_native_add(OT_GLOBAL type *at, type value) {     \
    __asm__ volatile("red.relaxed.gpu.global.add." suffix " [%0], %1;"                             \
                     :                                                                             \
                     : "l"(at), constraint(value)                                                  \
                     : "memory");                                                                  \
  }
OT_DEFINE_NATIVE_ADD(float, "f32", "f")
OT_DEFINE_NATIVE_ADD(double, "f64", "d")
OT_DEFINE_NATIVE_ADD(uint32_t, "u32", "r")
OT_DEFINE_NATIVE_ADD(uint64_t, "u64", "l")

OT_INLINE void ot_publish(uint64_t address, uint64_t word) {
  __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(address), "l"(word));
}

OT_INLINE uint64_t ot_observe(uint64_t address) {
  uint64_t word;
  __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(address));
  return word;
}

OT_INLINE uint32_t ot_increment(uint64_t address) {
  return __atomic_fetch_add((OT_GLOBAL uint32_t *)address, 1, __ATOMIC_RELAXED);
}

OT_INLINE void ot_yield(void) {}

/* It takes no cache policy: with one, ptxas 12.9 and later can emit an illegal instruction. */
#define OT_NATIVE_ASYNC_COPY 1
OT_INLINE void ot_native_begin_copy(OT_LOCAL void *to, uint64_t from) {
  __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                   :
                   : "r"((uint32_t)(uintptr_t)to), "l"(from));
}

OT_INLINE void ot_native_await_copies(void) { __asm__ volatile("cp.async.wait_all;" ::: "memory"); }

/* Copies 4, 8 or 16 bytes, or writes as many zeros. Batches of these arrive in order. */
OT_INLINE void ot_native_copy_or_clear(OT_LOCAL void *to, uint64_t from, uint32_t bytes,
                                       bool copies) {
#define OT_COPY_ASYNC(cache, size)                                                                 \
  __asm__ volatile("cp.async." cache ".shared.global.L2::128B [%0], [%1], " size ", %2;"           \
                   :                                                                               \
                   : "r"((uint32_t)(uintptr_t)to), "l"(from), "r"(copies ? bytes : 0))
  if (bytes == 4)
    OT_COPY_ASYNC("ca", "4");
  else if (bytes == 8)
    OT_COPY_ASYNC("ca", "8");
  else
    OT_COPY_ASYNC("cg", "16");
#undef OT_COPY_ASYNC
}

OT_INLINE void ot_native_close_batch(void) { __asm__ volatile("cp.async.commit_group;"); }

/* Waits until at most `left`, a constant, of the closed batches are on their way. */
#define OT_NATIVE_AWAIT_BATCHES(left)                                                              \
  __asm__ volatile("cp.async.wait_group %0;" ::"n"(left) : "memory")

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define OT_SHARED_BYTES (164 << 10)
#endif

#define OT_NATIVE_MAXIMUM 1
OT_INLINE float ot_native_maximum(float a, float b) {
  __asm__("max.NaN.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b));
  return a;
}

OT_INLINE float ot_opaque(float x) { return x; }

OT_INLINE uint32_t ot_pin(uint32_t x) {
  __asm__ volatile("" : "+r"(x));
  return x;
}

/* Written as a 64-bit product, it takes three instructions in place of one. */
OT_INLINE uint32_t ot_multiply_high(uint32_t a, uint32_t b) { return __nvvm_mulhi_ui(a, b); }

OT_INLINE float ot_fast_log2(float x) { return __nvvm_lg2_approx_ftz_f(x); }
OT_INLINE float ot_fast_exp2(float x) { return __nvvm_ex2_approx_ftz_f(x); }
OT_INLINE float ot_fast_reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }

/* To 20 bits. */
#define OT_NATIVE_RECIPROCAL_ESTIMATE 1
OT_INLINE double ot_native_reciprocal_estimate(double x) { return __nvvm_rcp_approx_ftz_d(x); }

/* Within 2 ulp and 1 ulp, subnormals included. */
#define OT_NATIVE_RSQRT 1
OT_INLINE float ot_native_rsqrt_f32(float x) { return __nvvm_rsqrt_approx_f(x); }
OT_INLINE double ot_native_rsqrt_f64(double x) { return __nvvm_rsqrt_approx_d(x); }

/* Near enough that the root of every f16 and bf16 rounds correctly. */
#define OT_NATIVE_SQRT_ESTIMATE 1
OT_INLINE float ot_native_sqrt_estimate(float x) { return __nvvm_sqrt_approx_f(x); }

#define OT_NATIVE_F16X2 1
#define OT_NATIVE_BF16X2 1
OT_INLINE uint32_t ot_native_fma_bf16x2(uint32_t a, uint32_t b, uint32_t c) {
  __asm__("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(c));
  return a;
}

#define OT_NATIVE_ROUND_X2 1
OT_INLINE uint32_t ot_native_round_x2(bool is_bf16, float low, float high) {
  uint32_t bits;
  if (is_bf16)
    __asm__("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(high), "f"(low));
  else
    __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(high), "f"(low));
  return bits;
}

/* NaN wins, and -0 is below +0. */
#define OT_NATIVE_EXTREMES_X2 1
OT_INLINE uint32_t ot_native_extreme_x2(bool is_bf16, bool larger, uint32_t a, uint32_t b) {
  if (is_bf16 && larger)
    __asm__("max.NaN.bf16x2 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
  else if (is_bf16)
    __asm__("min.NaN.bf16x2 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
  else if (larger)
    __asm__("max.NaN.f16x2 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
  else
    __asm__("min.NaN.f16x2 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
  return a;
}

#define OT_NATIVE_F16 1
#define OT_NATIVE_BF16 1
OT_INLINE uint16_t ot_native_bf16(float x) {
  uint16_t bits;
  __asm__("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}

#pragma omp end declare target

#endif
