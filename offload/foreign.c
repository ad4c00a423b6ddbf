#include "foreign.h"
#include "cards.h"
#include "events.h"
#include "gpu_backend.h"

#include <omptensor/offload/primitives.h>

enum {
  DL_CPU = 1,
  DL_CUDA = 2,
  DL_CUDA_HOST = 3,
  DL_ROCM = 10,
  DL_ROCM_HOST = 11,
  DL_MANAGED = 13
};

static dlpack_device device_of(const card *c) {
  return (dlpack_device){c->vendor == OT_VENDOR_NVIDIA ? DL_CUDA : DL_ROCM, c->ordinal};
}

dlpack_device dlpack_device_of(const stream *s) {
  return s->card ? device_of(s->card) : (dlpack_device){DL_CPU, 0};
}

bool can_address(dlpack_device own, dlpack_device other) {
  if (own.type == DL_CPU)
    return other.type == DL_CPU || other.type == DL_CUDA_HOST || other.type == DL_ROCM_HOST;
  return own.id == other.id &&
         (own.type == other.type || (own.type == DL_CUDA && other.type == DL_MANAGED));
}

int gpu_that_addresses(dlpack_device device) {
  for (int i = 0; i < gpu_count(); i++)
    if (can_address(device_of(numbered_card(i)), device))
      return i;
  return -1;
}

/* Only a CUDA producer with queued launches has been told to. */
void await_producer(const stream *s) {
  if (s->vendor != OT_VENDOR_NVIDIA || s->backend == &stock_backend)
    await_card(s->card);
}
