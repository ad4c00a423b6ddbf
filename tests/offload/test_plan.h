/* The plan of the kernel that the compiler's tests specialise. */
#pragma once

#include <stdint.h>

enum { TEST_THREADS = 64, TEST_TILE = 256 };

typedef struct {
  uint64_t from, to; /* floats, a whole number of tiles */
  float scale;
} test_plan;
