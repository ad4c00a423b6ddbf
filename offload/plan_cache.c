#include "backend.h"

#include <stdlib.h>
#include <string.h>

enum { RING_BYTES = 1 << 20, PLAN_ALIGNMENT = 128 };

static size_t slot_of(const char *plan, size_t bytes) {
  uint64_t hash = bytes, word;
  for (size_t at = 0; at + sizeof word <= bytes; at += sizeof word) {
    memcpy(&word, plan + at, sizeof word);
    hash = (hash << 7 | hash >> 57) + word;
  }
  hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
  return (hash >> 40) % PLAN_SLOTS;
}

static bool open_ring(stream *s, failure *error) {
  plan_cache *cache = &s->plans;
  if (!cache->host_copy && !(cache->host_copy = malloc(RING_BYTES)))
    return fail_host_memory(error);
  if (!(cache->device = s->backend->allocate(s, RING_BYTES))) {
    pool_trim(s);
    cache->device = s->backend->allocate(s, RING_BYTES);
  }
  return cache->device || fail(error, OT_OUT_OF_MEMORY, "the device has no room for a plan");
}

const void *plan_on_device(stream *s, const void *plan, size_t bytes, failure *error) {
  plan_cache *cache = &s->plans;
  if (!cache->device && !open_ring(s, error))
    return NULL;
  size_t slot = slot_of(plan, bytes), offset = cache->slots[slot].offset;
  if (cache->slots[slot].bytes == bytes && !memcmp(cache->host_copy + offset, plan, bytes))
    return cache->device + offset;
  /* Copies are in stream order, so wrapping around cannot disturb an earlier kernel. */
  if (cache->used + bytes > RING_BYTES) {
    cache->used = 0;
    memset(cache->slots, 0, sizeof cache->slots);
  }
  offset = cache->used;
  cache->used += (bytes + PLAN_ALIGNMENT - 1) / PLAN_ALIGNMENT * PLAN_ALIGNMENT;
  cache->slots[slot].offset = (uint32_t)offset;
  cache->slots[slot].bytes = (uint32_t)bytes;
  memcpy(cache->host_copy + offset, plan, bytes);
  s->backend->upload(s, cache->device + offset, plan, bytes);
  return cache->device + offset;
}

void plan_cache_close(stream *s) {
  if (s->plans.device)
    s->backend->release(s, s->plans.device);
  free(s->plans.host_copy);
}
