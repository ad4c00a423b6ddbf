/* The process's specialised kernels, and the keys that may become one. Both are bounded: the least
   recently used goes. Every call needs cache_lock. */
#pragma once

#include "backend.h"
#include "specialise.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

extern pthread_mutex_t cache_lock;

typedef enum { KERNEL_COUNTED, KERNEL_COMPILING, KERNEL_READY, KERNEL_FAILED } kernel_state;

struct specialised_kernel {
  LIST_ENTRY(specialised_kernel) in_bucket;
  TAILQ_ENTRY(specialised_kernel) by_use;
  uint64_t hash;
  const kernel_loader *loader;
  struct card *card;
  kernel_state state;
  atomic_int holders;  /* it is not evicted while it has any; one may leave without the lock */
  double used_seconds; /* in the prebuilt form */
  loaded_kernel loaded;
  ot_status status; /* of the last compile */
  char *problem;    /* its message, if there was room for it */
  char name[32];
  size_t key_bytes;
  char key[];
};

/* This alone needs no lock. */
uint64_t hash_key(const void *key, size_t bytes);

/* Finds or adds the request's entry, and marks it as used. NULL if the host is out of memory. */
specialised_kernel *use_kernel(const stream *s, const kernel_request *r, uint64_t hash);
void set_kernel_state(specialised_kernel *k, kernel_state state);
/* If too many are loaded, takes one out of the cache. The caller unloads and frees it. */
specialised_kernel *evict_loaded_kernel(void);
