/* A kernel that reports where it ran. libomptarget's device count alone proves nothing. */
#pragma once

#include "kernel.h"

enum { PROBE_THREADS = 64 };

/* The kernel's argument, which it overwrites. */
typedef struct {
  uint32_t vendor, has_gemm_override, team_shared_bytes;
  uint32_t neighbours[PROBE_THREADS]; /* thread ^ 1, fetched by a shuffle */
} probe_result;

extern const kernel probe_kernel;
