#include "nvidia/cuda_driver.h"
#include "card.h"
#include "compile_workers.h"
#include "libraries.h"
#include "omptarget.h"

#include <dlfcn.h>

cuda_functions cuda;

/* When libomptarget opens the primary context it makes every wait sleep, which costs 20 to 200 us.
   It does so before main in a program with regions of its own, and that is undone. */
static int retain_context(card *c) {
  int result = cuda.cuDevicePrimaryCtxRetain(&c->context, c->ordinal), is_active;
  unsigned flags = 0;
  if (result == DRIVER_OK &&
      cuda.cuDevicePrimaryCtxGetState(c->ordinal, &flags, &is_active) == DRIVER_OK &&
      flags & CUDA_WAITS_SLEEP && program_has_regions())
    cuda.cuDevicePrimaryCtxSetFlags_v2(c->ordinal, flags & ~(unsigned)CUDA_WAITS_SLEEP);
  return result;
}

static void release_context(card *c) { cuda.cuDevicePrimaryCtxRelease_v2(c->ordinal); }

static int push_context(const card *c) { return cuda.cuCtxPushCurrent_v2(c->context); }

static void pop_context(const card *c, int pushed) {
  (void)c;
  void *context;
  if (pushed == DRIVER_OK)
    cuda.cuCtxPopCurrent_v2(&context);
}

/* The driver's linker compiles apart from any module, so the context is needed only for the short
   load of the result. */
static int compile_and_load(const char *ptx, size_t bytes, char log[LOAD_LOG_BYTES],
                            void **module) {
  int options[] = {CUDA_JIT_ERROR_LOG, CUDA_JIT_ERROR_LOG_BYTES};
  void *values[] = {log, (void *)(uintptr_t)(LOAD_LOG_BYTES - 1)}, *link, *image;
  int result = cuda.cuLinkCreate_v2(2, options, values, &link);
  if (result != DRIVER_OK)
    return result;
  /* The driver opens its compiler's library on the first use, in one of these two calls. */
  static pthread_once_t created = PTHREAD_ONCE_INIT, compiled = PTHREAD_ONCE_INIT;
  pthread_once(&created, stop_workers_at_exit);
  result = cuda.cuLinkAddData_v2(link, CUDA_JIT_INPUT_PTX, (void *)ptx, bytes + 1, "kernel", 0,
                                 NULL, NULL);
  pthread_once(&compiled, stop_workers_at_exit);
  size_t image_bytes;
  if (result == DRIVER_OK)
    result = cuda.cuLinkComplete(link, &image, &image_bytes);
  if (result == DRIVER_OK)
    result = cuda_driver.call.load_module(module, image);
  cuda.cuLinkDestroy(link);
  return result;
}

static uint64_t owner_of(const void *data) {
  int ordinal;
  return cuda.cuPointerGetAttribute(&ordinal, CUDA_POINTER_ORDINAL, data) ? 0
                                                                          : (uint64_t)ordinal + 1;
}

static kernel_node describe_node(void *function, unsigned teams, unsigned threads,
                                 void **parameters) {
  return (kernel_node){.cuda = {.function = function,
                                .teams = {teams, 1, 1},
                                .threads = {threads, 1, 1},
                                .parameters = parameters}};
}

driver cuda_driver = {.inline_copy_bytes = 64 << 10,
                      .monitor = "nvidia-smi",
                      .cure_for_images = "update the driver to one for CUDA 12.6 or later",
                      .claim = retain_context,
                      .unclaim = release_context,
                      .enter = push_context,
                      .leave = pop_context,
                      .load_compiled = compile_and_load,
                      .describe_node = describe_node,
                      .owner_of = owner_of};

void *open_cuda_library(void) { return open_library("libcuda.so.1"); }

const char *load_cuda(void) {
  void *library = open_cuda_library();
  if (!library)
    return "libcuda.so.1";
  const char *missing = NULL;
#define LOAD(pointer, name)                                                                        \
  missing = (*(void **)&(pointer) = dlsym(library, name)) ? missing : (name);
#define LOAD_COMMON(name, cuda_name, ...) LOAD(cuda_driver.call.name, #cuda_name)
#define LOAD_OWN(name, ...) LOAD(cuda.name, #name)
#define LOAD_IF_THERE(name, ...) *(void **)&cuda.name = dlsym(library, #name);
  DRIVER_FUNCTIONS(LOAD_COMMON)
  CUDA_FUNCTIONS(LOAD_OWN)
  NEWER_CUDA_FUNCTIONS(LOAD_IF_THERE)
  cuda_driver.record_card = cuda.cuCtxRecordEvent;
  cuda_driver.ranges = nvtx_ranges();
  return missing;
}
