/* What a kernel needs from its machine. Each target's file defines the same names:

     OT_SIMT               1 where a team is many threads, 0 where it is one
     OT_WAVE               lanes in a wave: 1, 32 or 64
     OT_GLOBAL             qualifies device memory
     OT_CONSTANT           qualifies device memory that all lanes read and no kernel writes. A file
                           that first defines OT_LONG_PLAN may get OT_PLAN_IN_SHARED: it must then
                           copy such data to shared memory, which this qualifies instead
     OT_SHARED, OT_LOCAL   declare a team's array in a kernel's top function; qualify its address
     OT_SHARED_BYTES       the most that a team may declare
     OT_RARELY_CALLED      in place of OT_INLINE, for a function that handles rare values
     ot_thread, ot_team, ot_barrier
     ot_wave_barrier       orders a wave's accesses to shared memory; the whole wave must call it
     ot_shuffle            another lane's value; the whole wave must call it
     ot_wave_agrees        whether the whole wave is here, with this condition true in each lane
     ot_ballot             a bit for each lane whose condition holds; the whole wave must call it
     OT_ATOMIC             OT_ATOMIC(add or max or min, pointer, value), on shared or device memory,
                           gives the old value. It orders no other access
     OT_COMPARE_AND_SWAP   likewise; on failure it leaves what it found in `*expected`
     OT_ATOMIC_ADD_IN_MEMORY  an atomic addition to device memory that gives nothing back
     ot_opaque             hides a float from rewrites that would change a result
     ot_pin                keeps what is computed from an integer from being hoisted out of a loop,
                           where it would hold registers
     ot_publish, ot_observe  write and read one word that passes between running teams; they order
                           no other access
     ot_increment          adds 1 to a counter that all teams share, and returns its old value
     ot_yield              call it in a loop that waits for another team
     ot_multiply_high      the top half of a 32-bit product
     ot_fast_log2, ot_fast_exp2, ot_fast_reciprocal     to about 2^-22, for normal numbers

   and, where it has instructions for them, the OT_NATIVE_ forms that portable code gives
   way to. */
#ifndef OMPTENSOR_OFFLOAD_PRIMITIVES_H
#define OMPTENSOR_OFFLOAD_PRIMITIVES_H

#include <stdbool.h>
#include <stdint.h>

/* Not always_inline, which inlines before it simplifies and is ten times slower to compile. The
   library raises the inlining threshold. */
#define OT_INLINE static inline __attribute__((unused))
/* For code that needs its arguments folded in a user's build. */
#define OT_FORCE_INLINE OT_INLINE __attribute__((always_inline))
#define OT_BITCAST(type, value) __builtin_bit_cast(type, value)
#define OT_NO_UNROLL _Pragma("nounroll")
#define OT_ALWAYS_UNROLL _Pragma("unroll")

enum { OT_VENDOR_NONE, OT_VENDOR_NVIDIA, OT_VENDOR_AMD };

#if defined(__NVPTX__)
#include <omptensor/offload/nvptx.h>
#elif defined(__AMDGCN__)
#include <omptensor/offload/amdgcn.h>
#else
#include <omptensor/offload/host.h>
#endif

/* A statement that no instruction is moved across, where a compiler would otherwise overlap long
   operations until it runs out of registers. */
#ifndef OT_END_INTERLEAVING
#define OT_END_INTERLEAVING (void)0
#endif

#define OT_ATOMIC(op, pointer, value)                                                              \
  __scoped_atomic_fetch_##op(pointer, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#ifndef OT_ATOMIC_ADD_IN_MEMORY
#define OT_ATOMIC_ADD_IN_MEMORY(pointer, value) ((void)OT_ATOMIC(add, pointer, value))
#endif
#define OT_COMPARE_AND_SWAP(pointer, expected, value)                                              \
  __scoped_atomic_compare_exchange_n(pointer, expected, value, false, __ATOMIC_RELAXED,            \
                                     __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)

#ifndef OT_SHARED_BYTES
#define OT_SHARED_BYTES (48 << 10)
#endif

/* Lanes keep arrays in registers only if every index is a constant; one thread vectorises. */
#if OT_SIMT
#define OT_UNROLL OT_ALWAYS_UNROLL
#else
#define OT_UNROLL
#endif

/* The size of a team that was launched with `threads`. */
#define OT_TEAM_SIZE(threads) (OT_SIMT ? (threads) : 1)

#endif
