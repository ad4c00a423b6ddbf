/* A prebuilt kernel, as the file that holds its region defines it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The function that holds a kernel's target region. The region is a single call, whose arguments
   are `plan` and then `first_tile`; each team does tile `first_tile + ot_team()`. A loop over tiles
   in the kernel would cost it registers. Profilers show NAME_region as omptensor_NAME. */
typedef void region_function(const void *plan, uint32_t first_tile, int teams, int threads);

/* A bare region has no launch bounds, so a compiler would trade resident teams for registers.
   Either of these, on a line of its own in a kernel file, limits them; the build reads it there.
   The first is for a target that lets a thread have a count, and the second for one that divides
   them among the waves of a SIMD. */
#define CAP_REGISTERS(count) _Static_assert((count) <= 255, "a thread has no more")
#define KEEP_WAVES_RESIDENT(count) _Static_assert((count) <= 8, "a SIMD holds no more")

typedef struct {
  const char *name;
  region_function *region;
  int threads; /* at most 256, except in an override */
} kernel;
