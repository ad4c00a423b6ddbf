/* The exposed storages that results depend on. Only these make work for a write through another
   tensor, or for a wait, and so those cost what they touch. */
#pragma once

#include "base/layout.h"

struct storage;

/* A watched storage joins the treap only when that is searched, since most are let go of before.
   Until then it is on the queue's UNINDEXED list. */
typedef struct {
  struct storage *children[2];
  uintptr_t highest_end; /* in its subtree */
  bool is_watched;
} watch_links;

/* Call it after a change to whether `st` is exposed, is borrowed or has dependents. */
void update_watch(struct storage *st);
void each_watched_in(ot_queue *q, extent addresses,
                     void (*visit)(struct storage *st, void *context), void *context);
