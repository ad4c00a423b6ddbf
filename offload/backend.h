/* The ways to drive a device. An operation that fails records why in the stream's `lost`. */
#pragma once

#include "stream.h"

/* The arguments of the call that Clang makes for a target region. */
typedef struct {
  void *location;
  int32_t teams, threads;
  void *region;
  void *arguments;
} region_call;

/* Runs the compiler's output. Loading and unloading happen on any thread, with no stream. The CPU
   has no card. */
typedef struct {
  /* Sets the kernel's module and function. A zero byte follows the code. */
  bool (*load)(struct card *c, const char *code, size_t bytes, const char *symbol, loaded_kernel *k,
               failure *error);
  /* Waits for the work that may use it. */
  void (*unload)(struct card *c, const loaded_kernel *k);
  /* `plan` is the host's copy of the kernel's first argument; on the CPU, the argument itself. */
  void (*launch)(stream *s, const loaded_kernel *k, const void *plan, uint32_t first_tile,
                 int teams);
} kernel_loader;

struct backend {
  void (*close)(stream *s);
  /* NULL when the device is full, which does not lose it. */
  void *(*allocate)(stream *s, size_t bytes);
  /* The work that uses the block must have finished. */
  void (*release)(stream *s, void *block);
  void (*upload)(stream *s, void *to, const void *from, size_t bytes);
  void (*download)(stream *s, void *to, const void *from, size_t bytes);
  /* See stream_start_download. It may be NULL. */
  const void *(*start_download)(stream *s, const void *from, size_t bytes);
  void (*wait)(stream *s);
  /* NULL runs the region's host version. */
  void (*launch)(stream *s, const region_call *call);
  /* NULL where only prebuilt kernels run. */
  const kernel_loader *loader;
};

extern const backend cpu_backend;

/* Enters the kernel's region so that its launch goes to the stream's backend. */
void enter_region(stream *s, const kernel *k, const void *device_plan, uint32_t first_tile,
                  int teams);
