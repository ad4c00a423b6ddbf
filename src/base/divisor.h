/* Division by a number that the plan fixes, as a multiplication. For dividends below 2^31. */
#pragma once

#include <omptensor/offload/primitives.h>

typedef struct {
  uint32_t value, multiplier, shift;
} divisor;

/* `value` is in [1, 2^31]. */
OT_INLINE divisor make_divisor(uint64_t value) {
  if (value <= 1)
    return (divisor){1, 1, 0};
  uint32_t shift = 64 - (uint32_t)__builtin_clzll(value - 1);
  uint64_t multiplier = ((((uint64_t)1 << shift) - value) << 32) / value + 1;
  return (divisor){(uint32_t)value, (uint32_t)multiplier, shift};
}

/* The same for dividends below 2^63. */
typedef struct {
  uint64_t value, multiplier, shift;
} wide_divisor;

OT_INLINE wide_divisor make_wide_divisor(uint64_t value) {
  if (value <= 1)
    return (wide_divisor){1, 1, 0};
  uint64_t shift = 64 - (uint64_t)__builtin_clzll(value - 1);
  __uint128_t excess = (__uint128_t)(((uint64_t)1 << shift) - value) << 64;
  return (wide_divisor){value, (uint64_t)(excess / value) + 1, shift};
}

#pragma omp begin declare target

/* For a divisor in any memory. */
#define DIVIDE(n, d) ((ot_multiply_high(n, (d)->multiplier) + (n)) >> (d)->shift)

/* By pointer: Clang reads a struct that is passed by value from device memory a byte at a time. */
OT_INLINE uint32_t divide(uint32_t n, const OT_CONSTANT divisor *d) { return DIVIDE(n, d); }

/* A copy in registers, for a loop whose stores would make it read the plan again. */
OT_INLINE divisor hold_divisor(const OT_CONSTANT divisor *d) {
  return (divisor){d->value, d->multiplier, d->shift};
}

OT_INLINE uint32_t divmod_held(uint32_t *n, const divisor *d) {
  uint32_t quotient = DIVIDE(*n, d), remainder = *n - quotient * d->value;
  *n = quotient;
  return remainder;
}

/* Returns the remainder, and leaves the quotient in `n`. */
OT_INLINE uint32_t divmod(uint32_t *n, const OT_CONSTANT divisor *d) {
  uint32_t quotient = divide(*n, d), remainder = *n - quotient * d->value;
  *n = quotient;
  return remainder;
}

OT_INLINE uint64_t divmod_wide(uint64_t *n, const OT_CONSTANT wide_divisor *d) {
  uint64_t quotient = ((uint64_t)((__uint128_t)*n * d->multiplier >> 64) + *n) >> d->shift;
  uint64_t remainder = *n - quotient * d->value;
  *n = quotient;
  return remainder;
}

OT_INLINE int64_t ceil_div(int64_t n, int64_t d) { return (n + d - 1) / d; }
/* 0 for 0. */
OT_INLINE int64_t floor_log2(int64_t x) { return 63 - __builtin_clzll((uint64_t)x | 1); }
OT_INLINE int64_t min_i64(int64_t a, int64_t b) { return a < b ? a : b; }
OT_INLINE int64_t max_i64(int64_t a, int64_t b) { return a > b ? a : b; }
OT_INLINE uint32_t min_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }

#pragma omp end declare target
