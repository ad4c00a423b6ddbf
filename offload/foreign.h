/* Devices, as DLPack names them. */
#pragma once

#include "stream.h"

typedef struct {
  int32_t type, id;
} dlpack_device;

dlpack_device dlpack_device_of(const stream *s);
bool can_address(dlpack_device own, dlpack_device other);
/* See ot_dlpack_gpu. */
int gpu_that_addresses(dlpack_device device);
/* For an import: waits for the producer, unless that is known to make the stream wait. */
void await_producer(const stream *s);
