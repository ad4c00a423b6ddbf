#include "cuda_backend.h"
#include "backend.h"
#include "cuda_driver.h"
#include "cuda_loader.h"
#include "images.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The driver puts copies of up to INLINE_COPY bytes straight into its command buffer. Longer ones
   alternate between two pinned stages, so that the host fills one while the other travels. */
enum { INLINE_COPY = 64 << 10, STAGE_BYTES = 4 << 20, KNOWN_KERNELS = 128, MAX_CAPTURES = 4 };

/* The start of LLVM 19's KernelArgsTy. */
typedef struct {
  uint32_t version, count;
  void **bases, **values;
} region_arguments;

typedef struct {
  const cuda_functions *call;
  const cuda_device *device;
  int ordinal;
  void *stream;
  char *stages;
  void *stage_done[2];
  size_t next_stage;
  struct {
    const void *region;
    void *function;
  } known[KNOWN_KERNELS];
  char unpinned[INLINE_COPY];
} cuda_stream;

static bool check(stream *s, int result, const char *action) {
  return result == CUDA_OK || fail(&s->lost, OT_DEVICE_LOST, "the GPU failed to %s: %s", action,
                                   cuda_error_text(result));
}

/* The caller's own current context is put back by leave. */
static cuda_stream *enter(stream *s) {
  cuda_stream *c = s->driver_state;
  c->call->cuCtxPushCurrent_v2(c->device->context);
  return c;
}

static void leave(const cuda_stream *c) {
  void *context;
  c->call->cuCtxPopCurrent_v2(&context);
}

static void *allocate(stream *s, size_t bytes) {
  cuda_stream *c = enter(s);
  void *data = NULL;
  int result = c->call->cuMemAlloc_v2(&data, bytes);
  if (result == CUDA_OUT_OF_MEMORY || !check(s, result, "allocate memory"))
    data = NULL;
  leave(c);
  return data;
}

static void release(stream *s, void *data) {
  cuda_stream *c = enter(s);
  c->call->cuMemFree_v2(data);
  leave(c);
}

/* Without pinned memory the driver stages a copy itself, more slowly. */
static bool use_stages(cuda_stream *c, size_t bytes) {
  if (bytes > INLINE_COPY && !c->stages &&
      c->call->cuMemAllocHost_v2((void **)&c->stages, 2 * (size_t)STAGE_BYTES) != CUDA_OK)
    c->stages = NULL;
  return bytes > INLINE_COPY && c->stages;
}

static size_t stage_length(size_t bytes, size_t at) {
  return bytes - at < STAGE_BYTES ? bytes - at : STAGE_BYTES;
}

/* The caller may have pinned `from`, and the driver would then read it after this returns. */
static int upload_inline(cuda_stream *c, void *to, const void *from, size_t bytes) {
  memcpy(c->unpinned, from, bytes);
  return c->call->cuMemcpyHtoDAsync_v2(to, c->unpinned, bytes, c->stream);
}

static int upload_by_stage(cuda_stream *c, void *to, const void *from, size_t bytes) {
  size_t stage = c->next_stage++ % 2;
  char *pinned = c->stages + stage * STAGE_BYTES;
  c->call->cuEventSynchronize(c->stage_done[stage]);
  memcpy(pinned, from, bytes);
  int result = c->call->cuMemcpyHtoDAsync_v2(to, pinned, bytes, c->stream);
  c->call->cuEventRecord(c->stage_done[stage], c->stream);
  return result;
}

static void upload(stream *s, void *to, const void *from, size_t bytes) {
  cuda_stream *c = enter(s);
  bool staged = use_stages(c, bytes);
  size_t step = staged ? STAGE_BYTES : INLINE_COPY;
  int result = CUDA_OK;
  for (size_t at = 0; at < bytes && result == CUDA_OK; at += step)
    result = (staged ? upload_by_stage : upload_inline)(c, (char *)to + at, (const char *)from + at,
                                                        bytes - at < step ? bytes - at : step);
  check(s, result, "receive a copy");
  leave(c);
}

static int download_by_stages(cuda_stream *c, char *to, const char *from, size_t bytes) {
  size_t count = (bytes + STAGE_BYTES - 1) / STAGE_BYTES;
  int result = CUDA_OK;
  for (size_t i = 0; i <= count && result == CUDA_OK; i++) {
    if (i < count) {
      result =
          c->call->cuMemcpyDtoHAsync_v2(c->stages + i % 2 * STAGE_BYTES, from + i * STAGE_BYTES,
                                        stage_length(bytes, i * STAGE_BYTES), c->stream);
      c->call->cuEventRecord(c->stage_done[i % 2], c->stream);
    }
    if (i > 0 && result == CUDA_OK) {
      size_t last = i - 1, at = last * STAGE_BYTES;
      result = c->call->cuEventSynchronize(c->stage_done[last % 2]);
      memcpy(to + at, c->stages + last % 2 * STAGE_BYTES, stage_length(bytes, at));
    }
  }
  return result;
}

static void download(stream *s, void *to, const void *from, size_t bytes) {
  cuda_stream *c = enter(s);
  int result = use_stages(c, bytes) ? download_by_stages(c, to, from, bytes)
                                    : c->call->cuMemcpyDtoHAsync_v2(to, from, bytes, c->stream);
  if (check(s, result, "send a copy"))
    check(s, c->call->cuStreamSynchronize(c->stream), "finish its work");
  leave(c);
}

static void wait(stream *s) {
  cuda_stream *c = enter(s);
  check(s, c->call->cuStreamSynchronize(c->stream), "finish its work");
  leave(c);
}

/* Modules are loaded when first needed, and shared by all streams of a device. */
static int load_function(const cuda_stream *c, const void *region, void **function) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static void *modules[MAX_CUDA_DEVICES][MAX_BINARIES];
  const char *name = NULL;
  int binary = binary_of_region(region, &name), result = CUDA_OK;
  if (binary < 0)
    return CUDA_NO_DEVICE;
  pthread_mutex_lock(&lock);
  void **module = &modules[c->ordinal][binary];
  if (!*module)
    result =
        c->call->cuModuleLoadData(module, cuda_image(binary, c->device->major, c->device->minor));
  if (result == CUDA_OK)
    result = c->call->cuModuleGetFunction(function, *module, name);
  pthread_mutex_unlock(&lock);
  return result;
}

static int find_function(cuda_stream *c, const void *region, void **function) {
  int i = 0;
  while (i < KNOWN_KERNELS - 1 && c->known[i].region && c->known[i].region != region)
    i++;
  if (c->known[i].region != region) {
    int result = load_function(c, region, &c->known[i].function);
    if (result != CUDA_OK)
      return result;
    c->known[i].region = region;
  }
  *function = c->known[i].function;
  return CUDA_OK;
}

static void launch(stream *s, const region_call *call) {
  cuda_stream *c = enter(s);
  /* Clang gives each kernel a leading launch environment, which a bare one never reads, and then
     the region's captured values, each in 64 bits. */
  const region_arguments *arguments = call->arguments;
  void *function = NULL, *environment = NULL,
       *parameters[1 + MAX_CAPTURES] = {(void *)&environment};
  for (uint32_t i = 0; i < arguments->count && i < MAX_CAPTURES; i++)
    parameters[1 + i] = (void *)&arguments->values[i];
  if (check(s, find_function(c, call->region, &function), "load a kernel"))
    check(s,
          c->call->cuLaunchKernel(function, (unsigned)call->teams, 1, 1, (unsigned)call->threads, 1,
                                  1, 0, c->stream, parameters, NULL),
          "launch a kernel");
  leave(c);
}

static void launch_loaded(stream *s, const loaded_kernel *k, const void *plan, uint32_t first_tile,
                          int teams) {
  cuda_stream *c = enter(s);
  void *parameters[] = {(void *)plan, &first_tile};
  check(s,
        c->call->cuLaunchKernel(k->function, (unsigned)teams, 1, 1, (unsigned)k->threads, 1, 1, 0,
                                c->stream, parameters, NULL),
        "launch a compiled kernel");
  leave(c);
}

static void close_stream(stream *s) {
  cuda_stream *c = enter(s);
  for (int i = 0; i < 2; i++)
    if (c->stage_done[i])
      c->call->cuEventDestroy_v2(c->stage_done[i]);
  if (c->stages)
    c->call->cuMemFreeHost(c->stages);
  if (c->stream)
    c->call->cuStreamDestroy_v2(c->stream);
  leave(c);
  free(c);
}

bool cuda_backend_open(stream *s, int ordinal, failure *error) {
  static const kernel_loader loader = {cuda_load_ptx, cuda_unload, launch_loaded};
  static const backend queued = {close_stream, allocate, release, upload,
                                 download,     wait,     launch,  &loader};
  cuda_stream *c = calloc(1, sizeof *c);
  if (!c)
    return fail_host_memory(error);
  c->call = &cuda()->call;
  c->device = &cuda()->devices[ordinal];
  c->ordinal = ordinal;
  s->driver_state = c;
  s->backend = &queued;
  /* LLVM 19 knows nothing later, and later cards take this PTX. */
  int sm = c->device->major * 10 + c->device->minor;
  snprintf(s->arch, sizeof s->arch, "sm_%d", sm < 90 ? sm : 90);
  enter(s);
  int result = c->call->cuStreamCreate(&c->stream, CUDA_STREAM_NON_BLOCKING);
  for (int i = 0; i < 2 && result == CUDA_OK; i++)
    result = c->call->cuEventCreate(&c->stage_done[i], CUDA_EVENT_NO_TIMING);
  leave(c);
  s->native = c->stream;
  if (result == CUDA_OK)
    return true;
  close_stream(s);
  return fail(error, OT_NO_DEVICE, "the GPU gave no stream: %s", cuda_error_text(result));
}
