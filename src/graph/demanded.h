/* The pending results that the latest evaluation has demanded, as the scheduler's memo sees them.
 */
#pragma once

#include <stdint.h>

enum { MAX_LISTED_RESULTS = 4096 };

typedef struct {
  uint64_t hash; /* of the first `hashed` results, and of the order in which any left the list */
  int hashed, count;
  int evaluated;                               /* storages that those read */
  struct storage *results[MAX_LISTED_RESULTS]; /* NULL once it is no longer pending */
} demanded_graph;

static inline uint64_t mix_hash(uint64_t hash, uint64_t word) {
  __uint128_t product = (__uint128_t)(hash ^ word ^ 0x2545f4914f6cdd1dU) * 0x9e3779b97f4a7c15U;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}
