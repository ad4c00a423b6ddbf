#include "graph/storage.h"
#include "graph/lineage.h"
#include "graph/node.h"

storage *new_storage(ot_queue *q, size_t bytes, failure *error) {
  storage *st = recycler_take(&q->storages, sizeof *st);
  if (!st) {
    fail_host_memory(error);
    return NULL;
  }
  *st = (storage){.queue = q, .references = 1, .bytes = bytes};
  q->references++;
  return st;
}

bool allocate_storage(storage *st, failure *error) {
  if (!st->bytes)
    return true;
  if (!(st->block = pool_acquire(&st->queue->stream, st->bytes, error)))
    return false;
  st->data = st->block->data;
  return true;
}

void deallocate_storage(storage *st) {
  pool_release(&st->queue->stream, st->block);
  if (st->lent)
    retire_lent_memory(&st->queue->stream, st->lent);
  st->lent = NULL;
  st->block = NULL;
  st->data = NULL;
}

void drop_producer(storage *st) {
  node *producer = st->producer;
  if (!producer)
    return;
  inherit_deferred_errors(st, st);
  st->producer = NULL;
  st->depth = 0;
  detach_output(producer, st->output_index);
}

void make_stale(storage *st) {
  st->stale = true;
  forget_sources(st);
  drop_producer(st);
  deallocate_storage(st);
}

void expose_storage(storage *st, extent addresses) {
  if (st->exposed)
    return;
  st->exposed = true;
  st->exposed_extent = addresses;
  update_watch(st);
}

void release_storage(storage *st) {
  if (--st->references)
    return;
  ot_queue *q = st->queue;
  node *producer = st->producer;
  int64_t output_index = st->output_index;
  st->exposed = false;
  if (st->watch.is_watched)
    update_watch(st);
  deallocate_storage(st);
  clear_deferred_errors(st);
  st->producer = NULL;
  retire_storage(st);
  if (producer)
    detach_output(producer, output_index);
  release_queue(q);
}
