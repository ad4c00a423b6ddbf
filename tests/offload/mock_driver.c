/* A libcuda.so.1 with one card that is too old, or, under MOCK_INIT_RESULT, one that cannot start.
 */
#include "cuda_driver.h"

#include <stdio.h>
#include <stdlib.h>

int cuInit(unsigned flags) {
  const char *result = getenv("MOCK_INIT_RESULT");
  return result ? (int)strtol(result, NULL, 10) : CUDA_OK;
}

int cuGetErrorString(int result, const char **text) {
  *text = "mock failure";
  return CUDA_OK;
}

int cuDeviceGetCount(int *count) {
  *count = 1;
  return CUDA_OK;
}

int cuDeviceGetName(char *name, int size, int device) {
  snprintf(name, size, "NVIDIA Mock");
  return CUDA_OK;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  *value = attribute == CUDA_CAPABILITY_MAJOR ? 7 : 0;
  return CUDA_OK;
}
