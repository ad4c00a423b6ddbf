/* Memory with several holders, who may let go on any thread. Letting go never waits for a device,
   unless the stream that the memory came from has closed. */
#pragma once

#include "failure.h"

struct stream;
struct block;
typedef struct lent_memory lent_memory;

/* A stream's part. */
typedef struct {
  /* What its tensors have let go of, and its kernels may still use; oldest first. */
  lent_memory *retiring, *last_retiring;
  size_t retiring_bytes, retiring_count;
  struct return_list *returned; /* its exports, once nobody holds them */
} lending;

/* It starts with one holder. After the last, `release` gets `context`. */
lent_memory *new_lent_memory(void (*release)(void *context), void *context, size_t bytes,
                             failure *error);
/* Takes the block out of the pool, unless it fails. */
lent_memory *lend_block(struct stream *s, struct block *b, failure *error);
/* Both take NULL. */
lent_memory *hold_lent_memory(lent_memory *m);
void release_lent_memory(lent_memory *m);

/* Keeps a hold until the stream's work so far has ended. Only one holder may do so. */
void retire_lent_memory(struct stream *s, lent_memory *m);
/* A retired hold that can now be released, or NULL. It waits for one if told to, or if too much is
   held back. */
lent_memory *next_retired(struct stream *s, bool should_wait);

/* Puts the returned exports back in the pool, behind the kernels that their consumers may still be
   running. It does nothing, and is false, if they have no more than `allowance` bytes. */
bool take_back_exports(struct stream *s, size_t allowance);
/* From now on each export is freed by its last holder. */
void stop_taking_back_exports(struct stream *s);
