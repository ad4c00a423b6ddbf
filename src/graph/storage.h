/* The memory that a tensor and its views share. It is pending, ready or stale. */
#pragma once

#include "base/layout.h"
#include "graph/queue.h"

typedef struct node node;

/* What the scheduler notes about a result. A stamp is that of the evaluation that set it. */
typedef struct {
  uint64_t demanded; /* stamp: a target depends on it */
  uint64_t needed;   /* stamp: it has to be stored */
  uint64_t doomed;   /* stamp: the write that is under way makes it stale */
  const char *why;   /* it is needed */
  double computed;   /* the elements that launches have computed and not stored */
  uint32_t op_code,
      signature;       /* hashes of its op, and of that with its operands' ops and its size */
  int64_t last_reader; /* among the writes of one call */
  int place;           /* among the demanded results; negative if it was evaluated before */
  int last_visit;      /* among the builder's, if that is one of this result */
  bool recurs;         /* it was stored because a loop carries it */
  bool is_running;     /* what it needs is being evaluated */
} schedule_notes;

/* A place in one of the queue's lists. */
typedef struct {
  struct storage *next, **link;
} storage_link;

typedef struct storage {
  ot_queue *queue;
  int64_t references; /* at 0 it may linger, without data, as a link in a lineage */
  int64_t wanted_by;  /* tensors that a write must not make stale */
  int64_t handles;    /* tensors that a scope owns or that are retained */
  int64_t serial;     /* in the order that the queue made them */
  char *data;
  size_t bytes;
  block *block;      /* NULL if borrowed or empty */
  lent_memory *lent; /* keeps borrowed memory alive, if it is shared through DLPack */

  node *producer; /* while pending */
  int64_t output_index;
  int depth;        /* of the pending graph, when this was made */
  struct use *uses; /* by pending nodes, newest first */
  bool is_snapshot; /* a copy or a reduction's result, which a write evaluates first */
  const char *made_by, *stale_by; /* calls; the second is NULL unless it is stale */
  deferred_errors deferred;
  schedule_notes notes;
  storage_link links[STORAGE_LISTS];
  int64_t recordings; /* that hold its address */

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
/* `call` made the write. */
void make_stale(storage *st, const char *call);
void set_listed_in(storage *st, storage_list list, bool is_listed);
/* Whether it has much memory that only pending nodes can read. */
bool is_pinned(const storage *st);
/* Call it when that may have become so, or when what pins it has changed. */
void note_if_pinned(storage *st);
void sort_by_serial(storage **storages, int64_t count);
/* It must be evaluated. */
extent extent_of_storage(const storage *st);
/* Notes that the caller knows these addresses. */
void expose_storage(storage *st, extent addresses);
