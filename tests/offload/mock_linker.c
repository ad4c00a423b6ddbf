/* A libcuda.so.1 with one new card. It runs nothing: a module is the PTX that it was given. */
#include "mock_linker.h"
#include "cuda_driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INVALID_PTX = 218, NOT_FOUND = 500 };

struct mock_record mock;
static _Thread_local int contexts;
static _Thread_local bool has_synchronised;

typedef struct {
  char *log, *ptx;
} link_state;

static int expect(bool holds) {
  mock.misuses += !holds;
  return CUDA_OK;
}

int cuInit(unsigned flags) { return CUDA_OK; }
int cuDeviceGetName(char *name, int size, int device) { return CUDA_OK; }
int cuStreamCreate(void **stream, unsigned flags) { return CUDA_OK; }
int cuStreamSynchronize(void *stream) { return CUDA_OK; }
int cuEventCreate(void **event, unsigned flags) { return CUDA_OK; }
int cuCtxPushCurrent_v2(void *context) { return expect(contexts++ == 0); }
int cuCtxPopCurrent_v2(void **context) { return expect(--contexts == 0); }

int cuGetErrorString(int result, const char **text) {
  *text = "mock failure";
  return CUDA_OK;
}

int cuDeviceGetCount(int *count) {
  *count = 1;
  return CUDA_OK;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  *value = attribute == CUDA_CAPABILITY_MAJOR ? 12 : 0;
  return CUDA_OK;
}

int cuMemAlloc_v2(void **data, size_t bytes) {
  return (*data = malloc(bytes)) ? CUDA_OK : CUDA_OUT_OF_MEMORY;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream) {
  memcpy(to, from, bytes);
  return CUDA_OK;
}

int cuCtxSynchronize(void) {
  has_synchronised = true;
  return expect(contexts);
}

int cuLinkCreate_v2(unsigned option_count, int *options, void **values, void **link) {
  link_state *state = *link = calloc(1, sizeof *state);
  for (unsigned i = 0; state && i < option_count; i++)
    if (options[i] == CUDA_JIT_ERROR_LOG)
      state->log = values[i];
  mock.open_links++;
  return expect(contexts && gettid() != getpid());
}

int cuLinkAddData_v2(void *link, int type, void *data, size_t bytes, const char *name,
                     unsigned option_count, int *options, void **values) {
  link_state *state = link;
  while (mock.holds_links)
    usleep(1000);
  if (mock.refuses_ptx) {
    snprintf(state->log, 32, "mock log");
    return INVALID_PTX;
  }
  state->ptx = strdup(data);
  return expect(bytes == strlen(data) + 1);
}

int cuLinkComplete(void *link, void **image, size_t *bytes) {
  *image = ((link_state *)link)->ptx;
  return CUDA_OK;
}

int cuLinkDestroy(void *link) {
  free(((link_state *)link)->ptx);
  free(link);
  mock.open_links--;
  return CUDA_OK;
}

int cuModuleLoadData(void **module, const void *image) {
  *module = strdup(image);
  mock.modules++;
  return expect(contexts);
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
  char entry[96];
  snprintf(entry, sizeof entry, ".entry %s(", name);
  *function = module;
  return strstr(module, entry) ? CUDA_OK : NOT_FOUND;
}

int cuModuleUnload(void *module) {
  free(module);
  expect(contexts && has_synchronised);
  has_synchronised = false;
  mock.modules--;
  return CUDA_OK;
}

int cuLaunchKernel(void *function, unsigned teams_x, unsigned teams_y, unsigned teams_z,
                   unsigned threads_x, unsigned threads_y, unsigned threads_z,
                   unsigned shared_bytes, void *stream, void **parameters, void **extra) {
  mock.launched_ptx = function;
  mock.teams = teams_x;
  mock.threads = threads_x;
  mock.first_word = *(const uint64_t *)parameters[0];
  mock.first_tile = *(const uint32_t *)parameters[1];
  return expect(contexts);
}
