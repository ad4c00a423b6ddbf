/* What the HIP runtime has beyond the table of driver.h, and the little that is used of ROCr, which
   lies under both HIP and libomptarget. */
#pragma once

#include "driver.h"

enum { HIP_INTEGRATED = 16, HIP_MULTIPROCESSORS = 63, HIP_TEAM_SHARED_BYTES = 74 };

#define HIP_FUNCTIONS(X)                                                                           \
  X(hipGetDevice, int *ordinal)                                                                    \
  X(hipSetDevice, int ordinal)                                                                     \
  X(hipGetLastError, void)                                                                         \
  X(hipGetDeviceProperties, void *properties, int ordinal)

typedef struct {
#define DECLARE(name, ...) int (*name)(__VA_ARGS__);
  HIP_FUNCTIONS(DECLARE)
#undef DECLARE
} hip_functions;

/* The start of hsa_amd_pointer_info_t. */
typedef struct {
  uint32_t size, type;
  void *on_card, *on_host;
  size_t bytes;
  void *user_data;
  uint64_t agent;
} hsa_allocation;

/* Both are filled in by load_hip. */
extern driver hip_driver;
extern hip_functions hip;

/* HIP's library, or NULL. ROCr's functions are found through it too. */
void *open_hip_library(void);
/* NULL, or what is missing: the library or one of its functions. */
const char *load_hip(void);
