/* Devices and memory, as they are shared with other libraries. */
#pragma once

#include "stream.h"

typedef struct {
  int32_t type, id;
} dlpack_device;

dlpack_device dlpack_device_of(const stream *s);
bool can_address(dlpack_device own, dlpack_device other);
/* Waits for all that the process has given the device, on any stream. */
void await_foreign_work(dlpack_device device);

/* Memory with several holders, who may let go on any thread. All take NULL for none. */
typedef struct shared_memory shared_memory;

/* It starts with one holder. After the last, `release` gets `context`. */
shared_memory *new_shared_memory(void (*release)(void *context), void *context, failure *error);
/* Takes the block out of the pool, unless it fails. It then needs no stream to be freed. */
shared_memory *share_block(stream *s, block *b, failure *error);
shared_memory *hold_shared_memory(shared_memory *m);
void release_shared_memory(shared_memory *m);
/* A list on which a holder keeps its hold for later. `m` is not NULL, and is on one list at most.
 */
void push_shared_memory(shared_memory **list, shared_memory *m);
shared_memory *pop_shared_memory(shared_memory **list);
