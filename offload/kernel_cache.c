#include "kernel_cache.h"

#include <stdlib.h>
#include <string.h>

#ifndef MAX_LOADED_KERNELS
#define MAX_LOADED_KERNELS 1024
#endif
enum { MAX_UNLOADED_KERNELS = 4096, BUCKETS = 4096 };

pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct {
  TAILQ_HEAD(, specialised_kernel) oldest_first;
  int count;
} use_order;

static use_order loaded = {TAILQ_HEAD_INITIALIZER(loaded.oldest_first), 0};
static use_order unloaded = {TAILQ_HEAD_INITIALIZER(unloaded.oldest_first), 0};
static LIST_HEAD(, specialised_kernel) buckets[BUCKETS];

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 32;
}

uint64_t hash_key(const void *key, size_t bytes) {
  uint64_t hash = bytes, word;
  size_t at = 0;
  for (; at + sizeof word <= bytes; at += sizeof word) {
    memcpy(&word, (const char *)key + at, sizeof word);
    hash = mix(hash, word);
  }
  for (word = 0; at < bytes; at++)
    word = word << 8 | ((const unsigned char *)key)[at];
  return mix(mix(hash, word), 0);
}

static use_order *order_of(const specialised_kernel *k) {
  return k->state == KERNEL_READY ? &loaded : &unloaded;
}

static void join_order(specialised_kernel *k) {
  use_order *order = order_of(k);
  TAILQ_INSERT_TAIL(&order->oldest_first, k, by_use);
  order->count++;
}

static void leave_order(specialised_kernel *k) {
  use_order *order = order_of(k);
  TAILQ_REMOVE(&order->oldest_first, k, by_use);
  order->count--;
}

void set_kernel_state(specialised_kernel *k, kernel_state state) {
  leave_order(k);
  k->state = state;
  join_order(k);
}

static specialised_kernel *evict(use_order *order, int limit) {
  specialised_kernel *k = order->count > limit ? TAILQ_FIRST(&order->oldest_first) : NULL;
  while (k && (k->holders || k->state == KERNEL_COMPILING))
    k = TAILQ_NEXT(k, by_use);
  if (k) {
    leave_order(k);
    LIST_REMOVE(k, in_bucket);
    free(k->problem);
  }
  return k;
}

specialised_kernel *evict_loaded_kernel(void) { return evict(&loaded, MAX_LOADED_KERNELS); }

specialised_kernel *use_kernel(const stream *s, const kernel_request *r, uint64_t hash) {
  const kernel_loader *loader = s->backend->loader;
  specialised_kernel *k;
  LIST_FOREACH(k, &buckets[hash % BUCKETS], in_bucket) {
    if (k->hash == hash && k->loader == loader && k->card == s->card &&
        k->key_bytes == r->key_bytes && !memcmp(k->key, r->key, r->key_bytes)) {
      set_kernel_state(k, k->state);
      return k;
    }
  }
  free(evict(&unloaded, MAX_UNLOADED_KERNELS - 1));
  if (!(k = calloc(1, sizeof *k + r->key_bytes)))
    return NULL;
  k->hash = hash;
  k->loader = loader;
  k->card = s->card;
  k->loaded.threads = r->threads;
  k->loaded.plan_bytes = r->plan_bytes;
  snprintf(k->name, sizeof k->name, "%s", r->name);
  k->key_bytes = r->key_bytes;
  memcpy(k->key, r->key, r->key_bytes);
  LIST_INSERT_HEAD(&buckets[hash % BUCKETS], k, in_bucket);
  join_order(k);
  return k;
}
