#include "backend.h"
#include "cuda_driver.h"
#include "images.h"

#include <dlfcn.h>
#include <pthread.h>

int target_kernel(void *location, int64_t device, int32_t teams, int32_t threads, void *region,
                  void *arguments) __asm__("__tgt_target_kernel");

static struct {
  int (*device_count)(void);
  void *(*allocate)(size_t bytes, int device);
  void (*release)(void *data, int device);
  int (*copy)(void *to, const void *from, size_t bytes, size_t to_offset, size_t from_offset,
              int to_device, int from_device);
} runtime;

/* By version, because libgomp exports the same names and may come first on the link line. */
static void *runtime_function(const char *name) { return dlvsym(RTLD_DEFAULT, name, "VERS1.0"); }

static void start_runtime(void) {
  /* Registering images would start it too, but there may be none. */
  void (*start)(void);
  int (*device_count)(void);
  *(void **)&device_count = runtime_function("omp_get_num_devices");
  if ((*(void **)&start = runtime_function("__tgt_rtl_init")))
    start();
  if (!has_images())
    return;
  cuda_open_contexts(start && device_count && device_count() > 0);
  register_images();
  *(void **)&runtime.allocate = runtime_function("omp_target_alloc");
  *(void **)&runtime.release = runtime_function("omp_target_free");
  *(void **)&runtime.copy = runtime_function("omp_target_memcpy");
  if (runtime.allocate && runtime.release && runtime.copy)
    runtime.device_count = device_count;
}

int stock_device_count(void) {
  static pthread_once_t started = PTHREAD_ONCE_INIT;
  pthread_once(&started, start_runtime);
  return runtime.device_count ? runtime.device_count() : 0;
}

static void *allocate(stream *s, size_t bytes) { return runtime.allocate(bytes, s->omp_device); }

static void release(stream *s, void *data) { runtime.release(data, s->omp_device); }

/* OpenMP numbers the host after the last device. */
static void upload(stream *s, void *to, const void *from, size_t bytes) {
  if (runtime.copy(to, from, bytes, 0, 0, s->omp_device, runtime.device_count()))
    fail(&s->lost, OT_DEVICE_LOST, "a copy of %zu bytes to the device failed", bytes);
}

static void download(stream *s, void *to, const void *from, size_t bytes) {
  if (runtime.copy(to, from, bytes, 0, 0, runtime.device_count(), s->omp_device))
    fail(&s->lost, OT_DEVICE_LOST, "a copy of %zu bytes from the device failed", bytes);
}

static void launch(stream *s, const region_call *call) {
  if (target_kernel(call->location, s->omp_device, call->teams, call->threads, call->region,
                    call->arguments))
    fail(&s->lost, OT_DEVICE_LOST, "libomptarget could not run a kernel on the device");
}

static void nothing(stream *s) { (void)s; }

const backend stock_backend = {.close = nothing,
                               .allocate = allocate,
                               .release = release,
                               .upload = upload,
                               .download = download,
                               .wait = nothing,
                               .launch = launch};
