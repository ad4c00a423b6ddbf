/* What scatters and segments do with two elements. The dtype has at least 32 bits, unless they set.
 */
#pragma once

#include "kernels/fused/access.h"
#include "kernels/outlined.h"

#include <omptensor/device/math.h>

#pragma omp begin declare target

#define COMBINE_REALS(how, a, b, suffix)                                                           \
  ((how) == OT_COMBINE_ADD        ? (a) + (b)                                                      \
   : (how) == OT_COMBINE_MULTIPLY ? (a) * (b)                                                      \
   : (how) == OT_COMBINE_MAX      ? ot_maximum_##suffix(a, b)                                      \
                                  : ot_minimum_##suffix(a, b))

OT_INLINE element combine_reals(ot_combine how, ot_dtype t, element a, element b) {
  return t == OT_F32 ? from_f32(COMBINE_REALS(how, as_f32(t, a), as_f32(t, b), f32))
                     : from_f64(COMBINE_REALS(how, as_f64(a), as_f64(b), f64));
}

OT_INLINE element combine_complex(ot_combine how, ot_dtype t, element a, element b) {
  ot_dtype part = part_dtype(t);
  element real = combine_reals(how, part, real_part(a), real_part(b));
  element other = combine_reals(how, part, imaginary_part(t, a), imaginary_part(t, b));
  if (how == OT_COMBINE_ADD)
    return make_complex(t, real, other);
  other.low ^= sign_bit(part);
  return make_complex(t, combine_reals(OT_COMBINE_ADD, part, real, other),
                      combine_reals(OT_COMBINE_ADD, part,
                                    combine_reals(how, part, real_part(a), imaginary_part(t, b)),
                                    combine_reals(how, part, imaginary_part(t, a), real_part(b))));
}

OUTLINED_IF_INTERPRETED element combine(ot_combine how, ot_dtype t, element a, element b) {
  if (is_complex(t))
    return combine_complex(how == OT_COMBINE_ADD ? how : OT_COMBINE_MULTIPLY, t, a, b);
  if (is_floating(t))
    return combine_reals(how, t, a, b);
  if (how == OT_COMBINE_ADD || how == OT_COMBINE_MULTIPLY)
    return from_bits(how == OT_COMBINE_ADD ? a.low + b.low : a.low * b.low);
  uint64_t x = as_integer(t, a), y = as_integer(t, b);
  bool is_less = is_signed(t) ? (int64_t)x < (int64_t)y : x < y;
  return from_bits(is_less == (how == OT_COMBINE_MIN) ? x : y);
}

/* What no elements combine to. */
OT_INLINE element identity_of(ot_combine how, ot_dtype t) {
  if (!is_floating(t))
    return from_bits(how == OT_COMBINE_MAX   ? (uint64_t)integer_min(t)
                     : how == OT_COMBINE_MIN ? integer_max(t)
                                             : how == OT_COMBINE_MULTIPLY);
  float x = how == OT_COMBINE_MAX   ? -__builtin_inff()
            : how == OT_COMBINE_MIN ? __builtin_inff()
                                    : (float)(how == OT_COMBINE_MULTIPLY);
  return part_dtype(t) == OT_F32 ? from_f32(x) : from_f64(x);
}

OT_INLINE element read_local(const OT_LOCAL char *array, uint32_t i, uint32_t size) {
  switch (size) {
  case 1: return from_bits(((const OT_LOCAL uint8_t *)array)[i]);
  case 2: return from_bits(((const OT_LOCAL aliased_u16 *)array)[i]);
  case 4: return from_bits(((const OT_LOCAL aliased_u32 *)array)[i]);
  case 8: return from_bits(((const OT_LOCAL aliased_u64 *)array)[i]);
  default: return as_element(((const OT_LOCAL chunk *)array)[i]);
  }
}

OT_INLINE void write_local(OT_LOCAL char *array, uint32_t i, uint32_t size,
                           element x){STORE_ELEMENT(OT_LOCAL, array, i, size, x)}

/* In one access, so that no other thread's store tears it. */
OT_INLINE void write_global(uint64_t base, int64_t i, uint32_t size, element x) {
  store_bytes(base + (uint64_t)i * size, size, as_chunk(x));
}

#define SWAP_UNTIL_DONE(space, word, how, t, at, x)                                                \
  for (word old = *(volatile space word *)(at), next;                                              \
       (next = (word)combine(how, t, from_bits(old), x).low) != old &&                             \
       !OT_COMPARE_AND_SWAP((space word *)(at), &old, next);)

/* For elements of 4 and 8 bytes. */
#define DEFINE_ATOMIC_COMBINE(name, space, ADD)                                                    \
  OT_INLINE void name(ot_combine how, ot_dtype t, space char *at, element x) {                     \
    bool adds = how == OT_COMBINE_ADD && !is_complex(t);                                           \
    if (adds && t == OT_F32)                                                                       \
      ADD((space float *)at, as_f32(t, x));                                                        \
    else if (adds && t == OT_F64)                                                                  \
      ADD((space double *)at, as_f64(x));                                                          \
    else if (adds && dtype_size(t) == 4)                                                           \
      ADD((space uint32_t *)at, (uint32_t)x.low);                                                  \
    else if (adds)                                                                                 \
      ADD((space uint64_t *)at, x.low);                                                            \
    else if (dtype_size(t) == 4)                                                                   \
      SWAP_UNTIL_DONE (space, uint32_t, how, t, at, x) {                                           \
      }                                                                                            \
    else                                                                                           \
      SWAP_UNTIL_DONE (space, uint64_t, how, t, at, x) {                                           \
      }                                                                                            \
  }

#define ADD_IN_TEAM(pointer, value) OT_ATOMIC(add, pointer, value)
DEFINE_ATOMIC_COMBINE(combine_in_team, OT_LOCAL, ADD_IN_TEAM)
DEFINE_ATOMIC_COMBINE(combine_in_memory, OT_GLOBAL, OT_ATOMIC_ADD_IN_MEMORY)

#pragma omp end declare target
