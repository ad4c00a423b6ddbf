/* The exposed storages that results depend on. Only these make work for a write through another
   tensor, or for a wait, and so those cost what they touch. */
#pragma once

#include "core/layout.h"

struct storage;

/* A storage's place in a treap by address, and in the list of those that are also borrowed. */
typedef struct {
  struct storage *children[2];
  uintptr_t highest_end; /* in its subtree */
  bool is_in_tree;
  struct storage *next_borrowed, **borrowed_link;
} watch_links;

typedef struct {
  struct storage *root, *borrowed;
} watch_list;

/* Call it after a change to whether `st` is exposed, is borrowed or has dependents. */
void update_watch(struct storage *st);
void each_watched_in(const watch_list *list, extent addresses,
                     void (*visit)(struct storage *st, void *context), void *context);
