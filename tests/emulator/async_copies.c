/* NVIDIA's asynchronous copies to shared memory. A copy spoils its destination at once, and arrives
   only when its own thread waits for it. */
#include "async_copies.h"

#include <omptensor/offload/primitives.h>
#include <string.h>

enum { MAX_IN_FLIGHT = 256 };

typedef struct {
  void *to;
  uint32_t bytes, batch;
  char data[16];
} copy;

static struct {
  copy copies[MAX_IN_FLIGHT]; /* a ring */
  uint32_t begun, arrived, closed_batches;
} threads[MAX_THREADS];
static bool skips_waits;

void reset_copies(bool ignores_waits) {
  skips_waits = ignores_waits;
  for (int thread = 0; thread < MAX_THREADS; thread++)
    threads[thread].arrived = threads[thread].begun;
}

void ot_native_copy_or_clear(void *to, uint64_t from, uint32_t bytes, bool copies) {
  __auto_type own = &threads[emulated.thread];
  if ((uintptr_t)to % bytes || (copies && from % bytes))
    emulated_fault("an asynchronous copy is misaligned");
  if (own->begun - own->arrived == MAX_IN_FLIGHT && !skips_waits)
    emulated_fault("too many asynchronous copies are in flight");
  copy *c = &own->copies[own->begun++ % MAX_IN_FLIGHT];
  *c = (copy){to, bytes, own->closed_batches, {0}};
  if (copies)
    memcpy(c->data, (const void *)from, bytes);
  memset(to, POISON, bytes);
}

void ot_native_close_batch(void) { threads[emulated.thread].closed_batches++; }

void emulated_await_batches(uint32_t left) {
  __auto_type own = &threads[emulated.thread];
  for (; own->arrived != own->begun && !skips_waits; own->arrived++) {
    const copy *c = &own->copies[own->arrived % MAX_IN_FLIGHT];
    if (own->closed_batches - c->batch <= left)
      return;
    memcpy(c->to, c->data, c->bytes);
  }
}
