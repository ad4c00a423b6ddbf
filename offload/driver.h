/* A vendor's driver, which is opened at run time so that no program links it. CUDA's driver and the
   HIP runtime have nearly the same shape, and one back end uses either through this table. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These numbers are the same in both. */
enum {
  DRIVER_OK = 0,
  DRIVER_OUT_OF_MEMORY = 2,
  DRIVER_NO_DEVICE = 100,
  DRIVER_NOT_READY = 600,
  STREAM_NON_BLOCKING = 1,
  EVENT_NO_TIMING = 2,
};

/* X(our name, CUDA's, HIP's, parameters). The library builds with neither vendor's headers, so
   tests/offload/prototypes_test.cpp holds this and the vendors' own tables against them. */
/* clang-format off */
#define DRIVER_FUNCTIONS(X)                                                                        \
  X(init, cuInit, hipInit, unsigned flags)                                                         \
  X(error_text, cuGetErrorString, hipDrvGetErrorString, int result, const char **text)             \
  X(count_cards, cuDeviceGetCount, hipGetDeviceCount, int *count)                                  \
  X(card_name, cuDeviceGetName, hipDeviceGetName, char *name, int size, int ordinal)               \
  X(card_attribute, cuDeviceGetAttribute, hipDeviceGetAttribute, int *value, int attribute,        \
    int ordinal)                                                                                   \
  X(await_card, cuCtxSynchronize, hipDeviceSynchronize, void)                                      \
  X(create_stream, cuStreamCreate, hipStreamCreateWithFlags, void **stream, unsigned flags)        \
  X(destroy_stream, cuStreamDestroy_v2, hipStreamDestroy, void *stream)                            \
  X(query_stream, cuStreamQuery, hipStreamQuery, void *stream)                                     \
  X(await_stream, cuStreamSynchronize, hipStreamSynchronize, void *stream)                         \
  X(follow_event, cuStreamWaitEvent, hipStreamWaitEvent, void *stream, void *event,                \
    unsigned flags)                                                                                \
  X(create_event, cuEventCreate, hipEventCreateWithFlags, void **event, unsigned flags)            \
  X(destroy_event, cuEventDestroy_v2, hipEventDestroy, void *event)                                \
  X(record_event, cuEventRecord, hipEventRecord, void *event, void *stream)                        \
  X(query_event, cuEventQuery, hipEventQuery, void *event)                                         \
  X(await_event, cuEventSynchronize, hipEventSynchronize, void *event)                             \
  X(allocate, cuMemAlloc_v2, hipMalloc, void **data, size_t bytes)                                 \
  X(release, cuMemFree_v2, hipFree, void *data)                                                    \
  X(allocate_pinned, cuMemAllocHost_v2, hipMemAllocHost, void **data, size_t bytes)                \
  X(release_pinned, cuMemFreeHost, hipFreeHost, void *data)                                        \
  X(upload, cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync, void *to, const void *from, size_t bytes,    \
    void *stream)                                                                                  \
  X(download, cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync, void *to, const void *from, size_t bytes,  \
    void *stream)                                                                                  \
  X(load_module, cuModuleLoadData, hipModuleLoadData, void **module, const void *image)            \
  X(unload_module, cuModuleUnload, hipModuleUnload, void *module)                                  \
  X(find_function, cuModuleGetFunction, hipModuleGetFunction, void **function, void *module,       \
    const char *name)                                                                              \
  X(launch, cuLaunchKernel, hipModuleLaunchKernel, void *function, unsigned teams_x,               \
    unsigned teams_y, unsigned teams_z, unsigned threads_x, unsigned threads_y,                    \
    unsigned threads_z, unsigned shared_bytes, void *stream, void **parameters, void **extra) \
  X(create_graph, cuGraphCreate, hipGraphCreate, void **draft, unsigned flags)                     \
  X(add_kernel_node, cuGraphAddKernelNode, hipGraphAddKernelNode, void **node, void *draft,        \
    void *const *before, size_t count, const void *description)                                    \
  X(destroy_draft, cuGraphDestroy, hipGraphDestroy, void *draft)                                   \
  X(instantiate_graph, cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags, void **graph,    \
    void *draft, unsigned long long flags)                                                         \
  X(launch_graph, cuGraphLaunch, hipGraphLaunch, void *graph, void *stream)                        \
  X(destroy_graph, cuGraphExecDestroy, hipGraphExecDestroy, void *graph)
/* clang-format on */

typedef struct {
#define DECLARE(name, cuda, hip, ...) int (*name)(__VA_ARGS__);
  DRIVER_FUNCTIONS(DECLARE)
#undef DECLARE
} driver_functions;

/* A launch, as each driver has it in a graph. */
typedef union {
  struct cuda_kernel_node {
    void *function;
    unsigned teams[3], threads[3], shared_bytes;
    void **parameters, **extra;
  } cuda;
  struct hip_kernel_node {
    unsigned threads[3];
    void **extra, *function;
    unsigned teams[3];
    void **parameters;
    unsigned shared_bytes;
  } hip;
} kernel_node;

/* A profiler's named ranges on the host's timeline. */
typedef struct profiler_ranges {
  int (*push)(const char *text);
  int (*pop)(void);
} profiler_ranges;

struct card;
enum { LOAD_LOG_BYTES = 256 };

/* The calls that return an int give a result of the driver's. */
typedef struct driver {
  driver_functions call;
  /* An upload of up to this size from unpinned memory does not wait for its stream. */
  size_t inline_copy_bytes;
  /* For messages: the tool that shows a card's users, and what to do if an image is refused. */
  const char *monitor, *cure_for_images;
  profiler_ranges ranges; /* NULL unless a profiler is present */

  /* Takes, or gives back, what a process must hold to use the card. Either may be NULL. */
  int (*claim)(struct card *c);
  void (*unclaim)(struct card *c);
  /* Makes the card this thread's current one. `leave` takes the result, and undoes that. */
  int (*enter)(const struct card *c);
  void (*leave)(const struct card *c, int entered);
  /* If set, keeps a failure that we have handled from the caller's next check. */
  int (*forget_error)(void);
  /* If set, records all that the process has given the card, on any stream. */
  int (*record_card)(void *context, void *event);
  /* Loads the run-time compiler's output, which a zero byte follows. */
  int (*load_compiled)(const char *code, size_t bytes, char log[LOAD_LOG_BYTES], void **module);
  kernel_node (*describe_node)(void *function, unsigned teams, unsigned threads, void **parameters);
  /* Names the card that holds an allocation, also one of libomptarget's; 0 if none does. */
  uint64_t (*owner_of)(const void *data);
} driver;

const char *driver_error_text(const driver *d, int result);

/* Every result of a call that may fail goes through this. */
static inline int handled(const driver *d, int result) {
  if (result != DRIVER_OK && d->forget_error)
    d->forget_error();
  return result;
}
