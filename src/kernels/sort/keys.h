/* What the kernels for one width of KEY share. */
#pragma once

#include "kernels/fused/access.h"
#include "kernels/sort/sort_plan.h"

enum { SORT_TEAM = OT_TEAM_SIZE(SORT_THREADS) };

/* Calls a function with the size of an element as a constant, so that its loads need not wait for
   each other. */
#define FOR_KEY_SIZE(size, function, ...)                                                          \
  (sizeof(KEY) == 8 || (size) == 4 ? function(sizeof(KEY), __VA_ARGS__)                            \
   : (size) == 2                   ? function(2, __VA_ARGS__)                                      \
                                   : function(1, __VA_ARGS__))

typedef struct {
  KEY sign, infinity, flip;
} ordering;

#pragma omp begin declare target

OT_INLINE ordering read_order(const OT_CONSTANT key_order *order) {
  return (ordering){(KEY)order->sign, (KEY)order->infinity, (KEY)order->flip};
}

OT_INLINE KEY key_of_integer(ordering order, KEY bits) { return bits ^ (order.sign ^ order.flip); }

/* The two zeros have one key, and so have all NaNs. */
OT_INLINE KEY key_of_float(ordering order, KEY bits) {
  KEY magnitude = bits & ~order.sign, zero = order.sign ^ order.flip;
  return magnitude > order.infinity
             ? (order.sign + order.infinity + 1) ^ order.flip
             : zero + ((bits ^ order.flip) & order.sign ? -magnitude : magnitude);
}

OT_INLINE KEY key_of(ordering order, KEY bits) {
  return order.infinity ? key_of_float(order, bits) : key_of_integer(order, bits);
}

OT_INLINE uint64_t load_word(uint64_t base, int64_t offset, uint32_t size) {
  return load_element(base, offset, size).low;
}

/* `size` is at most 8. */
OT_INLINE void store_word(uint64_t base, int64_t offset, uint32_t size, uint64_t bits) {
  __builtin_assume(size <= 8);
  STORE_ELEMENT(OT_GLOBAL, (uintptr_t)base, offset, size, from_bits(bits))
}

#pragma omp end declare target
