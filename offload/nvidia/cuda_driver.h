/* What CUDA's driver has beyond the table of driver.h. */
#pragma once

#include "driver.h"

enum {
  CUDA_STUB_LIBRARY = 34,
  CUDA_MULTIPROCESSORS = 16,
  CUDA_INTEGRATED = 18,
  CUDA_CAPABILITY_MAJOR = 75,
  CUDA_CAPABILITY_MINOR = 76,
  CUDA_SHARED_BYTES = 81,
  CUDA_POINTER_ORDINAL = 9,
  CUDA_WAITS_SLEEP = 4,
  CUDA_JIT_INPUT_PTX = 1,
  CUDA_JIT_ERROR_LOG = 5,
  CUDA_JIT_ERROR_LOG_BYTES = 6,
};

/* clang-format off */
#define CUDA_FUNCTIONS(X)                                                                          \
  X(cuDevicePrimaryCtxRetain, void **context, int device)                                          \
  X(cuDevicePrimaryCtxRelease_v2, int device)                                                      \
  X(cuDevicePrimaryCtxGetState, int device, unsigned *flags, int *is_active)                       \
  X(cuDevicePrimaryCtxSetFlags_v2, int device, unsigned flags)                                     \
  X(cuPointerGetAttribute, void *value, int attribute, const void *pointer)                        \
  X(cuCtxPushCurrent_v2, void *context)                                                            \
  X(cuCtxPopCurrent_v2, void **context)                                                            \
  X(cuLinkCreate_v2, unsigned option_count, int *options, void **values, void **link)              \
  X(cuLinkAddData_v2, void *link, int type, void *data, size_t bytes, const char *name,            \
    unsigned option_count, int *options, void **values)                                            \
  X(cuLinkComplete, void *link, void **image, size_t *bytes)                                       \
  X(cuLinkDestroy, void *link)

/* Drivers before CUDA 12 lack the first, and those before 12.5 the second. */
#define NEWER_CUDA_FUNCTIONS(X)                                                                    \
  X(cuTensorMapEncodeTiled, void *map, int type, uint32_t rank, uint64_t address,                  \
    const uint64_t *dims, const uint64_t *strides, const uint32_t *box, const uint32_t *steps,     \
    int interleave, int swizzle, int promotion, int fill)                                          \
  X(cuCtxRecordEvent, void *context, void *event)
/* clang-format on */

typedef struct {
#define DECLARE(name, ...) int (*name)(__VA_ARGS__);
  CUDA_FUNCTIONS(DECLARE)
  NEWER_CUDA_FUNCTIONS(DECLARE)
#undef DECLARE
} cuda_functions;

/* Both are filled in by load_cuda. */
extern driver cuda_driver;
extern cuda_functions cuda;

/* The driver's library, or NULL. */
void *open_cuda_library(void);
/* NULL, or what is missing: the library or one of its functions. */
const char *load_cuda(void);
profiler_ranges nvtx_ranges(void);
