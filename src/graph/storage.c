#include "graph/storage.h"
#include "graph/lineage.h"
#include "graph/node.h"

enum { MIN_PINNED_BYTES = 16 << 10 };

void set_listed_in(storage *st, storage_list list, bool is_listed) {
  storage_link *own = &st->links[list];
  if (is_listed && !own->link) {
    own->link = &st->queue->lists[list];
    if ((own->next = *own->link))
      own->next->links[list].link = &own->next;
    *own->link = st;
  } else if (!is_listed && own->link) {
    if ((*own->link = own->next))
      own->next->links[list].link = own->link;
    own->link = NULL;
  }
}

bool is_pinned(const storage *st) {
  return !st->handles && st->uses && !st->producer && (st->block || st->lent) &&
         st->bytes >= MIN_PINNED_BYTES && !st->recordings;
}

void note_if_pinned(storage *st) {
  if (is_pinned(st))
    set_listed_in(st, NEWLY_PINNED, true);
}

storage *new_storage(ot_queue *q, size_t bytes, failure *error) {
  storage *st = recycler_take(&q->storages, sizeof *st);
  if (!st) {
    fail_host_memory(error);
    return NULL;
  }
  *st = (storage){.queue = q, .references = 1, .serial = ++q->serial, .bytes = bytes};
  if (q->recording)
    set_listed_in(st, MADE_IN_STEP, true);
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

static void end_pending(storage *st) {
  demanded_graph *graph = &st->queue->demanded;
  int place = st->notes.place;
  if (place >= 0 && place < graph->count && place < MAX_LISTED_RESULTS &&
      graph->results[place] == st) {
    graph->results[place] = NULL;
    graph->hash = mix_hash(graph->hash, (uint64_t)place);
  }
  st->producer = NULL;
}

void drop_producer(storage *st) {
  node *producer = st->producer;
  if (!producer)
    return;
  end_pending(st);
  st->depth = 0;
  if (st->is_snapshot)
    forget_sources(st);
  note_if_pinned(st);
  detach_output(producer, st->output_index);
}

void make_stale(storage *st, const char *call) {
  st->stale_by = call;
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
  clear_deferred_errors(&st->deferred);
  for (storage_list list = 0; list < STORAGE_LISTS; list++)
    set_listed_in(st, list, false);
  end_pending(st);
  retire_storage(st);
  if (producer)
    detach_output(producer, output_index);
  release_queue(q);
}

static int compare_serials(const void *a, const void *b) {
  int64_t x = (*(storage *const *)a)->serial, y = (*(storage *const *)b)->serial;
  return (x > y) - (x < y);
}

void sort_by_serial(storage **storages, int64_t count) {
  qsort((void *)storages, (size_t)count, sizeof(storage *), compare_serials);
}

extent extent_of_storage(const storage *st) {
  return st->borrowed ? st->exposed_extent
                      : (extent){(uintptr_t)st->data, (uintptr_t)st->data + st->bytes};
}
