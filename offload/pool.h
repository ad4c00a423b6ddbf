/* A stream's device memory. A released block is reused at once: the stream's order keeps the new
   work behind the old. */
#pragma once

#include "failure.h"

struct stream;

typedef struct block {
  void *data;
  size_t bytes;
  struct block *next_idle;
} block;

/* OMPTENSOR_POOL chooses. The last two keep nothing idle, and fill new blocks with 0xff. */
typedef enum {
  POOL_REUSE,
  POOL_GUARD, /* a write just outside a block loses the device */
  POOL_EXACT  /* no rounding up, so that a memory checker sees every overrun */
} pool_mode;

enum { SIZE_CLASSES = 64 * 48 };

typedef struct {
  pool_mode mode;
  size_t in_use, idle, peak, limit;
  block *idle_blocks[SIZE_CLASSES];
} pool;

bool pool_open(pool *p, failure *error);
/* Aligned to at least 64 bytes. Idle blocks are given back before it fails, with NULL. */
block *pool_acquire(struct stream *s, size_t bytes, failure *error);
/* Takes NULL. */
void pool_release(struct stream *s, block *b);
/* Forgets a block that is in use, and returns what the backend had allocated for it. The caller
   frees both, or gives the block back to pool_adopt. */
void *pool_disown(struct stream *s, block *b);
void pool_adopt(struct stream *s, block *b);
void pool_trim(struct stream *s);
