/* sm_90a's TMA copies, mbarriers and wgmma, where HAS_GEMM_OVERRIDE is 1. Shared memory is named by
   its 32-bit address. */
#pragma once

#include "nvidia/gemm/tensor_map.h"
#include "overrides.h"

#include <omptensor/offload/matrix.h>

#if HAS_GEMM_OVERRIDE

/* A TMA tile is aligned to 1,024 bytes. An mbarrier takes 8. */
enum { TMA_TILE_BYTES = TMA_SIDE * TMA_K_BYTES, MAX_WGMMA_SUMS = 128 };

#pragma omp begin declare target

/* An mbarrier opens each time that `count` threads, and the bytes that they announced, have
   arrived. A barrier must come between this and its use. */
OT_INLINE void init_mbarrier(uint32_t mbarrier, uint32_t count) {
  __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1; fence.proxy.async.shared::cta;"
                   :
                   : "r"(mbarrier), "r"(count)
                   : "memory");
}

/* Waits for an opening of this parity. The first has parity 0; one of parity 1 came before it. */
OT_INLINE void await_mbarrier(uint32_t mbarrier, uint32_t parity) {
  __asm__ volatile("{ .reg .pred open; again%=: "
                   "mbarrier.try_wait.parity.shared::cta.b64 open, [%0], %1; @!open bra again%=; }"
                   :
                   : "r"(mbarrier), "r"(parity)
                   : "memory");
}

OT_INLINE void arrive_at_mbarrier(uint32_t mbarrier) {
  __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(mbarrier) : "memory");
}

/* Call it before the first use of a map, whose address may have held another. */
OT_INLINE void acquire_tensor_map(uint64_t map) {
  __asm__ volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" : : "l"(map) : "memory");
}

/* Arrives at the mbarrier, and holds it shut until the TMA tile has too. */
OT_INLINE void fetch_tma_tile(uint32_t to, uint64_t map, const uint32_t *at, uint32_t mbarrier) {
  __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%2], %8; "
                   "cp.async.bulk.tensor.5d.shared::cluster.global.mbarrier::complete_tx::bytes "
                   "[%0], [%1, {%3, %4, %5, %6, %7}], [%2];"
                   :
                   : "r"(to), "l"(map), "r"(mbarrier), "r"(at[0]), "r"(at[1]), "r"(at[2]),
                     "r"(at[3]), "r"(at[4]), "n"(TMA_TILE_BYTES)
                   : "memory");
}

/* Names 32 bytes of k from `byte` on, in a row of TMA tiles. */
OT_INLINE uint64_t matrix_descriptor(uint32_t tma_tile, bool is_k_major, uint32_t byte) {
  const uint64_t swizzle_128_bytes = 1, eight_lines = 1024;
  uint32_t address = tma_tile + byte * (is_k_major ? 1 : TMA_SIDE);
  return address >> 4 | (uint64_t)(is_k_major ? 1 : TMA_TILE_BYTES >> 4) << 16 |
         eight_lines >> 4 << 32 | swizzle_128_bytes << 62;
}

/* The sums are numbered in octal. */
#define SUMS_8(X, n) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define NEXT_8(X, n) X(n##0) SUMS_8(X, n)
#define NEXT_32(X, a, b, c, d) NEXT_8(X, a) NEXT_8(X, b) NEXT_8(X, c) NEXT_8(X, d)
#define SUMS_64(X) SUMS_8(X, 0) NEXT_8(X, 01) NEXT_8(X, 02) NEXT_8(X, 03)
#define SUMS_128(X) SUMS_64(X) NEXT_32(X, 04, 05, 06, 07)
#define SUMS_256(X) SUMS_128(X) NEXT_32(X, 010, 011, 012, 013) NEXT_32(X, 014, 015, 016, 017)
#define SUM_NAME(i) ", %[sum" #i "]"
#define SUM_OPERAND(i) , [sum##i] "+f"(sums[i])
#define WGMMA(columns, shape, transpositions)                                                      \
  __asm__ volatile("{ .reg .pred adds; setp.ne.b32 adds, %[keeps], 0; "                            \
                   "wgmma.mma_async.sync.aligned.m64n" #columns shape                              \
                   " {%0" SUMS_##columns(SUM_NAME) "}, %[a], %[b], adds, 1, 1" transpositions      \
                                                   "; }"                                           \
                   : "+f"(sums[0])SUMS_##columns(SUM_OPERAND)                                      \
                   : [a] "l"(a), [b] "l"(b), [keeps] "r"((uint32_t)(adds || byte)))
#define WGMMA_OF_HALVES(columns, shape)                                                            \
  switch (2 * a_along_k + b_along_k) {                                                             \
  case 0: WGMMA(columns, shape, ", 1, 1"); break;                                                  \
  case 1: WGMMA(columns, shape, ", 1, 0"); break;                                                  \
  case 2: WGMMA(columns, shape, ", 0, 1"); break;                                                  \
  default: WGMMA(columns, shape, ", 0, 0");                                                        \
  }
#define WGMMA_OF_WIDTH(columns)                                                                    \
  if (type == OT_MMA_TF32) {                                                                       \
    WGMMA(columns, "k8.f32.tf32.tf32", "");                                                        \
  } else if (type == OT_MMA_BF16) {                                                                \
    WGMMA_OF_HALVES(columns, "k16.f32.bf16.bf16")                                                  \
  } else {                                                                                         \
    WGMMA_OF_HALVES(columns, "k16.f32.f16.f16")                                                    \
  }

/* A warpgroup starts to multiply one TMA tile by a row of 1, 2 or 4, and to add or store that in
   its sums. A wave has 16 rows of these, as fragments side by side (see matrix.h). The first four
   arguments are constants.
 */
OT_INLINE void multiply_tma_tiles(ot_mma_type type, uint32_t b_tiles, bool a_along_k,
                                  bool b_along_k, uint32_t a_tile, uint32_t b_tile, bool adds,
                                  float *sums) {
  __asm__ volatile("wgmma.fence.sync.aligned;" ::: "memory");
  OT_ALWAYS_UNROLL
  for (uint32_t byte = 0; byte < TMA_K_BYTES; byte += 32) {
    uint64_t a = matrix_descriptor(a_tile, a_along_k, byte);
    uint64_t b = matrix_descriptor(b_tile, b_along_k, byte);
    if (b_tiles == 1) {
      WGMMA_OF_WIDTH(64)
    } else if (b_tiles == 2) {
      WGMMA_OF_WIDTH(128)
    } else {
      WGMMA_OF_WIDTH(256)
    }
  }
  __asm__ volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

OT_INLINE void await_all_but_last_product(void) {
  __asm__ volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

OT_INLINE void await_products(uint32_t b_tiles, float *sums) {
  __asm__ volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  OT_ALWAYS_UNROLL
  for (uint32_t i = 0; i < MAX_WGMMA_SUMS; i++)
    if (i < 32 * b_tiles)
      __asm__ volatile("" : "+f"(sums[i]));
}

#pragma omp end declare target

#endif
