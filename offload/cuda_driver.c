#include "cuda_driver.h"
#include "images.h"

#include <dlfcn.h>
#include <pthread.h>

static cuda_driver driver = {.init_result = -1};

static bool load_functions(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  bool found = library != NULL;
#define LOAD(name, ...) found = found && (*(void **)&driver.call.name = dlsym(library, #name));
  CUDA_FUNCTIONS(LOAD)
#undef LOAD
  if (found)
    *(void **)&driver.encode_tensor_map = dlsym(library, "cuTensorMapEncodeTiled");
  return found;
}

static void start_driver(void) {
  if (!load_functions() || (driver.init_result = driver.call.cuInit(0)) != CUDA_OK)
    return;
  driver.call.cuDeviceGetCount(&driver.device_count);
  if (driver.device_count > MAX_CUDA_DEVICES)
    driver.device_count = MAX_CUDA_DEVICES;
  for (int i = 0; i < driver.device_count; i++) {
    cuda_device *device = &driver.devices[i];
    driver.call.cuDeviceGetName(device->name, (int)sizeof device->name - 1, i);
    driver.call.cuDeviceGetAttribute(&device->major, CUDA_CAPABILITY_MAJOR, i);
    driver.call.cuDeviceGetAttribute(&device->minor, CUDA_CAPABILITY_MINOR, i);
    driver.call.cuDeviceGetAttribute(&device->multiprocessors, CUDA_MULTIPROCESSORS, i);
  }
}

const cuda_driver *cuda(void) {
  static pthread_once_t started = PTHREAD_ONCE_INIT;
  pthread_once(&started, start_driver);
  return &driver;
}

const char *cuda_error_text(int result) {
  const char *text = NULL;
  cuda()->call.cuGetErrorString(result, &text);
  return text ? text : "unknown error";
}

void cuda_open_contexts(bool has_own_regions) {
  for (int i = 0; i < cuda()->device_count; i++) {
    cuda_device *device = &driver.devices[i];
    if (!cuda_image(0, device->major, device->minor))
      continue;
    device->context_result = driver.call.cuDevicePrimaryCtxRetain(&device->context, i);
    unsigned flags = 0;
    int is_active;
    if (has_own_regions &&
        driver.call.cuDevicePrimaryCtxGetState(i, &flags, &is_active) == CUDA_OK &&
        flags & CUDA_WAITS_SLEEP)
      driver.call.cuDevicePrimaryCtxSetFlags_v2(i, flags & ~(unsigned)CUDA_WAITS_SLEEP);
  }
}
