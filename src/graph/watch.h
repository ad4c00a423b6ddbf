/* The exposed storages that results depend on. Only these make work for a write through another
   tensor, or for a wait, and so those cost what they touch. */
#pragma once

#include "base/layout.h"

struct storage;

/* A watched storage joins the treap only when that is searched, since most are let go of before.
   Until then it is on a list. Those that are borrowed are also on another. */
enum { UNINDEXED, BORROWED, WATCH_LISTS };

typedef struct {
  struct storage *children[2];
  uintptr_t highest_end; /* in its subtree */
  bool is_watched;
  struct storage *next[WATCH_LISTS], **link[WATCH_LISTS];
} watch_links;

typedef struct {
  struct storage *root, *first[WATCH_LISTS];
} watch_list;

/* Call it after a change to whether `st` is exposed, is borrowed or has dependents. */
void update_watch(struct storage *st);
void each_watched_in(watch_list *list, extent addresses,
                     void (*visit)(struct storage *st, void *context), void *context);
