/* Kernels read their plans from device memory. A loop sends the same plans again and again, so the
   recent ones stay there, and a repeated launch needs no copy. */
#pragma once

#include "failure.h"

struct stream;

enum { MAX_CACHED_PLAN = 256 << 10, PLAN_SLOTS = 1024 };

typedef struct {
  char *device, *host_copy; /* a ring, and the host's copy of it */
  size_t used;
  struct {
    uint32_t offset, bytes;
  } slots[PLAN_SLOTS];
} plan_cache;

/* The copy stays valid for work that is queued before the next call. NULL on failure. */
const void *plan_on_device(struct stream *s, const void *plan, size_t bytes, failure *error);
void plan_cache_close(struct stream *s);
