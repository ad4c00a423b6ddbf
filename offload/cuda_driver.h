/* The part of NVIDIA's driver API that is used, loaded at run time so that no program links it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  CUDA_OK = 0,
  CUDA_OUT_OF_MEMORY = 2,
  CUDA_STUB_LIBRARY = 34,
  CUDA_NO_DEVICE = 100,
  CUDA_MULTIPROCESSORS = 16,
  CUDA_CAPABILITY_MAJOR = 75,
  CUDA_CAPABILITY_MINOR = 76,
  CUDA_POINTER_ORDINAL = 9,
  CUDA_WAITS_SLEEP = 4,
  CUDA_STREAM_NON_BLOCKING = 1,
  CUDA_EVENT_NO_TIMING = 2,
  CUDA_JIT_INPUT_PTX = 1,
  CUDA_JIT_ERROR_LOG = 5,
  CUDA_JIT_ERROR_LOG_BYTES = 6,
};

/* clang-format off */
#define CUDA_FUNCTIONS(X)                                                                          \
  X(cuInit, unsigned flags)                                                                        \
  X(cuGetErrorString, int result, const char **text)                                               \
  X(cuDeviceGetCount, int *count)                                                                  \
  X(cuDeviceGetName, char *name, int size, int device)                                             \
  X(cuDeviceGetAttribute, int *value, int attribute, int device)                                   \
  X(cuDevicePrimaryCtxRetain, void **context, int device)                                          \
  X(cuDevicePrimaryCtxGetState, int device, unsigned *flags, int *is_active)                       \
  X(cuDevicePrimaryCtxSetFlags_v2, int device, unsigned flags)                                     \
  X(cuPointerGetAttribute, void *value, int attribute, const void *pointer)                        \
  X(cuCtxPushCurrent_v2, void *context)                                                            \
  X(cuCtxPopCurrent_v2, void **context)                                                            \
  X(cuCtxSynchronize, void)                                                                        \
  X(cuStreamCreate, void **stream, unsigned flags)                                                 \
  X(cuStreamDestroy_v2, void *stream)                                                              \
  X(cuStreamSynchronize, void *stream)                                                             \
  X(cuEventCreate, void **event, unsigned flags)                                                   \
  X(cuEventDestroy_v2, void *event)                                                                \
  X(cuEventRecord, void *event, void *stream)                                                      \
  X(cuEventSynchronize, void *event)                                                               \
  X(cuMemAlloc_v2, void **data, size_t bytes)                                                      \
  X(cuMemFree_v2, void *data)                                                                      \
  X(cuMemAllocHost_v2, void **data, size_t bytes)                                                  \
  X(cuMemFreeHost, void *data)                                                                     \
  X(cuMemcpyHtoDAsync_v2, void *to, const void *from, size_t bytes, void *stream)                  \
  X(cuMemcpyDtoHAsync_v2, void *to, const void *from, size_t bytes, void *stream)                  \
  X(cuLinkCreate_v2, unsigned option_count, int *options, void **values, void **link)              \
  X(cuLinkAddData_v2, void *link, int type, void *data, size_t bytes, const char *name,            \
    unsigned option_count, int *options, void **values)                                            \
  X(cuLinkComplete, void *link, void **image, size_t *bytes)                                       \
  X(cuLinkDestroy, void *link)                                                                     \
  X(cuModuleUnload, void *module)                                                                  \
  X(cuModuleLoadData, void **module, const void *image)                                            \
  X(cuModuleGetFunction, void **function, void *module, const char *name)                          \
  X(cuLaunchKernel, void *function, unsigned teams_x, unsigned teams_y, unsigned teams_z,          \
    unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,             \
    void *stream, void **parameters, void **extra)
/* clang-format on */

typedef struct {
#define DECLARE(name, ...) int (*name)(__VA_ARGS__);
  CUDA_FUNCTIONS(DECLARE)
#undef DECLARE
} cuda_functions;

enum { MAX_CUDA_DEVICES = 64 };

typedef struct {
  char name[96];
  int major, minor, multiprocessors;
  void *context;      /* the primary one, once opened */
  int context_result; /* why it could not be */
} cuda_device;

typedef struct {
  cuda_functions call;
  /* cuTensorMapEncodeTiled, which drivers before CUDA 12 lack. */
  int (*encode_tensor_map)(void *map, int type, uint32_t rank, uint64_t address,
                           const uint64_t *dims, const uint64_t *strides, const uint32_t *box,
                           const uint32_t *steps, int interleave, int swizzle, int promotion,
                           int fill);
  int init_result; /* -1 when there is no driver library */
  int device_count;
  cuda_device devices[MAX_CUDA_DEVICES];
} cuda_driver;

/* Loads and starts the driver on the first call. */
const cuda_driver *cuda(void);
const char *cuda_error_text(int result);
/* Opens the primary context of each GPU that has an image. When libomptarget opens one, it makes
   every wait sleep, which costs 20 to 200 us. It does so before main in a program with regions of
   its own, and that is undone. */
void cuda_open_contexts(bool has_own_regions);
