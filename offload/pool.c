#include "backend.h"
#include "tape.h"

#include <stdlib.h>
#include <string.h>

enum { GRAIN = 512, GUARD_BYTES = 256, GUARD_BYTE = 0xa5, POISON_BYTE = 0xff };
static const size_t largest_block = (size_t)1 << 46;
/* Idle memory may exceed the peak in use by this much before a new size flushes it. */
static const size_t idle_allowance = (size_t)256 << 20;
/* Taking exports back may wait for the card, so it is done for this much at a time. */
static const size_t returned_allowance = (size_t)256 << 20;

bool pool_open(pool *p, failure *error) {
  static const char *const names[] = {"reuse", "guard", "exact"};
  const char *mode = getenv("OMPTENSOR_POOL");
  if (!mode || !*mode)
    return true;
  for (p->mode = POOL_REUSE; p->mode <= POOL_EXACT; p->mode++)
    if (!strcmp(mode, names[p->mode]))
      return true;
  return fail(error, OT_BAD_ARGUMENT, "OMPTENSOR_POOL is '%s'; use reuse, guard or exact", mode);
}

/* Rounds `bytes` up to one of 64 sizes in each doubling, which wastes under 1.6%. */
static size_t size_class(size_t *bytes) {
  size_t grains = (*bytes + GRAIN - 1) / GRAIN;
  size_t shift = grains < 128 ? 0 : (size_t)(57 - __builtin_clzl(grains));
  size_t steps = (grains + ((size_t)1 << shift) - 1) >> shift;
  *bytes = (steps << shift) * GRAIN;
  return shift * 64 + steps;
}

static size_t guard_bytes(const pool *p) { return p->mode == POOL_GUARD ? GUARD_BYTES : 0; }

static void fill(stream *s, char *data, size_t bytes, int value) {
  char pattern[1 << 16];
  memset(pattern, value, bytes < sizeof pattern ? bytes : sizeof pattern);
  for (size_t at = 0; at < bytes; at += sizeof pattern)
    s->backend->upload(s, data + at, pattern,
                       bytes - at < sizeof pattern ? bytes - at : sizeof pattern);
}

static void check_guard(stream *s, const char *guard, const block *b, const char *side) {
  unsigned char found[GUARD_BYTES];
  s->backend->download(s, found, guard, sizeof found);
  for (size_t i = 0; i < sizeof found && s->lost.status == OT_OK; i++)
    if (found[i] != GUARD_BYTE)
      fail(&s->lost, OT_DEVICE_LOST, "a kernel wrote %s a block of %zu bytes", side, b->bytes);
}

static void give_back(stream *s, block *b) {
  char *data = b->data;
  if (s->pool.mode == POOL_GUARD) {
    check_guard(s, data - GUARD_BYTES, b, "before");
    check_guard(s, data + b->bytes, b, "past");
  }
  s->backend->release(s, data - guard_bytes(&s->pool));
  free(b);
}

void pool_trim(stream *s) {
  pool *p = &s->pool;
  take_back_exports(s, 0);
  if (!p->idle)
    return;
  s->backend->wait(s);
  for (size_t i = 0; i < SIZE_CLASSES; i++)
    for (block *b; (b = p->idle_blocks[i]);) {
      p->idle_blocks[i] = b->next_idle;
      give_back(s, b);
    }
  p->idle = 0;
}

static char *allocate_within_limit(stream *s, size_t bytes) {
  const pool *p = &s->pool;
  if (p->limit && p->in_use + p->idle + bytes > p->limit)
    return NULL;
  return s->backend->allocate(s, bytes + 2 * guard_bytes(p));
}

static block *out_of_memory(const stream *s, size_t bytes, failure *error) {
  if (stream_is_healthy(s, error))
    fail(error, OT_OUT_OF_MEMORY, "no room for %zu bytes on %s, where the queue holds %zu", bytes,
         s->name, s->pool.in_use);
  return NULL;
}

static block *new_block(stream *s, size_t bytes, failure *error) {
  pool *p = &s->pool;
  block *b = malloc(sizeof *b);
  if (!b) {
    fail_host_memory(error);
    return NULL;
  }
  if (p->idle > p->peak + idle_allowance)
    pool_trim(s);
  char *data = allocate_within_limit(s, bytes);
  if (!data) {
    pool_trim(s);
    data = allocate_within_limit(s, bytes);
  }
  if (!data) {
    free(b);
    return out_of_memory(s, bytes, error);
  }
  size_t guard = guard_bytes(p);
  *b = (block){.data = data + guard, .bytes = bytes};
  if (p->mode != POOL_REUSE) {
    fill(s, data, guard, GUARD_BYTE);
    fill(s, data + guard, bytes, POISON_BYTE);
    fill(s, data + guard + bytes, guard, GUARD_BYTE);
  }
  return b;
}

block *pool_acquire(stream *s, size_t bytes, failure *error) {
  pool *p = &s->pool;
  if (bytes > largest_block)
    return out_of_memory(s, bytes, error);
  bytes += !bytes;
  block **idle = p->mode == POOL_REUSE ? &p->idle_blocks[size_class(&bytes)] : NULL;
  for (block **link = s->tape ? &s->tape->idle : NULL, *b; link && (b = *link);
       link = &b->next_idle)
    if (b->bytes == bytes) {
      *link = b->next_idle;
      return b;
    }
  if (!idle || !*idle)
    take_back_exports(s, returned_allowance);
  block *b = idle ? *idle : NULL;
  if (b) {
    *idle = b->next_idle;
    p->idle -= bytes;
  } else if (!(b = new_block(s, bytes, error))) {
    return NULL;
  }
  p->in_use += bytes;
  if (p->in_use > p->peak)
    p->peak = p->in_use;
  return b;
}

void pool_release(stream *s, block *b) {
  if (!b)
    return;
  if (s->tape) {
    b->next_idle = s->tape->idle;
    s->tape->idle = b;
    return;
  }
  pool *p = &s->pool;
  p->in_use -= b->bytes;
  if (p->mode != POOL_REUSE) {
    s->backend->wait(s);
    give_back(s, b);
    return;
  }
  block **idle = &p->idle_blocks[size_class(&b->bytes)];
  b->next_idle = *idle;
  *idle = b;
  p->idle += b->bytes;
}

void *pool_disown(stream *s, block *b) {
  char *allocation = (char *)b->data - guard_bytes(&s->pool);
  s->pool.in_use -= b->bytes;
  return allocation;
}

void pool_adopt(stream *s, block *b) {
  s->pool.in_use += b->bytes;
  pool_release(s, b);
}
