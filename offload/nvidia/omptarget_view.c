#include "omptarget_view.h"
#include "nvidia/cuda_driver.h"

#include <string.h>

static int (*real_attribute)(int *value, int attribute, int ordinal);

/* No image fits a card of capability 0. */
static int shown_attribute(int *value, int attribute, int ordinal) {
  int result = real_attribute(value, attribute, ordinal);
  if (attribute == CUDA_CAPABILITY_MAJOR && is_card_hidden((uint64_t)ordinal + 1))
    *value = 0;
  return result;
}

void *nvidia_library_for_omptarget(const char *name) {
  return strcmp(name, "libcuda.so") != 0 ? NULL : open_cuda_library();
}

void *nvidia_function_for_omptarget(const char *name, void *found) {
  if (strcmp(name, "cuDeviceGetAttribute") != 0)
    return found;
  *(void **)&real_attribute = found;
  return (void *)shown_attribute;
}
