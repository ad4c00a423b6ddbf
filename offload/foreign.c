#include "foreign.h"
#include "backend.h"
#include "cuda_driver.h"
#include "devices.h"

#include <dlfcn.h>
#include <omptensor/offload/primitives.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
  DL_CPU = 1,
  DL_CUDA = 2,
  DL_CUDA_HOST = 3,
  DL_ROCM = 10,
  DL_ROCM_HOST = 11,
  DL_MANAGED = 13
};

/* HIP and libomptarget both number AMD's cards in the order of HSA's agents. */
dlpack_device dlpack_device_of(const stream *s) {
  if (!s->is_gpu)
    return (dlpack_device){DL_CPU, 0};
  if (s->vendor == OT_VENDOR_NVIDIA)
    return (dlpack_device){DL_CUDA, s->cuda_ordinal};
  dlpack_device device = {DL_ROCM, 0};
  for (int i = 0; i < gpu_count(); i++) {
    const gpu *other = find_gpu(i, NULL);
    device.id += other->vendor == s->vendor && other->omp_device < s->omp_device;
  }
  return device;
}

bool can_address(dlpack_device own, dlpack_device other) {
  if (own.type == DL_CPU)
    return other.type == DL_CPU || other.type == DL_CUDA_HOST || other.type == DL_ROCM_HOST;
  return own.id == other.id &&
         (own.type == other.type || (own.type == DL_CUDA && other.type == DL_MANAGED));
}

/* Frees `data` too, if it is given. */
static void await_cuda(int ordinal, void *data) {
  const cuda_functions *call = &cuda()->call;
  void *context;
  if (ordinal < 0 || call->cuCtxPushCurrent_v2(cuda()->devices[ordinal].context) != CUDA_OK)
    return;
  call->cuCtxSynchronize();
  if (data)
    call->cuMemFree_v2(data);
  call->cuCtxPopCurrent_v2(&context);
}

/* Only a process that has loaded HIP can have work on it. */
static void await_hip(int id) {
  static const char *const names[] = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
                                      "libamdhip64.so.5"};
  void *hip = NULL;
  for (size_t i = 0; i < sizeof names / sizeof *names && !hip; i++)
    hip = dlopen(names[i], RTLD_LAZY | RTLD_NOLOAD);
  if (!hip)
    return;
  int (*get)(int *), (*set)(int), (*synchronize)(void), before;
  if ((*(void **)&get = dlsym(hip, "hipGetDevice")) &&
      (*(void **)&set = dlsym(hip, "hipSetDevice")) &&
      (*(void **)&synchronize = dlsym(hip, "hipDeviceSynchronize")) && !get(&before) && !set(id)) {
    synchronize();
    set(before);
  }
  dlclose(hip);
}

void await_foreign_work(dlpack_device device) {
  if (device.type == DL_CUDA)
    await_cuda(device.id, NULL);
  if (device.type == DL_ROCM)
    await_hip(device.id);
}

struct shared_memory {
  atomic_long holders;
  void (*release)(void *context);
  void *context;
  shared_memory *next;
  /* For a block. The queued backend needs its stream, and so is NULL here. */
  void *allocation;
  const backend *backend;
  dlpack_device device;
  int omp_device;
};

shared_memory *new_shared_memory(void (*release)(void *context), void *context, failure *error) {
  shared_memory *m = malloc(sizeof *m);
  if (m)
    *m = (shared_memory){.holders = 1, .release = release, .context = context};
  else
    fail_host_memory(error);
  return m;
}

static void free_block(void *context) {
  const shared_memory *m = context;
  if (!m->backend) {
    await_cuda(m->device.id, m->allocation);
    return;
  }
  await_foreign_work(m->device);
  m->backend->release(&(stream){.omp_device = m->omp_device}, m->allocation);
}

shared_memory *share_block(stream *s, block *b, failure *error) {
  shared_memory *m = new_shared_memory(free_block, NULL, error);
  if (!m)
    return NULL;
  m->context = m;
  m->allocation = pool_disown(s, b);
  m->backend = s->native ? NULL : s->backend;
  m->device = dlpack_device_of(s);
  m->omp_device = s->omp_device;
  return m;
}

shared_memory *hold_shared_memory(shared_memory *m) {
  if (m)
    atomic_fetch_add(&m->holders, 1);
  return m;
}

void release_shared_memory(shared_memory *m) {
  if (!m || atomic_fetch_sub(&m->holders, 1) > 1)
    return;
  m->release(m->context);
  free(m);
}

void push_shared_memory(shared_memory **list, shared_memory *m) {
  m->next = *list;
  *list = m;
}

shared_memory *pop_shared_memory(shared_memory **list) {
  shared_memory *m = *list;
  *list = m->next;
  return m;
}
