/* The memory that a tensor and its views share. It is pending, ready or stale. */
#pragma once

#include "base/layout.h"
#include "graph/queue.h"

typedef struct node node;

typedef struct storage {
  ot_queue *queue;
  int64_t references; /* at 0 it may linger, without data, as a link in a lineage */
  int64_t wanted_by;  /* tensors that a write must not make stale */
  char *data;
  size_t bytes;
  block *block;      /* NULL if borrowed or empty */
  lent_memory *lent; /* keeps borrowed memory alive, if it is shared through DLPack */

  node *producer; /* while pending */
  int64_t output_index;
  int depth; /* of the pending graph, when this was made */
  bool stale;
  deferred_errors deferred;

  bool borrowed, exposed;
  const ot_scope *wrapper; /* only ever compared */
  extent exposed_extent;
  watch_links watch;

  struct {
    struct dependency *first;
    int64_t count;
  } lineage[2];
  uint64_t visit, link_stamp;
  struct storage *next_visited, *next_lingering;
  bool in_cleanup;
} storage;

/* Holds one reference, and no memory yet. */
storage *new_storage(ot_queue *q, size_t bytes, failure *error);
void release_storage(storage *st);
bool allocate_storage(storage *st, failure *error);
void deallocate_storage(storage *st);
/* Ends the pending state, and lets go of the inputs. */
void drop_producer(storage *st);
void make_stale(storage *st);
/* Notes that the caller knows these addresses. */
void expose_storage(storage *st, extent addresses);
